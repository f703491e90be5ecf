"""Finding and scoring a report's candidate matches. It is the slow part of grouping, so no lock is held for it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.copies import is_copy
from chainapp.incidents.live import live_matcher
from chainapp.incidents.matching import CERTAIN, SUGGEST_THRESHOLD, logit, softmax_with_null
from chainapp.incidents.report_text import ReportText
from chainapp.registry.knowledge import current_knowledge

_MAX_PER_DOCUMENT = 10  # events that are compared with one report
_MIN_LOG_ODDS = logit(SUGGEST_THRESHOLD / 4)


@dataclass(frozen=True)
class MatchCandidates:
    """A report with the fuller reports that it may match, and the thinner ones that may match it."""

    report: ReportText
    fuller: dict[ReportText, float]  # with the log-odds of each
    like_the_best: dict[ReportText, float]  # the probability that each is the same occurrence as the likeliest
    thinner: list[ReportText]  # that it may concern
    copies: list[ReportText]  # of it, whether fuller or thinner
    is_open: bool  # whether there is anything to decide

    def probabilities(self, rivals: Sequence[ReportText]) -> list[float]:
        """Softmax over the rivals, in which one that is the same occurrence as the likeliest counts for it."""
        apart = dict(zip(rivals, softmax_with_null([self.fuller[one] for one in rivals]), strict=True))
        together = sum(probability * self.like_the_best.get(one, 0) for one, probability in apart.items())
        best = max(self.fuller, key=self.fuller.__getitem__, default=None)
        return [max(probability, together) if one is best else probability for one, probability in apart.items()]


def match_candidates(
    documents: Collection[int], mates: Mapping[int, list[int]], archive: ReportArchive
) -> list[MatchCandidates]:
    """Score the candidates of each event of the documents. `mates` are the documents already in its incident."""
    matcher, types = live_matcher(), current_knowledge().types
    reports = [one for some in archive.of(documents) for one in some]
    nearby = {one: {*archive.candidates(one), *mates.get(one.id, ())} - {one.document} for one in reports}
    archive.of(set().union(*nearby.values()))  # in one query

    like = cache(partial(matcher.pair_probability, types=types))

    def scored(report: ReportText) -> MatchCandidates:
        others = [one for some in archive.of(sorted(nearby[report])) for one in _few(some, report)]
        copies = [one for one in others if is_copy(report, one)]
        fuller = [one for one in others if one.fullness > report.fullness]
        thinner = [one for one in others if one.fullness < report.fullness and one.document not in documents]
        thinner = [one for one in thinner if one not in copies]
        own = {one for one in fuller if one.document in mates.get(report.id, ())}
        every = zip(fuller, matcher.log_odds(report, fuller, types), strict=True)
        log_odds = {one: value for one, value in every if value > _MIN_LOG_ODDS or one in own}
        log_odds |= {one: CERTAIN for one in copies if one in fuller}
        best = max(log_odds, key=log_odds.__getitem__, default=report)
        return MatchCandidates(
            report,
            log_odds,
            {one: like(one, best) for one, value in log_odds.items() if value > 0},
            [one for one in thinner if matcher.log_odds(one, [report], types)[0] > logit(SUGGEST_THRESHOLD)],
            copies,
            is_open=bool(own) or log_odds.get(best, _MIN_LOG_ODDS) > logit(SUGGEST_THRESHOLD),
        )

    return list(map(scored, reports))


def _few(reports: Sequence[ReportText], like: ReportText) -> Sequence[ReportText]:
    """Blocking: of a chronicle's many events keep those of the same place and day, or the work would be quadratic."""
    if len(reports) <= _MAX_PER_DOCUMENT:
        return reports
    return [one for one in reports if one.setting == like.setting][:_MAX_PER_DOCUMENT]
