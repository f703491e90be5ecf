"""Cross-document event coreference: finding each event's incident.

A report looks for its match among fuller reports only. So a vague alert that fits two articles is seen to be in doubt,
and can never join the two together. When a fuller report arrives, the thinner ones that it may concern look again.
"""

from collections.abc import Collection, Sequence
from itertools import compress

from chainapp.incidents import searxng
from chainapp.incidents.archive import RESULTS, ReportArchive
from chainapp.incidents.candidates import MatchCandidates, match_candidates
from chainapp.incidents.linkage import Link, links
from chainapp.incidents.live import has_agent
from chainapp.incidents.matching import CERTAIN, MERGE_THRESHOLD, SUGGEST_THRESHOLD
from chainapp.incidents.membership import Members, Membership
from chainapp.incidents.publishing import publish
from chainapp.incidents.settling import locked, merge, move, seat, settle
from chainapp.jobs.queue import enqueue
from chainapp.models import Incident, Match, Report

# Below this probability a report leaves the incident that it was put in, as when a rival fits equally well.
STAY_THRESHOLD = 0.52
_BATCH_SIZE = 20  # documents or reports in one transaction, which on SQLite every edit has to wait for
_LINKS = 100  # in one transaction


def group(keys: Sequence[str]) -> None:
    """Put the documents' events into incidents. It is the job that follows every change to a document's events."""
    documents = [int(key) for key in keys]
    for at in range(0, len(documents), _BATCH_SIZE):
        settle(documents[at : at + _BATCH_SIZE])
    archive = ReportArchive()  # those that look again have much the same words and candidates
    concerned = _place(documents, archive, are_new=True)
    while concerned:
        concerned = _place(concerned, archive, are_new=False)
    if searxng.is_configured():
        enqueue("search_web", documents)


def _place(documents: Collection[int], archive: ReportArchive, are_new: bool) -> set[int]:
    """Match the documents' reports and move them. Returns the documents that have to be matched again."""
    rows = Report.objects.filter(document__in=documents)
    found = match_candidates(documents, _mates(list(rows.values_list("event", "incident"))), archive)
    linked = links(found)
    for at in range(0, len(linked), _LINKS):
        _merge_all(linked[at : at + _LINKS])
    suggested = set(Match.objects.filter(report__in=rows, decision=None).values_list("report__event", flat=True))
    pending = [one for one in found if one.is_open or one.report.id in suggested]
    pending.sort(key=lambda one: (one.report.fullness[0], max(one.fuller.values(), default=0)), reverse=True)
    moved = [one for at in range(0, len(pending), _BATCH_SIZE) for one in _apply_all(pending[at : at + _BATCH_SIZE])]
    if has_agent():
        related = rows.filter(event__in=[one.report.id for one in pending])
        enqueue("corroborate", related.values_list("incident", flat=True))
    concerned = {other.document for one in (found if are_new else moved) for other in one.thinner}
    # One that has no report yet is still waiting for its own job.
    return set(Report.objects.filter(document__in=concerned).values_list("document", flat=True))


def _merge_all(pairs: Sequence[Link]) -> None:
    """Merge the incidents of each pair of reports, unless something stands in the way."""
    dates = {one.id: one.date for pair in pairs for one in pair}
    with locked():
        changed = seat({one.document for pair in pairs for one in pair})
        incident_of = dict(Report.objects.filter(event__in=dates).values_list("event", "incident"))
        members = Membership(set(incident_of.values()), dates).of_incident
        for pair in pairs:
            sides = sorted({incident_of[one.id] for one in pair if one.id in incident_of})
            if len(sides) == 2 and members[sides[0]].may_join(members[sides[1]]):
                kept, absorbed = sides
                merge(kept, absorbed)
                members[kept].add(members[absorbed])
                incident_of |= {event: kept for event, pk in incident_of.items() if pk == absorbed}
                changed.add(kept)
        publish(changed)


def _apply_all(batch: Sequence[MatchCandidates]) -> list[MatchCandidates]:
    """Apply a batch of matches under the lock. Returns those whose report moved."""
    with locked():
        rejoined = seat({other.document for candidates in batch for other in candidates.fuller})
        changes = [_apply(candidates) for candidates in batch]
        publish(rejoined.union(*changes))
    return list(compress(batch, changes))


def _mates(seats: Collection[tuple[int, int]]) -> dict[int, list[int]]:
    """For each event, the documents of the latest reports in its incident."""
    documents: dict[int, list[int]] = {incident: [] for _, incident in seats}
    members = Report.objects.filter(incident__in=documents).order_by("pk")
    for incident, document in members.values_list("incident", "document"):
        documents[incident].append(document)
    return {event: documents[incident][-RESULTS:] for event, incident in seats}


def _apply(candidates: MatchCandidates) -> set[int]:
    """Merge, move or suggest one report by its matches' probabilities. Returns the incidents that changed."""
    report = candidates.report
    rows = Report.objects.in_bulk([one.id for one in (report, *candidates.fuller)], field_name="event_id")
    if not (row := rows.get(report.id)):
        return set()
    own = row.incident_id
    ranked = sorted((one for one in candidates.fuller if one.id in rows), key=candidates.fuller.__getitem__)
    best = {rows[one.id].incident_id: one for one in ranked}
    if best.keys() == {own} and candidates.fuller[best[own]] == CERTAIN:  # a copy, with nothing to decide
        Match.objects.filter(report=row, decision=None).delete()
        return set()
    members = Membership({own, *best}, {one.id: one.date for one in (report, *ranked)})
    leads = own not in best  # the others in its incident were put there for matching it, so they go where it goes
    movers = members.of_incident[own] if leads else members.of_report.get(row.pk, Members())
    best = {pk: one for pk, one in best.items() if pk == own or not movers.kept_apart(members.of_incident[pk])}
    probability = dict(zip(best, candidates.probabilities(list(best.values())), strict=True))
    likeliest = max(probability, key=probability.__getitem__, default=own)
    is_sure = likeliest != own and probability[likeliest] >= MERGE_THRESHOLD
    is_sure = is_sure and movers.may_join(members.of_incident[likeliest])

    joined = own
    if leads and is_sure:
        merge(own, joined := likeliest)
    elif not leads and probability[own] < STAY_THRESHOLD and not members.is_worked_on(own):
        move([row.pk], own, joined := likeliest if is_sure else Incident.objects.create().pk)
    Match.objects.filter(report=row, decision=None).delete()
    doubts = {best[pk]: p for pk, p in probability.items() if p >= SUGGEST_THRESHOLD and pk != joined}
    Match.objects.bulk_create(Match(report=row, other=rows[one.id], chance=p) for one, p in doubts.items())
    return set() if joined == own else {own, joined}
