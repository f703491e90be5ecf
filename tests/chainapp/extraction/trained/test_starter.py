import datetime
import textwrap
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.chain.knowledge import Knowledge
from chainapp.chain.policy.options import LIKELY
from chainapp.events import STARTING_TYPES, Span, Taxonomy
from chainapp.extraction.trained.model import STARTERS
from chainapp.nlp.word_vectors import PATH
from chainapp.services.filter import Filter
from chainapp.services.gate import Gate
from chainapp.services.trained import Trained
from tests.chainapp.extraction.trained.reading import BOMBING, CHATTER, events, resource

gate, sieve, trained = Gate(Knowledge()), Filter(Knowledge()), Trained(Knowledge())


def test_it_is_at_most_ten_megabytes():
    assert sum(path.stat().st_size for path in (PATH, *STARTERS.iterdir())) <= 10_000_000


def test_it_fills_in_an_event():
    (event,) = events(trained, BOMBING)
    assert (event.type, event.place.name, event.killed, event.wounded) == ("bombing", "Quetta", 3, 14)
    assert event.date.start == event.date.end == datetime.date(2024, 3, 4)
    assert [one.name for one in event.named("weapon")] == ["car bomb"]
    (group,) = event.named("organization")  # and not its initials as well
    assert (group.name, group.attribution) == ("Sarlat Liberation Front", "claimed")
    assert event.confidence > 0.8


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Soldiers clashed with rebels near Goma on Monday, leaving six dead.", "en", "clash"),
        ("Floods swept through Beira on Sunday and killed 12 people.", "en", "natural disaster"),
        ("Des milliers de personnes ont manifesté lundi à Dakar contre la vie chère.", "fr", "protest"),
        ("Hombres armados secuestraron a un alcalde en Cali el lunes.", "es", "kidnapping"),
    ],
)
def test_no_corpus_has_narrowed_what_it_reports(text, language, expected):
    assert [event.type for event in events(trained, text, language=language)] == [expected]
    assert gate.run(resource(text, language))["relevance"] > LIKELY


def test_other_news_has_no_event():
    assert events(trained, CHATTER) == ()
    assert gate.run(resource(CHATTER))["relevance"] < 0.3


def test_two_events_of_one_type_keep_their_own_details():
    text = "A bomb killed three people in Quetta on 2 March. Another bomb killed two policemen in Peshawar on 3 March."
    found = [(event.place.name, event.killed, event.date.end.day) for event in events(trained, text)]
    assert found == [("Quetta", 3, 2), ("Peshawar", 2, 3)]


@pytest.mark.parametrize("retype", [str.upper, str.lower, lambda text: textwrap.fill(text, 40)])
def test_case_and_wrapping_change_nothing(retype):
    def gist(text):
        return [
            (event.type, event.killed, event.place.name, {(one.role, one.name.lower()) for one in event.participants})
            for event in events(trained, text)
        ]

    assert gist(retype(BOMBING)) == gist(BOMBING)


def test_the_filter_keeps_the_sentences_that_tell_of_the_event():
    text = f"{CHATTER} {BOMBING} {CHATTER}"
    kept = " ".join(passage.text for passage in sieve.run(resource(text))["passages"])
    assert kept == BOMBING


def test_the_filter_keeps_nothing_of_a_text_that_tells_of_nothing():
    assert sieve.run(resource(CHATTER))["passages"] == ()


def test_a_title_supplies_values_but_no_spans():
    (event,) = events(trained, "Gunmen opened fire at a party on Monday.", title="Four killed in Memphis shooting")
    assert (event.killed, event.killed_span, event.place.name, event.place.span) == (4, None, "Memphis", None)


def test_it_uses_the_desks_names_for_actors_and_types():
    types = Taxonomy({**{name: None for name in STARTING_TYPES.parents if name != "bombing"}, "blast": None})
    knowledge = Knowledge(types, former_types={"bombing": "blast"})
    (event,) = events(Trained(replace(knowledge, actors={"Sarlat Liberation Front": "Sarlat"})), BOMBING)
    assert (event.type, event.named("organization")[0].actor) == ("blast", "Sarlat")


@pytest.mark.parametrize("service", [gate, sieve, trained])
def test_it_leaves_other_languages_to_translation(service):
    assert service.suits(resource("Un attentat.", "fr"))
    assert not service.suits(resource("Ein Anschlag.", "de"))


PIECES = st.sampled_from([*BOMBING.split(), "\n", "\n\n", "🔥", "é", "0", "9" * 30, ".", "(", "\x00"])


@given(st.lists(PIECES, max_size=40).map(" ".join) | st.text(max_size=20), st.lists(PIECES, max_size=6).map(" ".join))
def test_any_text_gives_spans_that_index_it(text, title):
    assert 0 <= gate.run(resource(text, title=title))["relevance"] <= 1
    spans = list(passages := sieve.run(resource(text, title=title))["passages"])
    for event in events(trained, text, title=title, passages=passages):
        others = event.runners_up
        values = event.date, event.place, *event.participants, *others.date, *others.place, *others.participants
        spans += [event.type_span, event.killed_span, event.wounded_span, *(value.span for value in values if value)]
    assert all(span == Span.of(text, span.start, span.end) for span in spans if span)


def test_the_agency_in_a_dateline_takes_no_part():
    text = "BAMAKO (Meridian Wire) - Twelve people were killed when a bomb tore through a bus station in Gao on Monday."
    (event,) = events(trained, text)
    assert not [one for one in (*event.participants, *event.runners_up.participants) if "Meridian" in one.name]
