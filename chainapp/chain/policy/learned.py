"""A learned policy, as it is run and as it is stored."""

from chainapp.chain.episode import STOP, Episode
from chainapp.chain.policy.descriptors import DESCRIPTORS
from chainapp.chain.policy.options import ENDINGS, ending, options
from chainapp.chain.resource import Resource
from chainapp.chain.runner import Choice
from chainapp.core.serialization import Packed
from learning.replay.decision_trees import Rules

NOVEL_STATE = "novel"  # the state of each step on a document that is unlike the reviewed ones
CONDITIONS = " | "  # in a step's state, between the way there, the language and each condition that the document met


class LearnedPolicy(Packed, frozen=True):
    """A greedy policy over learned action values.

    It takes the expert's advice where it has no rule, and on a novel document, of which its values say nothing.
    """

    rules: Rules = {}
    from_expert: bool = True  # if not, it stops where it has no rule, and nothing is barred
    format: int = 1

    def __call__(self, episode: Episode) -> Choice:
        is_ending = bool(episode.steps) and episode.steps[-1].action in ENDINGS
        choice = Choice(STOP) if is_ending else self.choose(episode)
        return choice._replace(action=ending(episode)) if choice.action == STOP else choice

    def choose(self, episode: Episode) -> Choice:
        """The action with the highest value, leaving the endings aside."""
        offer = options(episode)
        if episode.resource.is_novel:
            return Choice(offer.advised, NOVEL_STATE)
        if len(offer.actions) == 1:
            return Choice(offer.actions[0])
        advised, barred = (offer.advised, offer.barred) if self.from_expert else (offer.actions[0], ())
        language = episode.resource.original_language
        if (rule := self.rules.get(offer.state, {}).get(language)) is None:
            return Choice(advised)
        leaf, conditions = rule.leaf(lambda name: _describe(name, episode.resource))
        action = leaf.best([action for action in offer.actions if action not in barred], advised)
        return Choice(action, CONDITIONS.join((offer.state, language, *conditions)))


def _describe(name: str, resource: Resource) -> float:
    """A descriptor's value, or 0 if its package has been removed since the policy was learned."""
    descriptor = DESCRIPTORS.get(name)
    return descriptor(resource) if descriptor else 0
