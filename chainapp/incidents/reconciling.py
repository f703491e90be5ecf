"""One event from the reports of an incident: analysts' values, then the agent's, then the confidence rule."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from chainapp.events import ROLES, Answers, Codebook, Event, Taxonomy
from chainapp.events.comparison import same_place
from chainapp.incidents.fields import (
    FIELDS,
    agree,
    field_names,
    is_pooled,
    kind_of,
    pooled,
    runners_up,
    span_of,
    value_of,
    with_value,
    wording,
)
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.revisions import current_tolls
from chainapp.incidents.sources import Provenance

_MAX_RANKED = 20  # stories' values, so that the work grows with the number of reports and not with its square
_REPEAT_DISCOUNT = 0.25  # on each further story of one source
_PLACE_CONFIDENCE = {"exact": 1, "town": 1, "near": 0.7, "province": 0.4, "country": 0.2, None: 0.2}


@dataclass(frozen=True)
class Dossier:
    """An incident's reports with the choices of analysts and the agent, and the event that follows from them."""

    reports: Sequence[ReportText]
    types: Taxonomy
    held: Mapping[str, Event] = field(default_factory=dict)  # a field that an analyst set -> an event with that value
    accepted: Collection[int] = ()  # ids of reports
    picks: Mapping[str, int] = field(default_factory=dict)  # a field -> the report that the agent took it from
    lapsed: Mapping[str, Event] = field(default_factory=dict)  # as `held`, for values that no report gives any more

    @property
    def codebook(self) -> Codebook:
        return self.reports[0].codebook

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.reports)

    @cached_property
    def counted(self) -> Sequence[ReportText]:
        """The reports that give it its values. Once one is accepted it counts as reviewed, so the others give none."""
        return [report for report in self.reports if report.id in self.accepted] or self.reports

    @cached_property
    def event(self) -> Event:
        """The reconciled event. Its spans point into several texts."""
        confidence = max((report.event.confidence or 0 for report in self.counted), default=0) or None
        event = self.counted[0].event.but(confidence=confidence, runners_up=Answers(), also=Answers())
        for name in field_names(self.codebook):
            if name in (*FIELDS, *self.held) or any(name in report.event.fields for report in self.counted):
                event = with_value(event, name, self._donor(name))
        return event.but(unlabelled=frozenset())

    def basis(self, name: str) -> str:
        """Whose choice the field's value is."""
        if name in self.held:
            return "set"
        if self.counted is not self.reports:
            return "accepted"
        return "agent" if self._picked(self._weights(name), name) else "rule"

    def toll_range(self, name: str) -> tuple[float, float] | None:
        """The lowest and highest stated count. A 0 that no words state is an extractor's guess, and bounds nothing."""
        stated = (one.event for one in self.counted if value_of(one.event, name) or span_of(one.event, name))
        counts = [count for event in (self.event, *stated) if (count := value_of(event, name)) is not None]
        return (min(counts), max(counts)) if counts else None

    def supports(self, one: Event, claimed: Event, name: str) -> bool:
        """Whether one event's value is consistent with the claimed one. A report of an attack supports a bombing."""
        return one.type in self.types.lineage(claimed.type) if name == "type" else agree(one, claimed, name)

    def _donor(self, name: str) -> Event:
        if name in self.held:
            return self.held[name]
        if is_pooled(name, self.codebook) or not (weights := self._weights(name)):
            return pooled([report.event for report in self.counted], name)
        picked = self._picked(weights, name) if self.counted is self.reports else None
        donor = (picked or self._most_confident(weights, name)).event
        if name == "place" and donor.place and donor.place.lat is None:  # another report may have it on the map
            located = (one.event for one in weights if one.event.place and one.event.place.lat is not None)
            return next((event for event in located if event.place and same_place(event.place, donor.place)), donor)
        return donor

    def _is_number(self, name: str) -> bool:
        return kind_of(name, self.codebook) == "number"

    def _weights(self, name: str) -> dict[ReportText, float]:
        """The reports that can give the field its value, each with a weight for how fresh that is."""
        reports = stating(self.counted, name)
        if not self._is_number(name) or len({value_of(one.event, name) for one in reports}) < 2:
            return dict.fromkeys(reports, 1)
        current = current_tolls(reports, name, self.provenance)
        return {one: current[one.id] for one in reports if one.id in current}

    def _picked(self, weights: Mapping[ReportText, float], name: str) -> ReportText | None:
        """The report that the agent chose for a field. It reads only a few, so it cannot overrule a later toll."""
        return next((one for one, fresh in weights.items() if one.id == self.picks.get(name) and fresh == 1), None)

    def _most_confident(self, freshness: Mapping[ReportText, float], name: str) -> ReportText:
        """The confidence rule: a value's own confidence, times that of the independent sources that agree with it."""
        weight = {one: value_confidence(one.event, name) * fresh for one, fresh in freshness.items()}
        voices: dict[tuple[int, str], ReportText] = {}  # copies speak once
        for one in sorted(weight, key=lambda one: (weight[one], one.fullness), reverse=True):
            voices.setdefault((self.provenance.story_of[one.id], wording(one.event, name)), one)

        def rank(report: ReportText) -> tuple[float, ...]:
            by_source: dict[str | int, dict[int, float]] = defaultdict(dict)
            for (story, _), other in voices.items():
                if self.supports(other.event, report.event, name):
                    by_source[self.provenance.source_of[other.id]].setdefault(story, weight[other])
            support = sum(
                value * _REPEAT_DISCOUNT**at for some in by_source.values() for at, value in enumerate(some.values())
            )
            return (
                weight[report] * support,
                value_of(report.event, name) if self._is_number(name) else 0,
                *report.fullness,
            )

        return max(list(voices.values())[:_MAX_RANKED], key=rank)


def stating(reports: Sequence[ReportText], name: str) -> list[ReportText]:
    return [report for report in reports if value_of(report.event, name) is not None]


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
    rivals = len(runners_up(event, name))
    return (event.confidence or 1) * exactness / (1 + rivals / 4)
