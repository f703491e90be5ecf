import random
from contextlib import suppress
from uuid import uuid4

import pytest

from chainapp import review
from chainapp.errors import UserError
from chainapp.incidents import decisions
from chainapp.incidents.overview import Overview
from chainapp.models import Decision, EventRecord, Incident, Report, Trace
from tests.archive import days
from tests.reports import KARACHI, alert, counted, grouped, incident, report, reprint, seat, sequel, wire

pytestmark = pytest.mark.pipeline


def test_a_merge_is_undone_with_both_ids_back(user):
    one, other = wire(), report("Shots in Karachi", type="shooting", place=KARACHI, killed=1)
    grouped()
    before, key = (incident(one), incident(other)), uuid4()
    merged = decisions.merge(user, seat(other).pk, seat(one).pk, key)
    assert decisions.merge(user, seat(other).pk, seat(one).pk, key) == merged
    assert len(counted()) == 1
    assert Incident.objects.get(pk=max(before)).current().pk == min(before)
    decisions.undo(user, merged)
    assert (incident(one), incident(other)) == before
    assert counted() == [1, 12]
    with pytest.raises(review.ConflictError, match="already"):
        decisions.undo(user, merged)
    assert not Trace.objects.exists()


def test_a_report_that_was_split_off_stays_out_until_that_is_undone(user):
    first, _ = alert(), wire()
    grouped()
    number = incident(first)
    split = decisions.split(user, seat(first).pk)
    reprint()
    grouped()
    assert counted() == [12, 4]
    assert not Overview.of(incident(first)).suggestions
    decisions.undo(user, split)
    assert (incident(first), counted()) == (number, [12])


def test_a_dismissed_match_is_not_suggested_again(user):
    one, _ = wire(), wire(date=days("2024-03-05"))
    grouped()
    (match,) = Overview.of(incident(one)).suggestions
    dismissal = decisions.dismiss(user, match.report.pk, match.other.pk)
    assert not Overview.of(incident(one)).suggestions
    decisions.undo(user, dismissal)
    assert Overview.of(incident(one)).suggestions


@pytest.mark.parametrize("how", ["take", "edit", "accept"])
def test_an_analysts_value_stays_and_new_evidence_is_offered_beside_it(user, how):
    first, _ = alert(), wire()
    grouped()
    seen = review.Seen(first.pk, 0)
    if how == "take":
        decisions.take(user, seat(first).pk, "killed", "4")
    elif how == "edit":
        review.edit(user, first.document, seen, first.value.but(killed=5, killed_span=None))
    else:
        review.accept(user, first.document, seen)
    sequel()
    grouped()
    assert (counted(), counted("wounded")) == ([5 if how == "edit" else 4], [30])
    killed = Overview.of(incident(first)).findings[0]
    assert killed.offers_more
    assert {claim.wording for claim in killed.opposing} == {"12", "16"}


def test_a_value_that_has_changed_since_it_was_seen_is_not_taken(user):
    record = wire()
    grouped()
    with pytest.raises(review.ConflictError):
        decisions.take(user, seat(record).pk, "killed", "11")


@pytest.mark.parametrize("seed", range(3))
def test_after_any_actions_each_incident_is_counted_exactly_once(user, seed):
    rng = random.Random(seed)

    def any_report():
        return rng.choice(Report.objects.order_by("pk")).pk

    def any_event():
        return rng.choice(EventRecord.objects.order_by("pk"))

    def reject():
        record = any_event()
        review.reject(user, record.document, review.Seen(record.pk, record.revision))

    actions = [
        lambda: (rng.choice([alert, wire, reprint, sequel])(), grouped()),
        lambda: decisions.merge(user, any_report(), any_report()),
        lambda: decisions.split(user, any_report()),
        lambda: decisions.undo(user, rng.choice(Decision.objects.order_by("pk"))),
        lambda: rng.choice([any_event(), any_event().document]).delete(),
        lambda: review.undo_latest(user),
        reject,
    ]
    for _ in range(30):
        with suppress(UserError, IndexError):
            rng.choices(actions, [4, 2, 2, 2, 1, 1, 1])[0]()
        standing = EventRecord.objects.exclude(status="rejected").values_list("report__incident", flat=True)
        assert counted("report__incident") == sorted(set(standing), key=str)
        assert not Report.objects.exclude(incident__merged_into=None).exists()
