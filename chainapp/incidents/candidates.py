"""Weighing a report's candidates. It is the slow part of grouping, so it is done before any lock is taken."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.live import live_matcher
from chainapp.incidents.matching import DOUBTFUL, chances, logit
from chainapp.incidents.report_text import Account
from chainapp.registry.knowledge import current_knowledge

_MOST_OF_A_DOCUMENT = 10  # events that are compared with one report
_RIVAL = logit(DOUBTFUL / 4)


@dataclass(frozen=True)
class Prospects:
    account: Account
    fuller: dict[Account, float]  # with the log-odds of each
    like_the_best: dict[Account, float]  # the chance that each is the same occurrence as the likeliest
    thinner: list[Account]  # that it may concern
    is_open: bool  # whether there is anything to decide

    def chances(self, rivals: Sequence[Account]) -> list[float]:
        """A rival that is the same occurrence as the likeliest counts for it, and not against it."""
        apart = dict(zip(rivals, chances([self.fuller[one] for one in rivals]), strict=True))
        together = sum(chance * self.like_the_best.get(one, 0) for one, chance in apart.items())
        best = max(self.fuller, key=self.fuller.__getitem__, default=None)
        return [max(chance, together) if one is best else chance for one, chance in apart.items()]


def prospects_of(documents: Collection[int], mates: Mapping[int, list[int]], archive: ReportArchive) -> list[Prospects]:
    """`mates` are, for an event, documents that are in its incident already."""
    matcher, types = live_matcher(), current_knowledge().types
    accounts = [one for some in archive.of(documents) for one in some]
    nearby = {one: {*archive.candidates(one), *mates.get(one.id, ())} - {one.document} for one in accounts}
    archive.of(set().union(*nearby.values()))  # in one query

    def weighed(account: Account) -> Prospects:
        others = [one for some in archive.of(sorted(nearby[account])) for one in _few(some, account)]
        fuller = [one for one in others if one.fullness > account.fullness]
        thinner = [one for one in others if one.fullness < account.fullness and one.document not in documents]
        own = {one for one in fuller if one.document in mates.get(account.id, ())}
        every = zip(fuller, matcher.log_odds(account, fuller, types), strict=True)
        odds = {one: value for one, value in every if value > _RIVAL or one in own}
        best = max(odds, key=odds.__getitem__, default=account)
        return Prospects(
            account,
            odds,
            {one: matcher.likeness(one, best, types) for one, value in odds.items() if value > 0},
            [one for one in thinner if matcher.log_odds(one, [account], types)[0] > logit(DOUBTFUL)],
            is_open=bool(own) or odds.get(best, _RIVAL) > logit(DOUBTFUL),
        )

    return list(map(weighed, accounts))


def _few(accounts: Sequence[Account], like: Account) -> Sequence[Account]:
    """Of a chronicle's many events, only those of the same place and day, or the work would grow with their square."""
    if len(accounts) <= _MOST_OF_A_DOCUMENT:
        return accounts
    return [one for one in accounts if one.setting == like.setting][:_MOST_OF_A_DOCUMENT]
