"""Which of the tolls that reports give have been overtaken. A toll is a running count, and mostly it rises."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from chainapp.incidents.fields import value_of
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.sources import Provenance
from chainapp.nlp.tokens import analyse
from chainapp.nlp.wording import Wording

HALF_LIFE = datetime.timedelta(hours=6)
_ROUNDING = 1.25  # "more than 40" may be how a later report puts 44, but not 60
_CUE_REACH = 120  # characters before the figure
_CUE_TOKENS = 7


@dataclass(frozen=True)
class ReportedToll:
    """One story's figure, dated by the first report to give it: a copy that is published late is no news."""

    count: float
    report: ReportText
    source: str | int
    is_lower_bound: bool  # "at least 12"
    has_risen: bool
    has_fallen: bool

    def supersedes(self, other: "ReportedToll") -> bool:
        is_later, is_earlier = self.report.is_later(other.report), other.report.is_later(self.report)
        if self.count < other.count:
            is_correction = is_later and self.source == other.source and not self.is_lower_bound
            return (self.has_fallen and not is_earlier) or is_correction
        if self.count == other.count or (other.has_fallen and not is_later):
            return False
        if is_earlier:
            return other.is_lower_bound and (self.has_risen or self.count <= _ROUNDING * other.count)
        return is_later or self.has_risen or other.has_risen or other.is_lower_bound


def current_tolls(stating: Sequence[ReportText], name: str, provenance: Provenance) -> dict[int, float]:
    """The reports whose toll no other supersedes, each with a weight that decays with its age. The undated get 1."""
    order = {one.id: at for story in provenance.stories for at, one in enumerate(story)}
    tolls: dict[tuple[int, float], ReportedToll] = {}
    of_report = {}
    for report in sorted(stating, key=lambda one: order[one.id]):
        key = provenance.story_of[report.id], value_of(report.event, name)
        if key not in tolls:
            tolls[key] = _stated(report, name, provenance.source_of[report.id])
        of_report[report.id] = tolls[key]
    every = list(tolls.values())
    current = {one for one in every if not any(other.supersedes(one) for other in every)} or set(every)
    latest = max((one.report.time for one in current if one.report.time), default=None)
    return {
        pk: 0.5 ** ((latest - toll.report.time) / HALF_LIFE) if latest and toll.report.time else 1
        for pk, toll in of_report.items()
        if toll in current
    }


def _stated(report: ReportText, name: str, source: str | int) -> ReportedToll:
    count = value_of(report.event, name)
    if not (span := report.span_of(name)):
        return ReportedToll(count, report, source, False, False, False)
    start = max(span.start - _CUE_REACH, 0)
    text = analyse(report.text[start : span.end])
    wording, figure = Wording(text, report.language), text.token_at(span.start - start)
    before = wording.around(range(figure, figure + 1), _CUE_TOKENS, 0)
    is_bound = wording.precedes("lower bound", figure) or wording.starts("lower bound", figure)
    return ReportedToll(
        count, report, source, is_bound, wording.has("revised up", before), wording.has("revised down", before)
    )
