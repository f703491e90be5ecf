"""Trying new models on reviews that they were not trained on, for the promotion test and for the policy."""

from collections import defaultdict

from chainapp.chain.fixed import NOVELTY
from chainapp.chain.knowledge import Example, Knowledge
from chainapp.chain.policy.replay import Replayed
from chainapp.chain.service import Trainable
from chainapp.chain.toolbox import Toolbox
from chainapp.core.progress import Progress
from chainapp.feedback import novelty
from chainapp.feedback.replaying import replay_of, save_replay
from chainapp.feedback.scored_replay import ScoredReplay
from chainapp.feedback.service_scores import score
from chainapp.feedback.setup import current_setup
from chainapp.models import Document, Reward
from chainapp.registry.knowledge import with_model, without_lessons_of
from learning.promotion import PromotionTest, compare

ENOUGH_ALONE = 200  # examples that may replace a model which there is no fair way to compare with


class HeldOutEvaluation:
    def __init__(self, names: list[str], examples: dict[int, Example], live: Knowledge, progress: Progress) -> None:
        self.names, self.examples, self.live, self.progress = names, examples, live, progress
        self.models: dict[str, bytes] = {}
        self.scored: dict[int, ScoredReplay] = {}  # by document
        self._replays: dict[int, Replayed] = {}
        self._scores: dict[str, list[tuple[float, float, float]]] = defaultdict(list)  # candidate, live, weight
        self._setup = current_setup()

    def run(self, held_out: list[Document]) -> None:
        kept_back = {document.pk: self.examples[document.pk] for document in held_out}
        rest = [example for pk, example in self.examples.items() if pk not in kept_back]
        knowledge = live = without_lessons_of(kept_back, self.live)
        for name in self.progress(self.names, f"Training without {len(held_out):,} reviews"):
            self.models[name] = trainable(Toolbox.installed(knowledge), name).train(rest)
            candidate = with_model(knowledge, name, self.models[name])
            if name != NOVELTY:
                self._compare(name, candidate, live, list(kept_back.values()))
            knowledge = candidate if self.result(name).passed else knowledge
        toolbox = Toolbox.installed(knowledge)
        for document in self.progress(held_out, "Replaying"):
            if replayed := replay_of(document, toolbox):
                labels = kept_back[document.pk].events
                self._replays[document.pk] = replayed
                self.scored[document.pk] = ScoredReplay.of(replayed, labels, (), self._setup, knowledge.types)

    def result(self, name: str) -> PromotionTest:
        if name == NOVELTY:
            return novelty.UNTESTED
        if scores := self._scores[name]:
            new, old, weights = zip(*scores, strict=True)
            return compare(new, old, weights)
        note = "The live version had been trained on every held-out review, so the two could not be compared."
        return PromotionTest(len(self.examples) >= ENOUGH_ALONE, note=note)

    def store_replays(self) -> None:
        """Only as the models go live: no policy should learn to call one that does not."""
        for pk, replayed in self._replays.items():
            if Reward.objects.filter(pk=pk).update(lesson=self.scored[pk].to_bytes()):
                save_replay(pk, replayed)

    def _compare(self, name: str, candidate: Knowledge, live: Knowledge, examples: list[Example]) -> None:
        pair = Toolbox.installed(candidate), Toolbox.installed(live)
        for example in examples:
            # One that only the live version knows would be won by memory.
            if len({trainable(toolbox, name).has_seen(example.text) for toolbox in pair}) == 1:
                new, old = (score(toolbox, name, example, self._setup.weights) for toolbox in pair)
                self._scores[name].append((new, old, example.weight))


def trainable(toolbox: Toolbox, name: str) -> Trainable:
    service = toolbox[name]
    assert isinstance(service, Trainable)
    return service
