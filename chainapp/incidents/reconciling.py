"""One event from the reports of an incident: analysts' values, then the agent's, then the confidence rule."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from chainapp.events import ROLES, Answers, Event, Taxonomy
from chainapp.events.comparison import same_place
from chainapp.incidents.fields import FIELDS, POOLED, TOLLS, agree, distinct, span_of, value_of, with_value
from chainapp.incidents.report_text import ReportText

COPY_THRESHOLD = 0.6  # of the shorter text's pairs of words
TOLL_HALF_LIFE = datetime.timedelta(hours=6)
_MAX_RANKED = 20  # values, so that the work grows with the number of reports and not with its square
_PLACE_CONFIDENCE = {"exact": 1, "town": 1, "near": 0.7, "province": 0.4, "country": 0.2, None: 0.2}


@dataclass(frozen=True)
class Dossier:
    """An incident's reports with the choices of analysts and the agent, and the event that follows from them."""

    reports: Sequence[ReportText]
    types: Taxonomy
    held: Mapping[str, Event] = field(default_factory=dict)  # a field that an analyst set -> an event with that value
    accepted: Collection[int] = ()  # ids of reports
    picks: Mapping[str, int] = field(default_factory=dict)  # a field -> the report that the agent took it from

    @cached_property
    def source_of(self) -> dict[int, int]:
        """A source number for each report, the fullest first. Near-duplicates, by bigram containment, share one."""
        stories: list[frozenset[int]] = []
        numbers = {}
        for report in sorted(self.reports, key=lambda one: one.fullness, reverse=True):
            bigrams = report.body_bigrams
            copied = (
                n
                for n, story in enumerate(stories)
                if bigrams and len(bigrams & story) >= COPY_THRESHOLD * len(bigrams)
            )
            numbers[report.id] = next(copied, len(stories))
            if numbers[report.id] == len(stories):
                stories.append(bigrams)
        return numbers

    def sources(self, reports: Sequence[ReportText]) -> int:
        return len({self.source_of[report.id] for report in reports})

    @cached_property
    def event(self) -> Event:
        """The reconciled event. Its spans point into several texts."""
        confidence = max((report.event.confidence or 0 for report in self.reports), default=0) or None
        event = self.reports[0].event.but(confidence=confidence, runners_up=Answers(), also=Answers())
        for name in FIELDS:
            event = with_value(event, name, self._donor(name))
        return event.but(unlabelled=frozenset())

    def stating(self, name: str) -> list[ReportText]:
        return [report for report in self.reports if value_of(report.event, name) is not None]

    def basis(self, name: str) -> str:
        """Whose choice the field's value is."""
        if name in self.held:
            return "set"
        if any(report.id in self.accepted for report in self.stating(name)):
            return "accepted"
        return "agent" if self._picked(name) else "rule"

    def toll_range(self, name: str) -> tuple[int, int] | None:
        """The lowest and highest stated count. A 0 that no words state is an extractor's guess, and bounds nothing."""
        stated = (one.event for one in self.stating(name) if getattr(one.event, name) or span_of(one.event, name))
        counts = [count for event in (self.event, *stated) if (count := getattr(event, name)) is not None]
        return (min(counts), max(counts)) if counts else None

    def supports(self, one: Event, claimed: Event, name: str) -> bool:
        """Whether one event's value is consistent with the claimed one. A report of an attack supports a bombing."""
        return one.type in self.types.lineage(claimed.type) if name == "type" else agree(one, claimed, name)

    def _donor(self, name: str) -> Event:
        if name in self.held:
            return self.held[name]
        stating = self.stating(name)
        accepted = [report for report in stating if report.id in self.accepted]
        if name in POOLED or not stating:
            named = (one for report in accepted or stating for one in value_of(report.event, name))
            return Event("", participants=distinct(named))
        donor = (
            self._most_confident(accepted, name)
            if accepted
            else self._picked(name) or self._most_confident(stating, name)
        ).event
        if name == "place" and donor.place and donor.place.lat is None:  # another report may have it on the map
            located = (one.event for one in stating if one.event.place and one.event.place.lat is not None)
            return next((event for event in located if event.place and same_place(event.place, donor.place)), donor)
        return donor

    def _picked(self, name: str) -> ReportText | None:
        """The report that the agent chose for a field. It reads only a few, so it cannot overrule a later toll."""
        stating = self.stating(name)
        picked = next((report for report in stating if report.id == self.picks.get(name)), None)
        return None if picked and name in TOLLS and _freshness(stating)[picked.id] < 1 else picked

    def _most_confident(self, stating: Sequence[ReportText], name: str) -> ReportText:
        """The confidence rule: a value's own confidence, times that of the independent sources that agree with it."""
        fresh = _freshness(stating) if name in TOLLS else {}
        weight = {one.id: value_confidence(one.event, name) * fresh.get(one.id, 1) for one in stating}

        def rank(report: ReportText) -> tuple[float, ...]:
            support: dict[int, float] = {}
            for other in stating:
                if self.supports(other.event, report.event, name):
                    source = self.source_of[other.id]
                    support[source] = max(support.get(source, 0), weight[other.id])
            return weight[report.id] * sum(support.values()), *report.fullness

        return max(sorted(stating, key=lambda one: -weight[one.id])[:_MAX_RANKED], key=rank)


def value_confidence(event: Event, name: str) -> float:
    """The confidence in one value, from 0 to 1: the whole event's, lowered if the value is vague or disputed."""
    value = value_of(event, name)
    if value is None:
        return 0
    if name == "date":
        exactness = 0.2 if value.start is None else 1 if value.start == value.end else 0.5
    elif name == "place":
        exactness = _PLACE_CONFIDENCE[value.precision]
    elif name in ROLES:
        exactness = 1 if value[0].actor or value[0].name[:1].isupper() else 0.4
    else:
        exactness = 1 if value or span_of(event, name) else 0.3  # a 0 that no words state
    rivals = 0 if name in ROLES else len(getattr(event.runners_up, name))
    return (event.confidence or 1) * exactness / (1 + rivals / 4)


def _freshness(reports: Sequence[ReportText]) -> dict[int, float]:
    """A weight for each report that decays with age, because tolls are revised. The latest and the undated get 1."""
    latest = max((report.time for report in reports if report.time), default=None)
    return {one.id: 0.5 ** ((latest - one.time) / TOLL_HALF_LIFE) if latest and one.time else 1 for one in reports}
