"""A desk's own types, triggers, groups and preferences, in the rules and in the trained extractor."""

from datetime import date

import pytest

from chainapp.chain.knowledge import Example, Knowledge, Trigger
from chainapp.events import STARTING_TYPES, Event, Participant, Taxonomy
from chainapp.events.event import FIELDS
from chainapp.extraction.rules.extraction import RuleExtractor
from chainapp.extraction.rules.triggers import shipped_triggers
from chainapp.services.gazetteer import Gazetteer
from chainapp.services.trained import Trained
from tests.chainapp.extraction.trained.reading import events, taught

both = pytest.mark.parametrize("kind", [Gazetteer, Trained])
TOWNS = ("Lagos", "Nairobi", "Lima", "Oslo", "Quito", "Accra", "Perth", "Porto", "Kabul", "Herat", "Gao", "Mosul")
FLOODS = [
    "Floods killed 30 people in Kassala on Monday.",
    "A flash flood swept away homes in Herat on Monday, killing 30 people.",
    "Thirty people were killed by flooding in Kassala on Monday.",
    "Heavy rain killed 30 people in Kassala on Monday. The flood destroyed 200 homes.",
    "Floods and landslides killed 30 people in Kassala on Monday. The storm has passed.",
]
BRIGADE = "Koh-e-Zarin Brigade"


def adding(name, *phrases, parent=None):
    types = Taxonomy({name: parent, **STARTING_TYPES.parents})
    return {"types": types, "added_triggers": [Trigger(phrase, name, "en", "noun") for phrase in phrases]}


def types(service, text):
    return sorted(event.type for event in events(service, text))


@both
@pytest.mark.parametrize("parent", [None, "natural disaster"])
@pytest.mark.parametrize("is_removed", [False, True])
def test_an_added_type_names_the_occurrence_once(kind, parent, is_removed):
    removed = [trigger for trigger, _ in shipped_triggers("en") if is_removed and "flood" in trigger.phrase]
    service = kind(Knowledge(**adding("flood", "flood", parent=parent), removed_triggers=removed))
    for text in FLOODS:
        assert [(event.type, event.killed) for event in events(service, text)] == [("flood", 30)], text


@both
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An earthquake killed 12 people in Herat on Monday.", ["natural disaster"]),
        ("The university in Leeds received a flood of applications on Monday.", []),
        (f"{FLOODS[0]} Separately, an earthquake killed 12 people in Herat on Sunday.", ["flood", "natural disaster"]),
    ],
)
def test_an_added_type_leaves_other_news_alone(kind, text, expected):
    assert types(kind(Knowledge(**adding("flood", "flood"))), text) == expected


@both
@pytest.mark.parametrize(
    ("name", "phrase", "text"),
    [
        ("wildfire", "wildfire", "A wildfire killed four people near Athens on Monday. The blaze destroyed 40 homes."),
        ("air strike", "air strike", "An air strike killed nine people in Idlib on Monday. The attack hit a market."),
        ("shipwreck", "shipwreck", "A boat capsized off Sfax on Monday. Twelve people died in the shipwreck."),
        ("riot", "clash", "A clash in Lagos on Monday left three people dead."),
    ],
)
def test_the_admins_word_beats_the_shipped_one(kind, name, phrase, text):
    assert types(kind(Knowledge(**adding(name, phrase))), text) == [name]


def test_the_narrower_of_two_added_types_wins():
    tree = Taxonomy({**STARTING_TYPES.parents, "flood": None, "flash flood": "flood"})
    triggers = [Trigger(name, name, "en", "noun") for name in ("flood", "flash flood")]
    service = Gazetteer(Knowledge(types=tree, added_triggers=triggers))
    assert types(service, f"{FLOODS[0]} The flash flood destroyed 200 homes.") == ["flash flood"]


def test_reviews_from_before_a_type_was_added_do_not_overrule_it():
    label = Event("natural disaster", unlabelled=frozenset(FIELDS))
    earlier = [Example(f"Floods killed 12 people in {town}.", (label,)) for town in TOWNS]
    assert types(taught(Trained, earlier, **adding("flood", "flood")), FLOODS[0]) == ["flood"]


def groups(service, text):
    return [group.name for event in events(service, text) for group in event.named("organization")]


@both
@pytest.mark.parametrize("name", [BRIGADE, "Sons of the Soil", "Tarvesh"])
@pytest.mark.parametrize(
    "text",
    [
        "Fighters of the {} attacked a checkpoint in Herat on Monday, killing four soldiers.",
        "A bomb killed four people in Herat on Monday. The {} is active in the area.",
        "Afghanistan's {} claimed a bombing that killed four people in Herat.",
    ],
)
def test_a_registered_group_is_given_in_full(kind, name, text):
    assert groups(kind(Knowledge(actors={name: name})), text.format(name)) == [name]


def test_enough_reviews_overrule_a_registered_group():
    text = f"A bomb killed four people in {{}} on Monday. The {BRIGADE} condemned it."
    label = Event("bombing", participants=(Participant("weapon", "bomb"),), killed=4)
    examples = [Example(text.format(town), (label,)) for town in TOWNS]
    assert groups(taught(Trained, examples[:2], actors={BRIGADE: BRIGADE}), text.format("Kandahar")) == [BRIGADE]
    assert groups(taught(Trained, examples, actors={BRIGADE: BRIGADE}), text.format("Kandahar")) == []


def test_a_preference_moves_the_evidence_that_the_gazetteer_needs():
    texts = [FLOODS[0], "Protests continue in Lima on Monday.", "The earthquake damaged a bridge."]
    found = [[bool(events(Gazetteer(Knowledge(wariness=w)), text)) for text in texts] for w in (4.5, 1, 0.3)]
    assert found == [[True, False, False], [True, True, False], [True, True, True]]


def test_an_event_is_filled_in_at_a_sentence_without_a_trigger():
    text = "A bomb killed four in Mosul on Monday. Police evicted 300 families in Basra on Tuesday. Two were injured."
    event = RuleExtractor(Knowledge()).event_at(text, "en", date(2024, 5, 17), 1, "eviction")
    assert (event.type, event.type_span.text, event.date.end) == ("eviction", "evicted", date(2024, 5, 14))
    assert (event.place.name, event.place.country, event.killed, event.wounded) == ("Basra", "IQ", None, 2)
    assert [one.name for one in event.named("perpetrator")] == ["Police"]
