"""Corrections, reward and cost as analysts met them, beside the expert chain's on the same documents."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

from chainapp.dashboard.fields import mean_by_field
from chainapp.models import Reward

MOST_PERIODS = 20
FEWEST_IN_A_PERIOD = 10  # or the line would show the documents and not the policy
MOST_READ_IN_A_PERIOD = 100
MEASURES = ("corrections", "reward", "cpu_ms")
_COLUMNS = ("price", "field_corrections", *MEASURES, *(f"expert_{measure}" for measure in MEASURES))


class Comparison(NamedTuple):
    used: float  # the mean for the chains that were used
    expert: float


@dataclass(frozen=True)
class TrendPoint:
    last_judged: datetime.datetime
    documents: int  # those that its means are taken over
    means: dict[str, Comparison]  # by measure, if any of the documents has the expert chain's to compare with
    by_field: dict[str, float]  # mean corrections
    price: float  # the mean paid for a document


def periods() -> list[TrendPoint]:
    """The trend's points, oldest first.

    They hold equal numbers of reviews while all can be read, and then the last few in equal spans of time.
    """
    compared = Reward.objects.filter(lesson__isnull=False, field_corrections__isnull=False)
    newest_first = compared.order_by("-judged", "-draw").values("judged", *_COLUMNS)
    few = MOST_PERIODS * MOST_READ_IN_A_PERIOD
    if compared[: few + 1].count() <= few:
        rows = list(newest_first[:few])[::-1]
        count = min(max(len(rows) // FEWEST_IN_A_PERIOD, 1), MOST_PERIODS)
        stretches = [rows[a:b] for a, b in pairwise(len(rows) * part // count for part in range(count + 1))]
    else:
        start, end = newest_first.reverse()[0]["judged"], newest_first[0]["judged"] + datetime.timedelta(seconds=1)
        bounds = pairwise(start + (end - start) * part / MOST_PERIODS for part in range(MOST_PERIODS + 1))
        stretches = [list(newest_first.filter(judged__gte=a, judged__lt=b)[:MOST_READ_IN_A_PERIOD]) for a, b in bounds]
    return [_period(stretch) for stretch in stretches if stretch]


def _period(rows: Sequence[Any]) -> TrendPoint:
    means = {}
    for measure in MEASURES:
        pairs = [(row[measure], row[f"expert_{measure}"]) for row in rows if row[f"expert_{measure}"] is not None]
        if pairs:
            means[measure] = Comparison(*map(fmean, zip(*pairs, strict=True)))
    by_field = mean_by_field([row["field_corrections"] for row in rows])
    return TrendPoint(
        max(row["judged"] for row in rows), len(rows), means, by_field, fmean(row["price"] for row in rows)
    )
