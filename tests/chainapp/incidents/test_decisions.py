import random
from contextlib import suppress
from uuid import uuid4

import pytest

from chainapp import review
from chainapp.errors import UserError
from chainapp.incidents import decisions
from chainapp.incidents.fields import wording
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


def edit(user, record, **changes):
    record.refresh_from_db()
    return review.edit(user, record.document, review.Seen(record.pk, record.revision), record.value.but(**changes))


def reject(user, record):
    record.refresh_from_db()
    return review.reject(user, record.document, review.Seen(record.pk, record.revision))


def killed_finding(record):
    return Overview.of(incident(record)).findings[0]


@pytest.mark.parametrize("how", ["take", "type"])
def test_an_analysts_value_stays_and_new_evidence_is_offered_beside_it(user, how):
    first, _ = alert(), wire()
    grouped()
    if how == "take":
        decisions.take(user, seat(first).pk, "killed", "4")
    else:
        decisions.set_value(user, incident(first), "killed", "four")
    sequel()
    grouped()
    assert (counted(), counted("wounded")) == ([4], [30])
    assert killed_finding(first).offers_more
    assert {claim.wording for claim in killed_finding(first).opposing} == {"12", "16"}


@pytest.mark.parametrize("is_chosen", [True, False])
def test_correcting_a_report_does_not_choose_the_incidents_value(user, is_chosen):
    first, middle, _ = alert(wounded=9), wire(), sequel()
    grouped()
    if is_chosen:
        decisions.take(user, seat(middle).pk, "killed", "12")
    edit(user, first, killed=5, killed_span=None)
    edit(user, first, wounded=None)
    assert (counted(), counted("wounded")) == ([12 if is_chosen else 16], [30])


@pytest.mark.parametrize("how", ["reject", "correct", "split"])
def test_a_value_lapses_with_a_notice_while_no_report_gives_it(user, how):
    first, middle, _ = alert(), wire(), sequel()
    grouped()
    decisions.take(user, seat(first).pk, "killed", "4")
    if how == "split":
        done = decisions.split(user, seat(first).pk)
    else:
        done = reject(user, first) if how == "reject" else edit(user, first, killed=5, killed_span=None)
    assert counted() == ([16, 4] if how == "split" else [16])
    assert (killed_finding(middle).wording, killed_finding(middle).lapsed) == ("16", "4")
    (decisions if how == "split" else review).undo(user, done)
    assert (counted(), killed_finding(middle).lapsed) == ([4], "")


def test_a_value_holds_while_another_report_gives_it(user):
    chosen, _, last = wire(), reprint(), sequel()
    grouped()
    decisions.take(user, seat(chosen).pk, "killed", "12")
    decisions.split(user, seat(chosen).pk)
    assert (killed_finding(last).wording, killed_finding(last).basis) == ("12", "set")


def test_a_typed_value_outlasts_any_one_report_and_follows_its_incident_through_a_merge(user):
    older, first, second = report("Shots in Karachi", type="shooting", place=KARACHI, killed=1), alert(), wire()
    grouped()
    typed = decisions.set_value(user, incident(first), "killed", "15")
    first.document.delete()
    merged = decisions.merge(user, seat(second).pk, seat(older).pk)
    assert counted() == [15]
    decisions.undo(user, merged)
    assert counted() == [1, 15]
    decisions.undo(user, typed)
    assert counted() == [1, 12]


@pytest.mark.parametrize(
    ("field", "typed", "shown"),
    [
        ("killed", "unknown", ""),
        ("wounded", " 1,200 ", "1,200"),
        ("date", "3 March", "3 Mar 2024"),
        ("place", "Karachi", "Karachi, Sindh, Pakistan"),
        ("type", "shoot", "Shooting"),
        ("organization", "Iron Front (Suspected); Dawn Army", "Iron Front (suspected); Dawn Army"),
        ("organization", "unknown", ""),
    ],
)
def test_any_field_can_be_typed_and_no_report_changes(user, field, typed, shown):
    record = wire()
    grouped()
    decisions.set_value(user, incident(record), field, typed)
    stored = EventRecord.objects.get()
    assert (wording(stored.counted_value, field), stored.data) == (shown, record.data)


def test_a_typed_name_finds_its_incident(user):
    record = wire()
    grouped()
    decisions.set_value(user, incident(record), "organization", "Iron Front")
    assert counted(actor="iron front") == [12]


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

    actions = [
        lambda: (rng.choice([alert, wire, reprint, sequel])(), grouped()),
        lambda: decisions.merge(user, any_report(), any_report()),
        lambda: decisions.split(user, any_report()),
        lambda: decisions.undo(user, rng.choice(Decision.objects.order_by("pk"))),
        lambda: rng.choice([any_event(), any_event().document]).delete(),
        lambda: review.undo_latest(user),
        lambda: reject(user, any_event()),
        lambda: decisions.set_value(user, rng.choice(Incident.objects.order_by("pk")).pk, "killed", "7"),
    ]
    for _ in range(30):
        with suppress(UserError, IndexError):
            rng.choices(actions, [4, 2, 2, 2, 1, 1, 1, 1])[0]()
        standing = EventRecord.objects.exclude(status="rejected").values_list("report__incident", flat=True)
        assert counted("report__incident") == sorted(set(standing), key=str)
        assert not Report.objects.exclude(incident__merged_into=None).exists()
