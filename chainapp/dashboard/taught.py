"""What teaching has gained, for a desk whose analysts have yet to review anything."""

from collections.abc import Sequence
from typing import NamedTuple

from chainapp.dashboard.fields import field_names, mean_by_field
from chainapp.dashboard.routes import RecentReplay, follow
from chainapp.dashboard.trends import Comparison
from chainapp.models import Trace
from chainapp.registry.edit_cost import edits_by_field
from chainapp.registry.knowledge import current_knowledge
from learning.replay.decision_trees import Rules


class TaughtEstimate(NamedTuple):
    """Mean corrections on taught documents, replayed before the models had been trained on them."""

    documents: int
    by_field: dict[str, Comparison]  # under the names that are shown, for those that need any

    @property
    def total(self) -> Comparison:
        pairs = self.by_field.values()
        return Comparison(sum(pair.used for pair in pairs), sum(pair.expert for pair in pairs))


def taught_estimate(rules: Rules, replays: Sequence[RecentReplay]) -> TaughtEstimate | None:
    renamed = current_knowledge().as_extracted
    used, expert = list[dict[str, float]](), list[dict[str, float]]()
    for reward, replayed in replays:
        if reward.action == Trace.Action.TEACH and replayed.expert is not None:
            labels = renamed(reward.events)
            for edits, end in ((used, follow(rules, replayed)[0]), (expert, replayed.expert)):
                edits.append(edits_by_field(renamed(replayed.extractions[replayed.ends[end].extraction]), labels))
    if not used:
        return None
    means = mean_by_field(used), mean_by_field(expert)
    pairs = {name: Comparison(*(mean[field] for mean in means)) for field, name in field_names().items()}
    return TaughtEstimate(len(used), {name: pair for name, pair in pairs.items() if any(pair)})
