"""What stands in the way of moving reports between incidents."""

from collections.abc import Collection
from itertools import product

from django.db.models import Q

from chainapp.events import DateRange
from chainapp.events.comparison import days_apart
from chainapp.incidents.features import DAYS_OF_SLACK
from chainapp.models import Decision, Match, Report


class Membership:
    """The reports of a few incidents, as they are now."""

    def __init__(self, incidents: Collection[int]) -> None:
        columns = "pk", "incident", "document", "event__revision", "event__date_start", "event__date_end"
        # The join leaves out those whose event is gone.
        self._rows = list(Report.objects.filter(incident__in=incidents).values_list(*columns, named=True))
        ids = [row.pk for row in self._rows]
        apart = Match.objects.filter(report__in=ids, chance=0)
        self._apart = set(map(frozenset, apart.values_list("report", "other")))

    def reports(self, incident: int) -> list[int]:
        return [row.pk for row in self._rows if row.incident == incident]

    def kept_apart(self, movers: Collection[int], incident: int) -> bool:
        """Whether an analyst has said that one of them is not the same occurrence as one of the incident's."""
        members = set(self.reports(incident))
        return any(not pair.isdisjoint(movers) and not pair.isdisjoint(members) for pair in self._apart)

    def may_join(self, movers: Collection[int], incident: int) -> bool:
        """Whether the reports may join the incident. Two events of one document may not, nor two of distant dates."""
        sides = [row for row in self._rows if row.pk in movers], [row for row in self._rows if row.incident == incident]
        ours, theirs = ({row.document for row in side} for side in sides)
        dates = ({DateRange(*row[-2:]) for row in side if row.event__date_start} for side in sides)
        gap = min((days_apart(*pair) for pair in product(*dates)), default=0)
        return ours.isdisjoint(theirs) and gap <= DAYS_OF_SLACK

    def is_worked_on(self, incident: int) -> bool:
        """Whether an analyst has touched the incident. If so, only an analyst takes a report out of it."""
        reports = self.reports(incident)
        said = Decision.objects.filter(Q(report__in=reports) | Q(matches__other__in=reports))
        return any(row.event__revision for row in self._rows if row.incident == incident) or said.exists()
