"""`teach` draws nothing at random, so a seed varies what the policy is fitted to: a bootstrap sample of the reviews."""

import random

from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.feedback.setup import current_setup
from chainapp.feedback.updating import latest_replays
from learning.replay.induction import fit
from learning.replay.table import ReplayTable


def resampled_policies(seeds: int) -> list[LearnedPolicy]:
    setup = current_setup()
    replays = [scored.to_tree(setup, weight) for scored, weight in latest_replays()]
    samples = (random.Random(seed).choices(replays, k=len(replays)) for seed in range(seeds))
    return [LearnedPolicy(fit(ReplayTable(sample))[0]) for sample in samples]
