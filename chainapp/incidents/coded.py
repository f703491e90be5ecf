"""Two rows of a desk's past coding are two incidents, unless an analyst has said otherwise."""

from collections import defaultdict
from collections.abc import Collection

from chainapp.incidents.publishing import publish
from chainapp.incidents.settling import locked, move, settle
from chainapp.models import Incident, Match, Report


def separate_coded_rows(documents: Collection[int]) -> None:
    """Split the incidents of newly coded documents, which may have been grouped when they were only reports."""
    incidents = Report.objects.filter(document__in=documents).values("incident")
    if not incidents.exists():
        return
    settle(documents)
    with locked():
        coded = Report.objects.filter(incident__in=incidents, event__coded_row__isnull=False)
        merges = Match.objects.filter(report__incident__in=incidents, chance=1, decision__isnull=False)
        reports = defaultdict(list)
        for pk, incident in coded.exclude(incident__in=merges.values("report__incident")).values_list("pk", "incident"):
            reports[incident].append(pk)
        changed = set()
        for incident, members in reports.items():
            for report in sorted(members)[1:]:
                move([report], incident, apart := Incident.objects.create().pk)
                changed |= {incident, apart}
        publish(changed)
