"""Finding each event's incident.

A report looks for its match among fuller reports only. So a vague alert that fits two articles is seen to be in doubt,
and can never join the two together. When a fuller report arrives, the thinner ones that it may concern look again.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from chainapp.desk.knowledge import current_knowledge
from chainapp.incidents import searxng
from chainapp.incidents.account import Account
from chainapp.incidents.archive import RESULTS, Archive
from chainapp.incidents.live import has_agent, live_matcher
from chainapp.incidents.matching import DOUBTFUL, SURE, Matcher, chances, logit
from chainapp.incidents.membership import Membership
from chainapp.incidents.publishing import publish
from chainapp.incidents.settling import locked, merge, move, seat, settle
from chainapp.jobs.queue import enqueue
from chainapp.models import Incident, Match, Report

STAYS = 0.4  # the chance below which a report leaves the incident that it was put in
_AT_ONCE = 50  # reports that are placed in one transaction


class _Prospects(NamedTuple):
    account: Account
    fuller: dict[Account, float]  # with the log-odds of each
    thinner: list[Account]  # that it may concern


def group(keys: Sequence[str]) -> None:
    """The job that follows every change to a document's events."""
    documents = [int(key) for key in keys]
    settle(documents)
    concerned = {one.document for prospects in _place(documents) for one in prospects.thinner} - set(documents)
    # One that has no incident yet is still waiting for this very job.
    enqueue("regroup", Report.objects.filter(document__in=concerned).values_list("document", flat=True))
    if searxng.is_configured():
        enqueue("search_web", documents)


def regroup(keys: Sequence[str]) -> None:
    _place([int(key) for key in keys])


def _place(documents: Collection[int]) -> list[_Prospects]:
    archive, matcher = Archive(), live_matcher()
    reports = Report.objects.filter(document__in=documents)
    mates = _mates(reports.values_list("event", "incident"))
    found = [_prospects(one, mates.get(one.id, []), archive, matcher) for some in archive.of(documents) for one in some]
    suggested = set(Match.objects.filter(report__in=reports, decision=None).values_list("report__event", flat=True))
    pending = [one for one in found if one.fuller or one.account.id in suggested]
    pending.sort(key=lambda one: (one.account.fullness[0], max(one.fuller.values(), default=0)), reverse=True)
    for start in range(0, len(pending), _AT_ONCE):
        batch = pending[start : start + _AT_ONCE]
        with locked():
            changed = seat({other.document for prospects in batch for other in prospects.fuller})
            for prospects in batch:
                changed |= _apply(prospects)
            publish(changed)
    if has_agent():
        enqueue(
            "corroborate",
            reports.filter(event__in=[one.account.id for one in pending]).values_list("incident", flat=True),
        )
    return found


def _mates(seats: Collection[tuple[int, int]]) -> dict[int, list[int]]:
    """For each event, the documents of the latest reports in its incident."""
    documents: dict[int, list[int]] = {incident: [] for _, incident in seats}
    for incident, document in (
        Report.objects.filter(incident__in=documents).order_by("pk").values_list("incident", "document")
    ):
        documents[incident].append(document)
    return {event: documents[incident][-RESULTS:] for event, incident in seats}


def _prospects(account: Account, mates: list[int], archive: Archive, matcher: Matcher) -> _Prospects:
    found = [*archive.search(account.query), *archive.nearby(account), *archive.of(mates)]
    others = [one for one in dict.fromkeys(one for some in found for one in some) if one.document != account.document]
    fuller = [one for one in others if one.fullness > account.fullness]
    types = current_knowledge().types
    odds = dict(zip(fuller, matcher.log_odds(account, fuller, types), strict=True))
    return _Prospects(
        account,
        {one: value for one, value in odds.items() if value > logit(DOUBTFUL / 4) or one.document in mates},
        [one for one in others if one not in odds and matcher.log_odds(one, [account], types)[0] > logit(DOUBTFUL)],
    )


def _apply(prospects: _Prospects) -> set[int]:
    """Returns the incidents that changed."""
    reports = Report.objects.in_bulk([one.id for one in (prospects.account, *prospects.fuller)], field_name="event_id")
    if not (report := reports.get(prospects.account.id)):
        return set()
    own = report.incident_id
    ranked = sorted(
        (odds, reports[one.id].pk, reports[one.id].incident_id)
        for one, odds in prospects.fuller.items()
        if one.id in reports
    )
    best = {incident: (odds, other) for odds, other, incident in ranked}
    members = Membership({own, *best})
    leads = own not in best  # the others in its incident were put there for matching it, so they go where it goes
    movers = members.reports(own) if leads else [report.pk]
    best = {
        incident: match
        for incident, match in best.items()
        if incident == own or not members.kept_apart(movers, incident)
    }
    chance = dict(zip(best, chances([odds for odds, _ in best.values()]), strict=True))
    target = next((pk for pk, p in chance.items() if p >= SURE and pk != own and members.may_join(movers, pk)), None)

    changed: set[int] = set()
    if target and leads:
        merge(own, target)
        changed = {own, target}
    elif not leads and chance[own] < STAYS and not members.is_worked_on(own):
        target = target or Incident.objects.create().pk
        move(movers, own, target)
        changed = {own, target}
    settled = target if changed else own
    Match.objects.filter(report=report, decision=None).delete()
    Match.objects.bulk_create(
        Match(report=report, other_id=best[pk][1], chance=p)
        for pk, p in chance.items()
        if p >= DOUBTFUL and pk != settled
    )
    return changed
