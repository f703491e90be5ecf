"""A correction made once is not needed again."""

from datetime import date

import pytest

from chainapp import review
from chainapp.chain.policy.replay import Replayed
from chainapp.events import DateRange, Event, Participant, Span, Submission
from chainapp.jobs.running import run_due
from chainapp.models import Replay
from chainapp.operations.teaching import teach

pytestmark = pytest.mark.pipeline

TEXT = (
    "Armed men stormed the river market yesterday and killed three traders before fleeing north with Amara. "
    "Witnesses said that the stalls were left in ruins, and the council has asked for calm."
)
VICTIM = Participant("victim", "Amara", Span.of(TEXT, TEXT.index("Amara"), TEXT.index("Amara") + 5))
LABEL = Event("robbery", DateRange(date(2024, 3, 3), date(2024, 3, 3)), participants=(VICTIM,), killed=3)
ORIGINAL = Submission("original", TEXT, published="2024-03-04", events=(LABEL,))


def events(desk, text, published="2024-03-04"):
    return desk.extract(Submission("copy", text, published=published)).resource.events


@pytest.fixture
def corrected(desk):
    document = desk.correct(ORIGINAL)
    run_due()
    return document


@pytest.mark.parametrize(
    "copy", [f"WIRE — {TEXT} Police are investigating.", TEXT.replace("said", "stated"), TEXT.replace(" ", "\n")]
)
def test_a_near_copy_gets_the_correction_with_its_own_spans(desk, corrected, copy):
    [event] = events(desk, copy)
    span = event.participants[0].span
    assert (event.type, event.killed, copy[span.start : span.end]) == ("robbery", 3, "Amara")


@pytest.mark.parametrize(
    "other",
    [
        TEXT.replace("three", "five"),
        TEXT.replace("Amara", "Bintou"),
        TEXT.replace("yesterday", "today"),
        TEXT.replace("stormed", "never stormed"),
        TEXT + " The toll later rose to 9.",
    ],
)
def test_a_similar_report_with_other_facts_does_not(desk, corrected, other):
    assert [event.type for event in events(desk, other)] == ["attack"]


def test_a_copy_from_another_day_has_its_own_yesterday(desk, corrected):
    assert events(desk, TEXT, "2024-06-10")[0].date.end == date(2024, 6, 9)


def test_undo_forgets_it(desk, corrected):
    for _ in range(2):
        review.undo_latest(desk.ann)
    run_due()
    assert [event.type for event in events(desk, TEXT)] == ["attack"]


def test_replay_is_not_given_the_answer(desk, corrected):
    teach([ORIGINAL.but(id="copy", content=f"WIRE — {TEXT}")], "test")
    extractions = [Replayed.from_bytes(bytes(row.content)).extractions for row in Replay.objects.all()]
    assert [{event.type for extraction in one for event in extraction} for one in extractions] == [
        {"attack"},
        {"attack"},
    ]
