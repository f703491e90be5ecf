import pytest

from chainapp.events import Codebook, TypeEntry
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.events.shipped_codebooks import shipped_codebook
from chainapp.extraction.rules.inheritance import knowledge_of
from tests.chainapp.extraction.rules.extracting import extract, toolbox_of

FLOOD = "Floods killed 12 people in Kano on Monday, officials said."


def types(codebook, text):
    return [event.type for event in extract(text, toolbox=toolbox_of(knowledge_of(codebook)))]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("acled", "An airstrike killed six people in Gao on Monday.", ["air/drone strike"]),
        ("acled", "Warplanes bombarded Gao on Monday, killing six people.", ["air/drone strike"]),
        (
            "acled",
            "A missile strike on an air base in Gao killed six today.",
            ["shelling/artillery/missile attack"],
        ),
        ("acled", "A suicide bomber killed six people in Gao on Monday.", ["suicide bomb"]),
        ("acled", "A roadside bomb killed six people in Gao on Monday.", ["remote explosive/landmine/ied"]),
        ("acled", "Gunmen shot dead a teacher in Gao on Monday.", ["attack"]),
        ("acled", "Hundreds protested against fuel prices in Lima on Monday.", ["peaceful protest"]),
        ("acled", FLOOD, []),
        ("disasters", FLOOD, ["flood"]),
        ("disasters", "Un séisme a fait 12 morts lundi à Marrakech, selon les autorités.", ["earthquake"]),
        ("disasters", "A typhoon killed 12 people in Cebu on Monday.", ["storm"]),
        ("disasters", "A sandstorm killed 12 people in Kano on Monday.", ["natural disaster"]),
        ("disasters", "A missile hit a bus in Kherson on Monday, killing six people.", []),
        ("outbreaks", "Peru reported 300 new cases of dengue on Monday.", ["outbreak"]),
    ],
)
def test_the_rules_events_land_in_the_desks_types(name, text, expected):
    assert types(shipped_codebook(name), text) == expected


def test_a_narrow_type_takes_only_the_events_that_have_its_words():
    floods = Codebook((TypeEntry("flood"),), DEFAULT_CODEBOOK.fields)
    assert types(floods, FLOOD) == ["flood"]
    assert types(floods, "An earthquake killed 12 people in Quetta on Monday.") == []


def test_a_desk_with_one_subject_takes_a_weak_trigger_at_its_word():
    heat = Codebook((TypeEntry("heatwave"),), DEFAULT_CODEBOOK.fields)
    assert types(heat, "A heatwave has gripped Madrid.") == ["heatwave"]


def test_a_type_like_no_shipped_one_is_found_by_its_name_and_description():
    entries = (TypeEntry("product recall", description="A maker recalls goods."), TypeEntry("other"))
    codebook = Codebook(entries, DEFAULT_CODEBOOK.fields)
    assert types(codebook, "Acme recalled 4,000 toasters in Leeds on Monday.") == ["product recall"]
    assert types(codebook, "The other team arrived in Leeds on Monday.") == []


def test_a_desk_with_only_shipped_types_inherits_nothing():
    knowledge = knowledge_of(DEFAULT_CODEBOOK)
    assert not knowledge.heirs
    assert not knowledge.added_triggers
