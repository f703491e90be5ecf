from hypothesis import given
from hypothesis import strategies as st

from chainapp.events import STARTING_TYPES, Event, Participant, Place
from chainapp.incidents.evidence import findings
from chainapp.incidents.reconciling import Dossier
from chainapp.incidents.report_text import ReportText
from tests.archive import BALOCHISTAN, QUETTA, days
from tests.reports import WIRE


def dossier(*reports, **more):
    texts = [ReportText(at, at, event, text, published=day) for at, (event, text, day) in enumerate(reports)]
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


def test_the_most_precise_of_values_that_agree_is_taken():
    vague = Event("attack", days(None, "2024-03-06"), BALOCHISTAN, (Participant("target", "market"),))
    exact = Event("bombing", days("2024-03-04"), QUETTA, (Participant("target", "the fruit market"),))
    found = dossier((vague, "First words here", ""), (vague, "Quite other ones", ""), (exact, WIRE, ""))
    assert (found.event.type, found.event.date, found.event.place) == ("bombing", exact.date, QUETTA)
    assert len(found.event.participants) == 1
    assert not any(finding.opposing for finding in findings(found))


def test_an_accepted_place_gets_its_position_from_another_report():
    taught, read = Event("bombing", place=Place("Quetta", country="PK")), Event("bombing", place=QUETTA)
    assert dossier((taught, "One", ""), (read, "Two", ""), accepted={0}).event.place == QUETTA


def test_a_value_without_a_span_is_quoted_from_the_text():
    ((quote,),) = (claim.quotes for claim in findings(dossier(said(12, WIRE)))[0].claims)
    assert (quote.before, quote.match) == ("A motorcycle bomb killed ", "12")
    assert quote.after.endswith("officials said.")
