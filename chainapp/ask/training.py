"""Training the asker and the walker on what analysts have reviewed and rated."""

import random
from collections import defaultdict
from collections.abc import Sequence

from chainapp.ask import event_graph, reformulation
from chainapp.ask.answering import parse_for_desk
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.link_prediction import canonical_names, claimed
from chainapp.ask.reader import Reader
from chainapp.ask.synthetic_questions import TEMPLATES, QAExample, questions_about, right_answers
from chainapp.ask.weights import ASKER, WALKER, live_weights
from chainapp.models import AnswerMark, EventRecord, Version
from chainapp.registry.versions import frozen_names, offer
from chainapp.search.filters import EventFilter
from learning.network import to_bytes
from learning.promotion import compare

RECENT = 2000  # events that are learned from
MIN_EVENTS = 20  # events
MAX_QUESTIONS = 240
MAX_HELD_OUT = 60  # in the promotion test
HOLD_OUT_ONE_IN = 5  # documents. It is always the same ones, so that no version has learned from them


def train(keys: Sequence[str] = ()) -> list[Version]:
    """Offer a new version of each agent that is not frozen and has enough to learn from."""
    frozen = frozen_names()
    trainers = {ASKER: train_asker, WALKER: train_walker}
    return [version for name, trainer in trainers.items() if name not in frozen and (version := trainer())]


def train_asker() -> Version | None:
    archive, rng = DocumentArchive(), random.Random(0)
    records = list(EventFilter(status=EventRecord.Status.ACCEPTED).reports().order_by("-pk")[:RECENT])
    rated = _rated_examples(archive)
    if len(records) < MIN_EVENTS and not rated:
        return None
    train_records, held_out = _split(records)
    # In step with the events, so that training stays a small part of what teaching them costs.
    examples = _examples(train_records, min(len(train_records) // 4, MAX_QUESTIONS), archive, rng) + rated
    rng.shuffle(examples)
    reader = Reader(archive)
    candidate, live = (
        reformulation.Agent(reformulation.untrained(), reader),
        reformulation.Agent(live_weights(ASKER, reformulation.untrained), reader),
    )
    candidate.train(examples)
    tests = _examples(held_out, min(len(held_out) // 3 + 1, MAX_HELD_OUT), archive, rng)
    new, old = ([_reward(agent, test) for test in tests] for agent in (candidate, live))
    return offer(ASKER, to_bytes(candidate.weights), compare(new, old, [1] * len(tests)))


def train_walker() -> Version | None:
    records = list(claimed(EventFilter(status=EventRecord.Status.ACCEPTED)).order_by("-pk")[:RECENT])
    train_records, held_out = _split(records)
    if len(train_records) < MIN_EVENTS:
        return None
    canonical, events, tests = (
        canonical_names(records),
        [one.counted_value for one in train_records],
        held_out[:MAX_HELD_OUT],
    )
    candidate = event_graph.trained(events, canonical)
    new, old = (
        event_graph.reciprocal_ranks(weights, [test.counted_value for test in tests], events, canonical)
        for weights in (candidate, live_weights(WALKER, event_graph.untrained))
    )
    promotion_test = compare(new, old, [1] * len(tests))
    return offer(WALKER, to_bytes(candidate), promotion_test)


def _split(records: list[EventRecord]) -> tuple[list[EventRecord], list[EventRecord]]:
    held_out = [record for record in records if record.document_id % HOLD_OUT_ONE_IN == 0]
    return [record for record in records if record.document_id % HOLD_OUT_ONE_IN], held_out


def _examples(records: list[EventRecord], count: int, archive: DocumentArchive, rng: random.Random) -> list[QAExample]:
    events = [record.value for record in records]
    asked = [
        (typed, right_answers(e, answer_type))
        for e in events
        for answer_type, typed in questions_about(e, TEMPLATES, rng)
    ]
    return [
        QAExample(parse_for_desk(typed, archive), right) for typed, right in rng.sample(asked, min(count, len(asked)))
    ]


def _rated_examples(archive: DocumentArchive) -> list[QAExample]:
    by_question = defaultdict(list)
    for one in AnswerMark.objects.order_by("-pk")[:MAX_QUESTIONS]:
        by_question[one.question_key].append(one)
    examples = [
        QAExample(
            parse_for_desk(ratings[0].question, archive),
            right=tuple(one.answer for one in ratings if one.is_right),
            wrong=tuple(one.answer for one in ratings if not one.is_right),
        )
        for ratings in by_question.values()
    ]
    return [one for one in examples if one.question.terms and one.question.answer_type not in ("count", "other")]


def _reward(agent: reformulation.Agent, example: QAExample) -> float:
    options = agent.answer(example.question, reformulation.TRAINING_ROUNDS)
    return example.reward(options[0].answer) if options else 0.0
