"""The stream benchmark's analyst and its figures."""

import pytest

from benchmarks.analyst import Analyst
from benchmarks.stream.figures import DocumentScore, summary
from benchmarks.stream.playing import play
from benchmarks.stream.streams import Arrival
from chainapp.events import Event, Place, Submission
from chainapp.registry.edit_cost import edits_by_field
from tests.chainapp.feedback.conftest import desk  # noqa: F401
from tests.reviewing import BOMBING, TEXT, records, statuses, waiting
from tests.toys import report

PAKISTAN = Place("Pakistan", (), "PK", precision="country")
LABEL = Event("bombing", place=PAKISTAN, killed=4, unlabelled=frozenset({"date", "participants"}))


def test_a_place_in_the_right_country_is_right_only_where_the_labels_give_no_more():
    wire, muc4 = (Arrival(corpus, Submission("1", TEXT, events=(LABEL,))) for corpus in ("wire", "muc4"))
    abroad = BOMBING.but(place=Place("Kabul", (), "AF"))
    assert edits_by_field([BOMBING], wire.labels([BOMBING])) == {"killed": 1}
    assert "place" in edits_by_field([abroad], wire.labels([abroad]))
    assert "place" in edits_by_field([BOMBING], muc4.labels([BOMBING]))


@pytest.mark.django_db
def test_the_analyst_changes_only_what_is_wrong():
    document = waiting(BOMBING)
    Analyst().review(document, Arrival("wire", Submission("1", TEXT, events=(LABEL,))).labels([BOMBING]))
    event = records(document)[0].value
    assert (event.place, event.date, event.killed, event.killed_span) == (BOMBING.place, BOMBING.date, 4, None)
    assert statuses(document) == ["done", "accepted"]


@pytest.mark.pipeline
def test_a_document_is_scored_before_its_review_and_only_one_desk_learns(desk):  # noqa: F811
    scores = play([Arrival("toys", report(number)) for number in range(8)], jobs_every=6)
    assert [sum(score.learning.values()) for score in scores] == [3] * 6 + [0] * 2
    assert [sum(score.never_learning.values()) for score in scores] == [3] * 8


def test_no_stretch_of_the_curve_spans_two_subjects():
    scores = [DocumentScore(corpus, {"type": number}, {"date": 1}) for number, corpus in enumerate("aaabb")]
    curve = summary(scores, window=2)["curve"]
    assert [(row["reviews"], row["corpus"], row["learning"]) for row in curve] == [
        (0, "a", 0.5),
        (2, "a", 2),
        (3, "b", 3.5),
    ]
