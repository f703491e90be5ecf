"""Training the asker and the walker on what analysts have reviewed and marked."""

import random
from collections import defaultdict
from collections.abc import Sequence

from chainapp.ask import event_graph, reformulation
from chainapp.ask.answering import understood
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.event_graph import EventGraph, unclaimed
from chainapp.ask.reader import Reader
from chainapp.ask.suggesting import canonical_names, claimed
from chainapp.ask.synthetic_questions import WORDINGS, Exercise, questions_about, right_answers
from chainapp.ask.weights import ASKER, WALKER, live_weights
from chainapp.models import AnswerMark, EventRecord, Version
from chainapp.registry.versions import frozen_names, offer
from chainapp.search.filters import EventFilter
from learning.network import Weights, to_bytes
from learning.promotion import compare

RECENT = 2000  # events that are learned from
FEWEST = 20  # events
MOST_QUESTIONS = 240
MOST_TRIED = 60  # in the gate
HOLD_OUT_ONE_IN = 5  # documents. It is always the same ones, so that no version has learned from them


def train(keys: Sequence[str] = ()) -> list[Version]:
    """Offer a new version of each agent that is not frozen and has enough to learn from."""
    frozen = frozen_names()
    trainers = {ASKER: train_asker, WALKER: train_walker}
    return [version for name, trainer in trainers.items() if name not in frozen and (version := trainer())]


def train_asker() -> Version | None:
    archive, chance = DocumentArchive(), random.Random(0)
    records = list(EventFilter(status=EventRecord.Status.ACCEPTED).reports().order_by("-pk")[:RECENT])
    marked = _marked(archive)
    if len(records) < FEWEST and not marked:
        return None
    learned, held_out = _split(records)
    # In step with the events, so that training stays a small part of what teaching them costs.
    exercises = _exercises(learned, min(len(learned) // 4, MOST_QUESTIONS), archive, chance) + marked
    chance.shuffle(exercises)
    reader = Reader(archive)
    candidate, live = (
        reformulation.Agent(reformulation.untrained(), reader),
        reformulation.Agent(live_weights(ASKER, reformulation.untrained), reader),
    )
    candidate.train(exercises)
    tests = _exercises(held_out, min(len(held_out) // 3 + 1, MOST_TRIED), archive, chance)
    new, old = ([_reward(agent, test) for test in tests] for agent in (candidate, live))
    return offer(ASKER, to_bytes(candidate.weights), compare(new, old, [1] * len(tests)))


def train_walker() -> Version | None:
    records = list(claimed(EventFilter(status=EventRecord.Status.ACCEPTED)).order_by("-pk")[:RECENT])
    learned, held_out = _split(records)
    if len(learned) < FEWEST:
        return None
    canonical, events, tests = canonical_names(records), [one.counted_value for one in learned], held_out[:MOST_TRIED]
    candidate = event_graph.trained(events, canonical)
    graph = EventGraph([*(unclaimed(test.counted_value) for test in tests), *events], canonical)

    def shares(weights: Weights) -> list[float]:
        groups = [{canonical(one.name) for one in test.counted_value.named("organization")} for test in tests]
        return [
            sum(g.share for g in graph.guesses(weights, i) if canonical(g.group) in right)
            for i, right in enumerate(groups)
        ]

    trial = compare(shares(candidate), shares(live_weights(WALKER, event_graph.untrained)), [1] * len(tests))
    return offer(WALKER, to_bytes(candidate), trial)


def _split(records: list[EventRecord]) -> tuple[list[EventRecord], list[EventRecord]]:
    held_out = [record for record in records if record.document_id % HOLD_OUT_ONE_IN == 0]
    return [record for record in records if record.document_id % HOLD_OUT_ONE_IN], held_out


def _exercises(
    records: list[EventRecord], count: int, archive: DocumentArchive, chance: random.Random
) -> list[Exercise]:
    events = [record.value for record in records]
    asked = [(typed, right_answers(e, wants)) for e in events for wants, typed in questions_about(e, WORDINGS, chance)]
    return [
        Exercise(understood(typed, archive), right) for typed, right in chance.sample(asked, min(count, len(asked)))
    ]


def _marked(archive: DocumentArchive) -> list[Exercise]:
    by_question = defaultdict(list)
    for one in AnswerMark.objects.order_by("-pk")[:MOST_QUESTIONS]:
        by_question[one.question_key].append(one)
    exercises = [
        Exercise(
            understood(marks[0].question, archive),
            right=tuple(one.answer for one in marks if one.is_right),
            wrong=tuple(one.answer for one in marks if not one.is_right),
        )
        for marks in by_question.values()
    ]
    return [one for one in exercises if one.question.terms and one.question.wants not in ("count", "other")]


def _reward(agent: reformulation.Agent, exercise: Exercise) -> float:
    options = agent.answer(exercise.question, reformulation.TRAINING_ROUNDS)
    return exercise.reward(options[0].answer) if options else 0.0
