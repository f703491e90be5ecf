"""The three kinds of feedback in Nicart et al. (ICTAI 2016). They suit services that take seconds."""

from learning.experience import Outcome

TIME_MARGIN = 5.0  # seconds within which two treatments are as fast as each other
QUALITY_MARGIN = 0.1  # the paper says "similar quality" and gives no figure
SHORTEST_TIME = 0.001


def quality_per_second(outcome: Outcome) -> float:
    """The paper's numeric reward: σ/t if anything extracted is right, and otherwise -t, even for a true "none"."""
    if outcome.found and outcome.quality:
        return outcome.quality / max(outcome.seconds, SHORTEST_TIME)
    return -outcome.seconds


def dominance(first: Outcome, second: Outcome) -> float:
    """The paper's DOM preference φ: any extraction beats none, and after that the faster treatment wins."""
    return _extracted(first, second) or _faster(first, second)


def magnitude(first: Outcome, second: Outcome) -> float:
    """The paper's MAG preference φ: extracting counts ten times more than quality, and quality than speed."""
    better = _sign(first.quality - second.quality, QUALITY_MARGIN) if first.found and second.found else 0
    return 1000 * _extracted(first, second) or 100 * better or 10 * _faster(first, second)


def _extracted(first: Outcome, second: Outcome) -> int:
    return bool(first.found) - bool(second.found)


def _faster(first: Outcome, second: Outcome) -> int:
    return _sign(second.seconds - first.seconds, TIME_MARGIN)


def _sign(difference: float, margin: float) -> int:
    return (difference > margin) - (difference < -margin)
