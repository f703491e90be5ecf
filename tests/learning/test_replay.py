import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.replay.induction import fit
from learning.replay.proposing import propose
from learning.replay.table import ReplayTable
from learning.replay.tree import Fork, ReplayTree


def replay(expert, other, group="en", weight=1.0, risky=(), **descriptors):
    return ReplayTree(group, Fork("", descriptors, {"expert": 0, "other": 1}, "expert", risky), [expert, other], weight)


def choice(replays, group="en", **descriptors):
    """`replays` are oldest first."""
    rule = fit(ReplayTable(replays[::-1]))[0][""][group]
    return rule.leaf(descriptors.get)[0].best(["expert", "other"], "expert")


def test_it_takes_a_few_reviews_to_leave_the_expert_and_more_weak_ones():
    assert choice([replay(0.5, 0.7)]) == "expert"
    assert choice([replay(0.5, 0.7)] * 4) == "other"
    assert choice([replay(0.5, 0.7, weight=0.1)] * 10) == "expert"


def test_a_flood_of_weak_signs_neither_ages_firm_reviews_nor_fills_the_gate():
    newest_first = [*[replay(0.5, 0.5, weight=0.05)] * 500, *[replay(0.5, 0.7)] * 20]
    promotion = propose(ReplayTable(newest_first), {}, fit)[1]
    assert promotion.reviews == 520
    assert promotion.candidate > promotion.live


def test_a_risky_action_needs_plenty_of_reviews():
    assert choice([replay(0, 1, risky=("other",))] * 20) == "expert"
    assert choice([replay(0, 1, risky=("other",))] * 40) == "other"


def noisy(gain, count=400, spread=0.1, **details):
    """The other action gains exactly this much on average, with a standard error of `spread / √count`."""
    return [replay(0.5, 0.5 + gain + spread * (-1) ** number, **details) for number in range(count)]


def test_a_gain_within_its_standard_error_does_not_overturn_the_advice():
    assert [choice(noisy(gain)) for gain in (0.003, 0.009)] == ["expert", "other"]


def test_a_risky_action_needs_a_surer_gain():
    assert [choice(noisy(gain, risky=("other",))) for gain in (0.009, 0.015)] == ["expert", "other"]


def test_a_small_but_steady_saving_overturns_the_advice():
    assert choice(noisy(0.003, spread=0)) == "other"


@pytest.mark.parametrize(("gain", "count", "spread"), [(0.1, 8, 0.2), (0.006, 30, 0.05)])
def test_the_margin_does_not_hold_back_a_young_desk(gain, count, spread):
    assert choice(noisy(gain, count, spread)) == "other"


def test_it_finds_the_threshold_that_separates_two_kinds_of_document():
    replays = [
        replay(0.5, 0.7 if words > 60 else 0.3, words=words) for words in np.random.default_rng(0).permutation(100)
    ]
    assert [choice(replays, words=words) for words in (10, 50, 70, 95)] == ["expert", "expert", "other", "other"]


@pytest.mark.parametrize(("mean", "spread", "count"), [(0.6, 0.2, 100), (0.51, 0.1, 400)])
def test_noise_seldom_splits_documents_into_kinds(mean, spread, count):
    random = np.random.default_rng(0)
    tables = (
        ReplayTable([replay(0.5, mean + random.normal(0, spread), words=n) for n in range(count)]) for _ in range(20)
    )
    assert sum(fit(table)[0][""]["en"].split is not None for table in tables) <= 2


def test_a_new_language_starts_from_the_others_and_then_goes_its_own_way():
    english = [replay(0.5, 0.7)] * 100
    assert choice([*english, replay(0.5, 0.5, "fr")], "fr") == "other"
    both = [*english, *[replay(0.5, 0.3, "fr")] * 12]
    assert (choice(both, "fr"), choice(both, "en")) == ("expert", "other")


def test_a_long_record_is_dropped_soon_after_a_service_goes_bad():
    random = np.random.default_rng(0)
    good, bad = ([replay(0.5, mean + random.normal(0, 0.1)) for _ in range(n)] for mean, n in ((0.7, 500), (0.3, 16)))
    assert choice([*good, *bad]) == "expert"


def test_a_first_step_is_valued_by_the_best_that_can_follow_it():
    def two_steps(words):
        second = Fork("look", {"words": words}, {"left": 1, "right": 2}, "left")
        return ReplayTree("en", Fork("", {}, {"expert": 0, "look": second}, "expert"), [0.6, words % 2, 1 - words % 2])

    assert fit(ReplayTable([two_steps(number % 2) for number in range(40)]))[1].tolist() == [1] * 40


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.integers(0, 3)), min_size=1, max_size=60))
def test_rules_earn_in_a_table_what_they_earn_one_document_at_a_time(rows):
    replays = [replay(expert, other, words=words) for expert, other, words in rows]
    rules, rewards = fit(ReplayTable(replays))
    for one, reward in zip(replays, rewards, strict=True):
        action = rules[""]["en"].leaf(one.tree.descriptors.get)[0].best(["expert", "other"], "expert")
        assert reward == one.rewards[one.tree.branches[action]]


def test_the_gate_refuses_rules_that_win_only_on_what_they_were_fitted_to():
    table = ReplayTable([replay(0.5, 0.5 + 0.3 * (-1) ** number) for number in range(20)])
    promotion = propose(table, {}, lambda table, used: ({}, np.where(used, 0.8, 0.4)))[1]
    assert (promotion.passed, promotion.candidate, promotion.live) == (False, 0.4, 0.5)


def test_the_gate_passes_rules_that_choose_as_the_live_ones_do():
    table = ReplayTable([replay(0.5, 0.5 + (0.5 if number % 2 else -0.1)) for number in range(20)])
    promotion = propose(table, fit(table)[0], fit)[1]
    assert (promotion.passed, promotion.candidate) == (True, 0.7)
