import uuid

import pytest

from chainapp import review
from chainapp.errors import UserError
from chainapp.events import Event, Participant, Span
from chainapp.models import Extraction, Job, ReviewRules, Trace
from chainapp.review.history import history
from tests.reviewing import ARREST, BOMBING, records, seen, statuses, waiting

pytestmark = pytest.mark.pipeline


def test_a_document_is_done_when_each_event_has_a_verdict(ana):
    document = waiting(BOMBING, ARREST, ARREST)
    first, second, third = seen(document)
    review.accept(ana, document, first)
    review.reject(ana, document, second)
    assert statuses(document) == ["waiting", "accepted", "rejected", "unreviewed"]
    review.ignore(ana, document, third)
    assert statuses(document) == ["done", "accepted", "rejected", "ignored"]
    assert Job.objects.filter(kind="judge", key=str(document.pk)).exists()


def test_an_edit_is_traced_and_leaves_the_extraction_alone(ana):
    document = waiting(BOMBING)
    (change,) = review.edit(ana, document, seen(document)[0], BOMBING.but(killed=0)).changes
    assert (change["before"]["data"]["killed"], change["after"]["data"]["killed"]) == (3, 0)
    assert (records(document)[0].killed, Extraction.objects.get().events) == (0, (BOMBING,))
    (entry,) = history(records(document)[0])
    assert (entry.who, entry.description, entry.differences) == ("ana", "edited it", [("Killed", "3", "0")])


def test_the_second_of_two_editors_overwrites_nothing(ana, ben):
    document = waiting(BOMBING)
    (stale,) = seen(document)
    review.edit(ana, document, stale, BOMBING.but(killed=4))
    with pytest.raises(review.ConflictError):
        review.edit(ben, document, stale, BOMBING.but(killed=5))
    assert (records(document)[0].killed, Trace.objects.count()) == (4, 1)


def test_a_request_that_arrives_twice_counts_once(ana, ben):
    document, key = waiting(), uuid.uuid4()
    assert review.add(ana, document, ARREST, key) == review.add(ana, document, ARREST, key)
    assert statuses(document) == ["done", "accepted"]
    with pytest.raises(UserError, match="another action"):
        review.add(ben, document, ARREST, key)


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (Event("picnic"), "There is no type"),
        (BOMBING.but(killed=-1), "not a valid event"),
        (BOMBING.but(type_span=Span(0, 4, "bomb")), "evidence for type"),
        (BOMBING.but(participants=(Participant("victim", "a\0"),)), "A name has"),
    ],
)
def test_an_invalid_event_is_refused(ana, event, cause):
    document = waiting(BOMBING)
    with pytest.raises(UserError, match=cause):
        review.edit(ana, document, seen(document)[0], event)
    assert records(document)[0].value == BOMBING


def test_a_field_that_an_analyst_fills_is_no_longer_unlabelled(ana):
    taught = Event("riot", unlabelled=frozenset({"killed", "date"}))
    document = waiting(taught)
    review.edit(ana, document, seen(document)[0], taught.but(killed=2))
    assert records(document)[0].value.unlabelled == {"date"}


def test_a_split_counts_no_one_twice(ana):
    document = waiting(BOMBING)
    review.split(ana, document, seen(document)[0])
    assert [(record.place_name, record.killed) for record in records(document)] == [("Quetta", 3), ("Quetta", None)]


def test_a_join_fills_gaps_and_offers_the_values_that_lost(ana):
    document = waiting(BOMBING, ARREST)
    review.join(ana, document, *seen(document))
    (event,) = [record.value for record in records(document)]
    assert (event.type, event.killed, event.wounded, len(event.participants)) == ("bombing", 3, 12, 3)
    assert event.runners_up.type == ("arrest", "shelling")


def test_nothing_here_spares_an_event_that_the_analyst_has_not_seen(ana, ben):
    document = waiting(BOMBING)
    before = seen(document)
    review.add(ben, document, ARREST)
    with pytest.raises(review.ConflictError):
        review.nothing_here(ana, document, before)
    review.nothing_here(ana, document, seen(document))
    assert statuses(document) == ["done", "rejected", "rejected"]


def test_the_other_reading_replaces_only_events_that_no_one_has_worked_on(ana):
    document = waiting(BOMBING, ARREST, other_reading=[Event("riot")])
    review.edit(ana, document, seen(document)[1], ARREST.but(wounded=1))
    shown, other = Extraction.objects.order_by("pk")
    trace = review.prefer(ana, document, other)
    assert [record.type for record in records(document)] == ["arrest", "riot"]
    assert (trace.detail["better"], trace.detail["worse"]) == (other.pk, shown.pk)


def test_a_bulk_verdict_is_all_or_nothing(ana, ben):
    first, second = waiting(BOMBING), waiting(ARREST)
    stale = seen(first) + seen(second)
    review.edit(ben, second, stale[1], ARREST.but(killed=1))
    with pytest.raises(review.ConflictError):
        review.accept_all(ana, stale)
    assert statuses(first) == ["waiting", "unreviewed"]


def test_approval_needs_a_second_person_and_an_edit_needs_it_again(ana, ben):
    ReviewRules.objects.create(pk=1, second_approval=True)
    document = waiting(BOMBING)
    review.accept(ana, document, seen(document)[0])
    with pytest.raises(UserError, match="someone else"):
        review.accept(ana, document, seen(document)[0])
    review.accept_all(ana, seen(document))
    assert statuses(document) == ["approval", "proposed"]
    review.accept(ben, document, seen(document)[0])
    assert statuses(document) == ["done", "accepted"]
    review.edit(ben, document, seen(document)[0], BOMBING.but(killed=9))
    assert (statuses(document), records(document)[0].proposer) == (["approval", "proposed"], ben)


def story(record):
    return [(entry.who, entry.description, bool(entry.origin), entry.differences) for entry in history(record)]


def test_history_has_splits_and_joins_that_change_no_value(ana):
    document = waiting(BOMBING)
    review.split(ana, document, seen(document)[0])
    assert [[entry.description for entry in history(record)] for record in records(document)] == [
        ["split another event off it"],
        ["split it off another event"],
    ]
    review.join(ana, document, *seen(document))
    review.undo_latest(ana)
    assert [[entry.description for entry in history(record)][:2] for record in records(document)] == [
        ["undid a join", "joined another event to it"],
        ["undid a join", "joined it to another event"],
    ]


def test_a_correction_keeps_its_author_through_a_join_and_a_split(ana, ben):
    document = waiting(BOMBING, ARREST)
    review.edit(ben, document, seen(document)[1], ARREST.but(wounded=20))
    review.join(ana, document, *seen(document))
    review.split(ana, document, seen(document)[0])
    review.edit(ana, document, seen(document)[0], BOMBING)
    correction = ("ben", "edited it", True, [("Wounded", "12", "20")])
    kept, copy = map(story, records(document))
    assert (kept[-1], copy[-1], len(kept), len(copy)) == (correction, correction, 4, 3)
    for _ in range(3):
        review.undo_latest(ana)
    assert "ben" not in [who for who, *_ in story(records(document)[0])]


@pytest.mark.parametrize(
    "version",
    [BOMBING, BOMBING.but(type="riot", place=None), Event("attack"), Event("fire", killed=3)],
    ids=["the same", "the same evidence", "a related type", "the same toll"],
)
def test_the_other_reading_does_not_bring_back_an_event_that_was_corrected(ana, version):
    document = waiting(BOMBING, other_reading=[ARREST, version])
    review.edit(ana, document, seen(document)[0], BOMBING.but(killed=5))
    review.prefer(ana, document, Extraction.objects.get(shown=False))
    assert [(record.type, record.killed) for record in records(document)] == [("bombing", 5), ("arrest", None)]


def test_the_other_reading_adds_a_second_occurrence_but_not_one_that_was_joined_away(ana):
    elsewhere = Event("bombing", place=BOMBING.runners_up.place[0])
    document = waiting(BOMBING, ARREST, other_reading=[elsewhere, ARREST, BOMBING])
    review.join(ana, document, *seen(document))
    review.prefer(ana, document, Extraction.objects.get(shown=False))
    assert [record.place_name for record in records(document)] == ["Quetta", "Karachi"]


def test_keeping_the_first_reading_and_undoing_that_leave_nothing_here_standing(ana, ben):
    document = waiting(other_reading=[ARREST])
    early = review.prefer(ben, document, Extraction.objects.get(shown=True))
    review.nothing_here(ana, document, [])
    review.undo(ben, early)
    assert statuses(document) == ["done"]
    review.prefer(ana, document, Extraction.objects.get(shown=True))
    assert statuses(document) == ["done"]


def test_an_edit_or_a_split_keeps_the_verdict(ana):
    document = waiting(BOMBING, ARREST)
    review.accept(ana, document, seen(document)[0])
    review.reject(ana, document, seen(document)[1])
    review.edit(ana, document, seen(document)[1], ARREST.but(wounded=1))
    assert statuses(document) == ["done", "accepted", "rejected"]
    review.split(ana, document, seen(document)[0])
    assert statuses(document) == ["waiting", "accepted", "rejected", "unreviewed"]
