import uuid

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chainapp import review
from chainapp.errors import UserError
from tests.reviewing import ARREST, BOMBING, records, seen, statuses, waiting

pytestmark = pytest.mark.pipeline

ACTIONS = {
    "accept": lambda user, document, events: review.accept(user, document, events[0]),
    "reject": lambda user, document, events: review.reject(user, document, events[-1]),
    "edit": lambda user, document, events: review.edit(user, document, events[-1], BOMBING.but(killed=len(events))),
    "add": lambda user, document, events: review.add(user, document, ARREST),
    "split": lambda user, document, events: review.split(user, document, events[0]),
    "join": lambda user, document, events: len(events) > 1 and review.join(user, document, events[-1], events[0]),
    "bulk": lambda user, document, events: review.accept_all(user, events),
    "nothing": review.nothing_here,
}


def snapshot(document):
    return statuses(document), [(record.pk, record.value, record.extraction_id) for record in records(document)]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(sorted(ACTIONS)), max_size=6))
def test_undo_walks_back_through_any_actions(ana, names):
    document, earlier = waiting(BOMBING, ARREST), []
    for name in names:
        before = snapshot(document)
        if ACTIONS[name](ana, document, seen(document)):
            earlier.append(before)
    for before in reversed(earlier):
        review.undo_latest(ana)
        assert snapshot(document) == before


def test_a_bulk_verdict_is_undone_in_every_document_and_only_once(ana):
    documents, key = [waiting(BOMBING) for _ in range(3)], uuid.uuid4()
    review.accept(ana, documents[0], seen(documents[0])[0])
    review.reject_all(ana, seen(documents[1]) + seen(documents[2]))
    review.undo_latest(ana, key)
    review.undo_latest(ana, key)
    assert [statuses(document)[0] for document in documents] == ["done", "waiting", "waiting"]


def test_undo_keeps_what_someone_else_did_since(ana, ben):
    document = waiting(BOMBING)
    trace = review.edit(ana, document, seen(document)[0], BOMBING.but(killed=4))
    review.edit(ben, document, seen(document)[0], BOMBING.but(killed=5))
    with pytest.raises(review.ConflictError):
        review.undo(ana, trace)
    with pytest.raises(UserError, match="your own"):
        review.undo(ben, trace)
    assert records(document)[0].killed == 5


@pytest.mark.parametrize("before", ["none", "waiting"])
def test_an_empty_document_goes_back_to_where_it_was(ana, before):
    document = waiting(review=before)
    review.nothing_here(ana, document, [])
    assert statuses(document) == ["done"]
    review.undo_latest(ana)
    assert statuses(document) == [before]


def test_undo_says_once_that_a_colleague_is_in_the_way_and_then_goes_further_back(ana, ben):
    earlier, later, key = waiting(BOMBING), waiting(BOMBING), uuid.uuid4()
    review.accept(ana, earlier, seen(earlier)[0])
    review.edit(ana, later, seen(later)[0], BOMBING.but(killed=4))
    review.accept(ana, later, seen(later)[0])
    review.edit(ben, later, seen(later)[0], BOMBING.but(killed=5))
    for _ in range(2):  # one request, sent twice
        with pytest.raises(review.ConflictError, match="Undo again"):
            review.undo_latest(ana, key)
    assert statuses(earlier) == ["done", "accepted"]
    review.undo_latest(ana)
    assert (statuses(earlier), records(later)[0].killed) == (["waiting", "unreviewed"], 5)
    with pytest.raises(UserError, match="nothing to undo"):
        review.undo_latest(ana)


def test_a_bulk_verdict_is_undone_where_no_one_has_changed_it(ana, ben):
    documents = [waiting(BOMBING) for _ in range(3)]
    review.accept_all(ana, [seen(document)[0] for document in documents])
    review.reject(ben, documents[1], seen(documents[1])[0])
    assert [trace.detail["left"] for trace in review.undo_latest(ana)] == [1, 1]
    assert [statuses(document)[1] for document in documents] == ["unreviewed", "rejected", "unreviewed"]
