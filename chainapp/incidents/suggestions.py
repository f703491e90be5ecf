"""Doubtful matches that wait for an analyst."""

from collections.abc import Iterable

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from chainapp.models import EventRecord, Match, Report

_STANDING = [status for status in EventRecord.Status if status != EventRecord.Status.REJECTED]


def open_suggestions() -> QuerySet[Match]:
    """The undecided matches, except those whose incidents have since been merged or told apart."""
    ours, theirs = OuterRef("report__incident"), OuterRef("other__incident")
    between = Q(report__incident=ours, other__incident=theirs) | Q(report__incident=theirs, other__incident=ours)
    standing = Match.objects.filter(
        decision=None, report__event__status__in=_STANDING, other__event__status__in=_STANDING
    )
    return (
        standing.exclude(report__incident=F("other__incident"))
        .filter(~Exists(Match.objects.filter(between, chance=0)))
        .select_related("report__event", "report__document", "other__event", "other__document")
        .defer(*(f"{side}__document__{text}" for side in ("report", "other") for text in ("text", "untranslated_text")))
    )


def suggestions_for(incident: int) -> list[Match]:
    """An incident's open matches, the likeliest first, each with the incident's own report as its `report`."""
    reports = Report.objects.filter(incident=incident).values("pk")
    matches = [match for side in ("report", "other") for match in open_suggestions().filter(**{f"{side}__in": reports})]
    for match in matches:
        if match.report.incident_id != incident:
            match.report, match.other = match.other, match.report
    return one_for_each_pair(sorted(matches, key=lambda match: -match.chance))


def one_for_each_pair(matches: Iterable[Match]) -> list[Match]:
    first: dict[frozenset[int], Match] = {}
    for match in matches:
        first.setdefault(frozenset((match.report.incident_id, match.other.incident_id)), match)
    return list(first.values())
