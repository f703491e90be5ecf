"""Doubtful matches that wait for an analyst."""

from collections.abc import Collection, Iterable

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


def doubts_among(counted: Collection[int]) -> tuple[set[frozenset[int]], set[frozenset[int]]]:
    """Of the incidents that these events are counted for: the pairs that wait as a match, and those told apart."""
    event_of = dict(Report.objects.filter(event__in=counted).values_list("incident", "event"))

    def pairs(matches: QuerySet[Match]) -> set[frozenset[int]]:
        sides = matches.filter(report__incident__in=event_of).values_list("report__incident", "other__incident")
        return {
            frozenset((event_of[one], event_of[other])) for one, other in sides if other in event_of and one != other
        }

    return pairs(open_suggestions()), pairs(Match.objects.filter(chance=0))
