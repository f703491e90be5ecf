"""What stands in the way of moving reports between incidents."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import product

from django.db.models import Q

from chainapp.events import DateRange
from chainapp.events.comparison import days_apart
from chainapp.incidents.features import DAYS_OF_SLACK
from chainapp.models import Decision, Match, Report


@dataclass
class Members:
    """Some reports that move together, or an incident's."""

    reports: set[int] = field(default_factory=set)
    documents: set[int] = field(default_factory=set)
    dates: set[DateRange] = field(default_factory=set)
    told_apart: set[int] = field(default_factory=set)  # other reports, that analysts say are of something else
    is_reviewed: bool = False
    is_coded: bool = False  # whether one is a row of an imported spreadsheet

    def add(self, other: "Members") -> None:
        self.reports |= other.reports
        self.documents |= other.documents
        self.dates |= other.dates
        self.told_apart |= other.told_apart
        self.is_reviewed |= other.is_reviewed
        self.is_coded |= other.is_coded

    def kept_apart(self, other: "Members") -> bool:
        """Whether an analyst has said that one of these is not the same occurrence as one of those."""
        if self.is_coded and other.is_coded:  # whoever coded them as two rows has said so
            return True
        return not (self.told_apart.isdisjoint(other.reports) and other.told_apart.isdisjoint(self.reports))

    def may_join(self, other: "Members") -> bool:
        """Whether they may be merged automatically. Two events of one document may not, nor two of distant dates."""
        gap = min((days_apart(*pair) for pair in product(self.dates, other.dates)), default=0)
        return self.documents.isdisjoint(other.documents) and gap <= DAYS_OF_SLACK and not self.kept_apart(other)


class Membership:
    """The reports of a few incidents, as they are now. `dates` replaces those stored, by the id of the event."""

    def __init__(self, incidents: Collection[int], dates: dict[int, DateRange | None]) -> None:
        rows = Report.objects.filter(incident__in=incidents)
        apart = defaultdict(set)
        for one, other in Match.objects.filter(report__in=rows, chance=0).values_list("report", "other"):
            apart[one].add(other)
        coded = set(rows.filter(event__coded_row__isnull=False).values_list("pk", flat=True))
        self.of_report: dict[int, Members] = {}
        self.of_incident: dict[int, Members] = defaultdict(Members)
        # The join leaves out those whose event is gone.
        columns = "pk", "incident", "document", "event", "event__revision", "event__date_start", "event__date_end"
        for pk, incident, document, event, revision, start, end in rows.values_list(*columns):
            date = dates[event] if event in dates else end and DateRange(start, end)
            known = {DateRange(date.start, date.end)} if date and date.start else set()
            self.of_report[pk] = Members({pk}, {document}, known, apart[pk], bool(revision), pk in coded)
            self.of_incident[incident].add(self.of_report[pk])

    def is_worked_on(self, incident: int) -> bool:
        """Whether an analyst has touched the incident. If so, only an analyst takes a report out of it."""
        members = self.of_incident[incident]
        reports = Report.objects.filter(incident=incident)
        said = Decision.objects.filter(Q(incident=incident) | Q(report__in=reports) | Q(matches__other__in=reports))
        return members.is_reviewed or said.exists()
