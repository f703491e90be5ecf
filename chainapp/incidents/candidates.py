"""Finding and scoring a report's candidate matches. It is the slow part of grouping, so no lock is held for it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.live import live_matcher
from chainapp.incidents.matching import SUGGEST_THRESHOLD, logit, softmax_with_null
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

    def scored(report: ReportText) -> MatchCandidates:
        others = [one for some in archive.of(sorted(nearby[report])) for one in _few(some, report)]
        fuller = [one for one in others if one.fullness > report.fullness]
        thinner = [one for one in others if one.fullness < report.fullness and one.document not in documents]
        own = {one for one in fuller if one.document in mates.get(report.id, ())}
        every = zip(fuller, matcher.log_odds(report, fuller, types), strict=True)
        log_odds = {one: value for one, value in every if value > _MIN_LOG_ODDS or one in own}
        best = max(log_odds, key=log_odds.__getitem__, default=report)
        return MatchCandidates(
            report,
            log_odds,
            {one: matcher.pair_probability(one, best, types) for one, value in log_odds.items() if value > 0},
            [one for one in thinner if matcher.log_odds(one, [report], types)[0] > logit(SUGGEST_THRESHOLD)],
            is_open=bool(own) or log_odds.get(best, _MIN_LOG_ODDS) > logit(SUGGEST_THRESHOLD),
        )

    return list(map(scored, reports))


def _few(reports: Sequence[ReportText], like: ReportText) -> Sequence[ReportText]:
    """Blocking: of a chronicle's many events keep those of the same place and day, or the work would be quadratic."""
    if len(reports) <= _MAX_PER_DOCUMENT:
        return reports
    return [one for one in reports if one.setting == like.setting][:_MAX_PER_DOCUMENT]
