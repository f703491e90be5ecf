"""What a field does from the codebook alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert, full
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Codebook, Event, Field, Submission, TypeEntry
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.events.evidence import evidence
from chainapp.extraction.rules.inheritance import knowledge_of
from chainapp.services.fields import FillFields
from tests.chainapp.extraction.fields.deals import CODEBOOK
from tests.chainapp.extraction.fields.reading import codebook_of, filled

HOMES, DISPLACED = Field("homes_destroyed", "number"), Field("displaced", "number")
CAUSE = Field("cause", "choice", choices=("Heavy rain", "Dam failure", "Storm surge"))
AID = Field("aid", "names", description="The charities that helped.")
DONOR, CURFEW = Field("donor", "actor"), Field("curfew", "flag")


def untaught(text, *fields, **more):
    return filled(FillFields(Knowledge.of(codebook_of(*fields), **more)), text)[0]


@pytest.mark.parametrize(
    ("text", "field", "value", "words"),
    [
        ("On 3 May a flood displaced 4,200 people in 6 villages.", DISPLACED, 4200, "4,200"),
        ("Some 1.5 million people are displaced.", DISPLACED, 1_500_000, "1.5 million"),
        ("Twenty-one homes were destroyed and 3 bridges shut.", HOMES, 21, "Twenty-one"),
        ("A magnitude 6.4 quake struck at 5 am.", Field("magnitude", "number"), 6.4, "6.4"),
        ("The 3 hackers want $4m within 7 days.", Field("ransom", "number"), 4_000_000, "4m"),
        ("The town flooded after a dam failure.", CAUSE, "Dam failure", "dam failure"),
        ("Officials imposed a curfew.", CURFEW, True, "curfew"),
        ("There was no curfew.", CURFEW, False, "curfew"),
        ("Families in Quelby were helped by Shelter Now.", AID, ("Shelter Now",), "Shelter Now"),
    ],
)
def test_a_field_works_from_its_name_description_and_choices(text, field, value, words):
    event = untaught(text, field)
    assert event.fields == {field.name: value}
    assert [span.text for span in event.field_spans[field.name]] == [words]


def test_what_the_text_does_not_say_is_unknown():
    fields = HOMES, DISPLACED, CAUSE, AID, DONOR, CURFEW
    event = untaught("On 3 May 2024 the river rose by 12% and closed 4 roads, Maria Okoro said.", *fields)
    assert event.fields == dict.fromkeys(field.name for field in fields)
    assert not event.field_spans


def test_each_figure_goes_to_the_field_that_it_counts():
    event = untaught("The flood destroyed 80 homes, and 950 people were displaced.", HOMES, DISPLACED)
    assert event.fields == {"homes_destroyed": 80, "displaced": 950}


def test_an_actor_is_found_by_an_alias_in_the_register():
    register = {"WFP": "World Food Programme", "Oxfam": "Oxfam"}
    assert untaught("The WFP sent rice.", DONOR, actors=register).fields == {"donor": "World Food Programme"}


def test_a_value_that_the_event_has_stays_and_text_is_never_extracted():
    service = FillFields(Knowledge.of(codebook_of(HOMES, DISPLACED, Field("note", "text"))))
    [event] = filled(service, "80 homes fell and 950 were displaced.", (Event("report", fields={"displaced": None}),))
    assert event.fields == {"displaced": None, "homes_destroyed": 80}


@pytest.mark.parametrize("policy", [expert, full, LearnedPolicy()])
def test_every_chain_ends_with_it_but_only_on_a_desk_with_fields_of_its_own(policy):
    document = Submission("a", "A bomb killed two people in Peshawar on Monday, and 40 families were displaced.")
    own = DEFAULT_CODEBOOK.but(fields=(*DEFAULT_CODEBOOK.fields, DISPLACED))
    plain, episode = (
        run(Episode(Toolbox.installed(Knowledge.of(codebook)), Resource(document)), policy)
        for codebook in (DEFAULT_CODEBOOK, own)
    )
    assert episode.chain == [*plain.chain[:-1], "fields", "stop"]
    assert episode.resource.events[0].fields == {"displaced": 40}


@pytest.mark.parametrize(("description", "killed"), [("Deaths so far.", 31), ("", None)])
def test_a_toll_that_the_codebook_describes_is_read_where_the_rules_miss_it(description, killed):
    codebook = Codebook((TypeEntry("blackout"),), (Field("killed", description=description), DISPLACED))
    document = Submission(
        "a", "A blackout hit Madrid on Monday. Parks are shut. Doctors have logged 31 related deaths."
    )
    episode = run(Episode(Toolbox.installed(knowledge_of(codebook)), Resource(document)), expert)
    assert [event.killed for event in episode.resource.events] == [killed]


WORDS = "Acme Bank bought by no hostile $ 4.5 1,000 ٣ 9999999999999 a software Peru . , - ( \n\n 🔥 million jobs é 中"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join), st.sampled_from(["", "Acme buys"]))
def test_any_text_gives_valid_values_with_true_spans(text, title):
    codebook = CODEBOOK.but(fields=(*CODEBOOK.fields, DONOR, Field("empty", "choice")))
    service = FillFields(Knowledge.of(codebook, actors={"Acme": "Acme (Peru)", "?": "?"}))
    for event in filled(service, text, (Event("acquisition"), Event("layoffs")), title=title):
        assert all(codebook.field(name).checked(value) == value for name, value in event.fields.items())
        assert all(text[span.start : span.end] == span.text for _, span in evidence(event))
