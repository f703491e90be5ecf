"""Average linkage between the incidents that one report matches: so many rivals are often one occurrence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product
from statistics import fmean

from chainapp.incidents.candidates import MatchCandidates
from chainapp.incidents.live import live_matcher
from chainapp.incidents.report_text import ReportText
from chainapp.models import Report
from chainapp.registry.knowledge import current_knowledge

LINKAGE_THRESHOLD = 0.6
_COMPARED = 4  # reports of an incident

Link = tuple[ReportText, ReportText]  # reports whose incidents are one


def links(found: Sequence[MatchCandidates]) -> list[Link]:
    """Each report with its copies, and its best match with the other matches that are the same occurrence."""
    events = {one.id for candidates in found for one in (candidates.report, *candidates.fuller, *candidates.copies)}
    incident_of = dict(Report.objects.filter(event__in=events).values_list("event", "incident"))
    incident_of = {event: incident_of.get(event, -event) for event in events}  # one that is not seated yet is alone
    probability = cache(partial(live_matcher().pair_probability, types=current_knowledge().types))

    def rivals(candidates: MatchCandidates) -> Iterator[Link]:
        best, *others = _by_incident(candidates.fuller, incident_of) or [[]]
        for rival in others:
            if candidates.fuller[rival[0]] > 0 and rival[0] not in candidates.copies:
                pairs = product([candidates.report, *best], rival)
                if fmean(probability(*pair) for pair in pairs) >= LINKAGE_THRESHOLD:
                    yield best[0], rival[0]

    copies = [(candidates.report, copy) for candidates in found for copy in candidates.copies]
    return _spanning([*copies, *(link for candidates in found for link in rivals(candidates))], incident_of)


def _spanning(every: Sequence[Link], incident_of: Mapping[int, int]) -> list[Link]:
    """Without the links that earlier ones imply, as most among many copies are."""
    if not every:
        return []
    from scipy.cluster.hierarchy import DisjointSet

    joined = DisjointSet(incident_of.values())
    return [(one, other) for one, other in every if joined.merge(incident_of[one.id], incident_of[other.id])]


def _by_incident(log_odds: Mapping[ReportText, float], incident_of: Mapping[int, int]) -> list[list[ReportText]]:
    """The likeliest reports of each incident, the likeliest incident first."""
    members = defaultdict(list)
    for one in sorted(log_odds, key=log_odds.__getitem__, reverse=True):
        members[incident_of[one.id]].append(one)
    return [some[:_COMPARED] for some in members.values()]
