"""Ways of reconciling that learn nothing but their settings. They may use the same search and matcher as the agent."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from chainapp.events import Event
from chainapp.incidents.fields import CONTESTED, value_of, with_value, wording
from chainapp.incidents.inquiry import Inquiry
from chainapp.incidents.reconciling import value_confidence
from chainapp.incidents.report_text import ReportText


class BaselineConfig(NamedTuple):
    by_matcher: bool  # whether results are put in the matcher's order, and weighted by its probabilities
    depth: int
    min_probability: float  # the pair probability below which a result is left out
    fills_only: bool  # whether the source's own values always stay
    source_weight: float


_CHOICES = (False, True), (1, 3, 5, 10), (0, 0.1, 0.3, 0.6), (False, True), (1, 0.5, 0.2)
SETTINGS = [BaselineConfig(*values) for values in product(*_CHOICES)]
# From the reports that state a value, with the source last, and a weight for each: the one to take it from.
Rule = Callable[[Sequence[ReportText], Sequence[float], str], ReportText]


def top_hit(stating: Sequence[ReportText], weights: Sequence[float], field: str) -> ReportText:
    return stating[0]


def confidence(stating: Sequence[ReportText], weights: Sequence[float], field: str) -> ReportText:
    return max(zip(stating, weights, strict=True), key=lambda pair: value_confidence(pair[0].event, field) * pair[1])[0]


def majority(stating: Sequence[ReportText], weights: Sequence[float], field: str) -> ReportText:
    votes: dict[str, float] = defaultdict(float)
    for one, weight in zip(stating, weights, strict=True):
        votes[wording(one.event, field)] += weight
    return max(stating, key=lambda one: votes[wording(one.event, field)])


RULES: dict[str, Rule] = {"top_hit": top_hit, "confidence": confidence, "majority": majority}


def settings_of(rule: Rule) -> list[BaselineConfig]:
    return [setting for setting in SETTINGS if rule is not top_hit or (setting.depth, setting.source_weight) == (1, 1)]


def reconciled(inquiry: Inquiry, rule: Rule, setting: BaselineConfig) -> Event:
    page = inquiry.likeliest if setting.by_matcher else inquiry.page
    read = [
        *(one for one in page[: setting.depth] if inquiry.pair_probability(one) >= setting.min_probability),
        inquiry.source,
    ]
    weight = {one: inquiry.probability(one) if setting.by_matcher else 1 for one in read}
    weight[inquiry.source] = setting.source_weight
    event = inquiry.source.event
    for field in CONTESTED:
        stating = [one for one in read if value_of(one.event, field) is not None]
        if stating and not (setting.fills_only and value_of(event, field)):
            event = with_value(event, field, rule(stating, [weight[one] for one in stating], field).event)
    return event
