import pytest

from benchmarks.curves import reached, spread


@pytest.mark.parametrize(
    ("scores", "expert", "expected"),
    [([0, 1, 0.9, 0.99], 1, 40), ([0, 0.99, 2, 1], 1, 20), ([1, 1, 1, 0], 1, None), ([-2, -1.1, -1.01, 0], -1, 30)],
)
def test_expert_level_is_reached_only_by_staying_there(scores, expert, expected):
    assert reached([10, 20, 30, 40], scores, expert) == expected


def test_a_seed_that_never_gets_there_ranks_last():
    assert spread([None, 30, 10, None, 20]) == {"median": 30, "low": 20, "high": None}
