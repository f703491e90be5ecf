from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.events import STARTING_TYPES, Event, Participant, Place
from chainapp.incidents.evidence import findings
from chainapp.incidents.reconciling import Dossier
from chainapp.incidents.report_text import ReportText
from tests.archive import BALOCHISTAN, QUETTA, days
from tests.reports import WIRE


def dossier(*reports, **more):
    texts = [
        ReportText(at, at, event, text, published=day, source="".join(source))
        for at, (event, text, day, *source) in enumerate(reports)
    ]
    return Dossier(texts, STARTING_TYPES, **more)


def said(killed, text="", day=""):
    return Event("bombing", killed=killed), text or f"Story{killed} says {killed} died", day


@given(st.lists(st.tuples(st.none() | st.integers(1, 99), st.none() | st.dates()), min_size=1, max_size=6))
def test_a_toll_is_always_one_that_a_report_gives(tolls):
    found = dossier(*(said(count, day=day.isoformat() if day else "") for count, day in tolls))
    stated = [count for count, _ in tolls if count]
    assert found.event.killed in (stated or [None])
    assert found.toll_range("killed") == ((min(stated), max(stated)) if stated else None)


def test_copies_cannot_outvote_independent_sources():
    copies = [said(12, WIRE)] * 3
    assert dossier(*copies, said(9, "Nine died, police say"), said(9, "Doctors counted nine bodies")).event.killed == 9


def test_a_later_toll_beats_earlier_ones_and_the_agents_pick():
    early = said(12, "One account of it", "2024-03-04"), said(12, "Doctors tell more", "2024-03-04")
    assert dossier(*early, said(10, day="2024-03-05"), picks={"killed": 0}).event.killed == 10
    assert dossier(*early, said(10, day="2024-03-04"), picks={"killed": 2}).event.killed == 10
    assert dossier(*early, said(10, day="2024-03-04")).event.killed == 12


DAY, MORNING, NOON = "2024-03-04", "2024-03-04T09:00:00Z", "2024-03-04T12:00:00Z"
BLAST = 6, "A bomb tore through the market, killing 6 shoppers."
ROSE = 14, "The death toll rose to 14, doctors said."
CLIMBED = 31, "By nightfall the number of dead had climbed to 31."


@pytest.mark.parametrize(
    ("reports", "best"),
    [
        ([(*BLAST, DAY), (*ROSE, DAY), (*CLIMBED, DAY)], 31),
        ([(*BLAST, ""), (*ROSE, ""), (*CLIMBED, "")], 31),
        ([(*BLAST, "2024-03-04T22:00:00Z"), (*ROSE, DAY)], 14),
        ([(*BLAST, MORNING), (6, "Police count 6 dead at the bazaar.", MORNING), (9, "It killed 9.", NOON)], 9),
        ([(40, "More than 40 people died.", MORNING), (44, "Rescuers say at least 44 are dead.", NOON)], 44),
        ([(40, "More than 40 people died.", DAY), (44, "Rescuers say at least 44 are dead.", DAY)], 44),
        ([(40, "More than 40 people died.", NOON), (44, "Rescuers say at least 44 are dead.", MORNING)], 44),
        ([(*CLIMBED, DAY), (27, "Officials revised down the toll to 27.", DAY)], 27),
        ([(*CLIMBED, DAY), (27, "The inquiry found that 27 people died.", "2024-03-09")], 27),
        ([(*BLAST, DAY), (*ROSE, "2024-03-05"), (*BLAST, "2024-03-08")], 14),  # a copy that comes late
        ([(*ROSE, DAY), (6, "Monday's attack left at least 6 dead.", "2024-03-05")], 14),
    ],
)
def test_a_toll_follows_its_revisions_in_any_order_of_arrival(reports, best):
    for order in permutations(reports):
        assert dossier(*(said(*one) for one in order), picks={"killed": 0}).event.killed == best


@pytest.mark.parametrize(
    ("language", "first", "later"),
    [("fr", "Plus de 40 morts.", "Il y a 44 morts."), ("es", "Hubo 40 muertos.", "La cifra sube a 44 fallecidos.")],
)
def test_revisions_are_read_in_french_and_spanish(language, first, later):
    tolls = [Event("bombing", killed=40, confidence=0.9), Event("bombing", killed=44, confidence=0.5)]
    texts = [ReportText(at, at, tolls[at], text, language=language) for at, text in enumerate([first, later])]
    assert Dossier(texts, STARTING_TYPES).event.killed == 44


@pytest.mark.parametrize(
    ("sources", "count"),
    [
        (["dawn.example", "www.dawn.example", "dawn.example"], 1),
        (["dawn.example", "Gazette", "dawn.example"], 2),
        (["news.csv", "news.csv", "Pasted text"], 3),  # these say nothing of who wrote them
    ],
)
def test_an_outlet_is_one_source(sources, count):
    found = dossier(*((*said(*one), source) for one, source in zip([BLAST, ROSE, CLIMBED], sources, strict=True)))
    assert found.provenance.count(found.reports) == count


def test_one_outlet_cannot_outvote_two():
    own = [(*said(12, text), "dawn") for text in ("Twelve died", "Police found bodies", "Town mourns traders")]
    assert dossier(*own, (*said(9, "Nine perished"), "a"), (*said(9, "Doctors counted"), "b")).event.killed == 9


def test_the_most_precise_of_values_that_agree_is_taken():
    vague = Event("attack", days(None, "2024-03-06"), BALOCHISTAN, (Participant("target", "market"),))
    exact = Event("bombing", days("2024-03-04"), QUETTA, (Participant("target", "the fruit market"),))
    found = dossier((vague, "First words here", ""), (vague, "Quite other ones", ""), (exact, WIRE, ""))
    assert (found.event.type, found.event.date, found.event.place) == ("bombing", exact.date, QUETTA)
    assert len(found.event.participants) == 1
    assert not any(finding.opposing for finding in findings(found))


def test_a_place_gets_its_position_from_another_report():
    taught, read = (
        Event("bombing", place=Place("Quetta", precision="town")),
        Event("bombing", place=QUETTA, confidence=0.5),
    )
    assert dossier((taught, "One", ""), (read, "Two", "")).event.place == QUETTA


def test_a_value_without_a_span_is_quoted_from_the_text():
    ((quote,),) = (claim.quotes for claim in findings(dossier(said(12, WIRE)))[0].claims)
    assert (quote.before, quote.match) == ("A motorcycle bomb killed ", "12")
    assert quote.after.endswith("officials said.")
