"""Questions about MUC-4, first from unreviewed documents and then from reviewed events."""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from benchmarks import cli, corpora
from benchmarks.scratch import scratch_desk
from chainapp.events import Event, Participant, Place, Submission
from chainapp.events.comparison import spelling_key
from learning.network import Weights, from_bytes

if TYPE_CHECKING:
    from chainapp.ask.synthetic_questions import QAExample, Templates

FOLDS = 5  # `--split train` reports on one fold of the training documents, for tuning
MIN_F1 = 0.5  # the F1 from which an answer counts as right
WHO_WHERE_WHEN = ("perpetrator", "place", "date")
_CHOOSERS = ("voting", "highest_confidence", "selector", "oracle")


class Test(NamedTuple):
    answer_type: str  # as it was meant, whatever the parser makes of it
    example: "QAExample"


def main() -> None:
    arguments = cli.parser(__doc__).parse_args()
    with scratch_desk():
        from benchmarks.ask_wordings import UNSEEN
        from chainapp.ask.training import train_asker
        from chainapp.documents.storing import store
        from chainapp.jobs.running import run_due

        known = corpora.load(arguments.corpora, "muc4", "train")
        if arguments.split == "train":
            known, asked = [one for n, one in enumerate(known) if n % FOLDS], known[::FOLDS]
        else:
            asked = corpora.load(arguments.corpora, "muc4", arguments.split)
        tests = about([event for one in asked for event in one.events or ()], UNSEEN)

        _review(known)
        started = time.process_time()
        version = train_asker()
        assert version
        figures = {"questions": len(tests), "training_cpu_s": round(time.process_time() - started, 1)}
        dont_know = {"unheard_of": unanswered(unheard_of(asked, known), UNSEEN, name_place=False)}

        store([one.but(events=None) for one in asked], "benchmark")
        run_due()
        weights = from_bytes(bytes(version.content))
        with _reviewed_text_hidden():
            figures |= strategies(weights, tests)
        half = random.Random(0).sample(tests, len(tests) // 2)
        whole = {"among_reviewed_documents": strategies(weights, half), "ask_unreviewed": first_answers(half)}

        _review(asked)
        run_due()
        whole["ask_reviewed"] = first_answers([one for one in tests if one.answer_type in WHO_WHERE_WHEN])
        dont_know["misplaced"] = unanswered(misplaced(asked, known), UNSEEN, name_place=True)
        cli.report(figures | whole | {"dont_know": dont_know, "passed_promotion_test": version.live})


def about(events: Sequence[Event], wordings: "Templates") -> list[Test]:
    from chainapp.ask.question import parse
    from chainapp.ask.synthetic_questions import QAExample, questions_about, right_answers

    rng = random.Random(0)
    return [
        Test(answer_type, QAExample(parse(typed), right_answers(event, answer_type)))
        for event in events
        for answer_type, typed in questions_about(event, wordings, rng)
    ]


def strategies(weights: Weights, tests: Sequence[Test]) -> dict[str, float]:
    """The F1 of each way of getting one answer out of the same black box."""
    from chainapp.ask import answer_selection, reformulation
    from chainapp.ask.archive import DocumentArchive
    from chainapp.ask.reader import Reader

    agent, scores = reformulation.Agent(weights, Reader(DocumentArchive())), defaultdict(list)
    for _, example in tests:
        question = example.question
        first, rounds, options = agent.ask(question)
        reader_answers = [first, *(reader_answer for one in rounds for reader_answer in one.reader_answers)]
        rewritten = agent.reader.read(agent.top_rewrite(question), question.answer_type)
        unchanged, top = (one.candidate.answer if one else "" for one in (first, rewritten))
        answers = {"unchanged": unchanged, "top_rewrite": top} | dict.fromkeys(_CHOOSERS, "")
        if options:
            answers |= {
                "voting": max(options, key=lambda option: option.votes).answer,
                "highest_confidence": max(
                    filter(None, reader_answers), key=lambda one: one.confidence
                ).candidate.answer,
                "selector": answer_selection.ranked(agent.weights, options)[0].answer,
                "oracle": max((option.answer for option in options), key=example.reward),
            }
        for name, answer in answers.items():
            scores[name].append(example.reward(answer))
    figures = {name: _percent(values) for name, values in scores.items()}
    return figures | {"selector_gain": round(100 * (sum(scores["selector"]) / sum(scores["unchanged"]) - 1), 1)}


def first_answers(tests: Sequence[Test]) -> dict[str, float]:
    """Score the first answer to each question through `ask`, as an analyst gets it."""
    from chainapp.ask.answering import ask

    started = time.process_time()
    replies = [ask(example.question.text.raw).answers for _, example in tests]
    cpu_ms = 1000 * (time.process_time() - started) / len(tests)
    scores = [
        one.example.reward(answers[0].answer) if answers else 0 for one, answers in zip(tests, replies, strict=True)
    ]
    figures = {"questions": len(scores), "f1": _percent(scores), "right": _percent([f1 >= MIN_F1 for f1 in scores])}
    for name, answer_type in zip(("who", "where", "when"), WHO_WHERE_WHEN, strict=True):
        figures[name] = _percent(
            [f1 >= MIN_F1 for one, f1 in zip(tests, scores, strict=True) if one.answer_type == answer_type]
        )
    return figures | {"answered": _percent([bool(answers) for answers in replies]), "cpu_ms": round(cpu_ms)}


def unanswered(events: Sequence[Event], wordings: "Templates", name_place: bool) -> dict[str, float]:
    """The share of "I don't know" among questions that name something absent. Others may well have an answer."""
    from chainapp.ask.answering import ask
    from chainapp.ask.synthetic_questions import questions_about

    rng, questions = random.Random(0), []
    for event in events:
        names = [event.participants[0].name, *([event.place.name] if event.place and name_place else [])]
        worded = (typed for _, typed in questions_about(event, wordings, rng))
        questions += [typed for typed in worded if all(spelling_key(name) in spelling_key(typed) for name in names)]
    return {"questions": len(questions), "share": _percent([not ask(typed).answers for typed in questions])}


def unheard_of(asked: Sequence[Submission], known: Sequence[Submission]) -> list[Event]:
    """Real events, cut down to a victim or a target with a word that the archive does not have yet."""
    words = {word for one in known for word in spelling_key(str(one.content)).split()}
    return [
        event.but(participants=(who, *event.named("organization"), *event.named("perpetrator")))
        for event, who in _harmed(asked)
        if not words.issuperset(spelling_key(who.name).split())
    ]


def misplaced(asked: Sequence[Submission], known: Sequence[Submission]) -> list[Event]:
    """Real targets, each moved to a real town of the archive that no document names together with it."""
    texts = [f" {spelling_key(str(one.content))} " for one in (*known, *asked)]
    towns = sorted({e.place.name for one in asked for e in one.events or () if e.place and e.place.within})
    rng, moved = random.Random(0), []
    for event, who in _harmed(asked):
        town = rng.choice(towns)
        if who.role == "target" and not any(
            spelling_key(who.name) in text and spelling_key(town) in text for text in texts
        ):
            moved.append(event.but(participants=(who, *event.named("organization")), place=Place(town)))
    return moved


def _harmed(documents: Sequence[Submission]) -> Iterator[tuple[Event, Participant]]:
    for event in (event for one in documents for event in one.events or ()):
        yield from ((event, who) for who in (*event.named("victim"), *event.named("target")))


def _review(documents: Sequence[Submission]) -> None:
    """Store the labels as reviews, and learn the actors' aliases from them, without training any extractor."""
    from chainapp.feedback import aliases
    from chainapp.feedback.rewards import current_verdict
    from chainapp.models import Document
    from chainapp.operations.teaching import LabelImport

    LabelImport().add(documents, "benchmark")
    for document in Document.objects.filter(name__in=[one.id for one in documents]):
        aliases.learn_from(document, current_verdict(document))


@contextmanager
def _reviewed_text_hidden() -> Iterator[None]:
    """The training documents report some of the same events in other words."""
    from django.db import transaction

    from chainapp.models import Document

    with transaction.atomic():
        Document.objects.filter(review=Document.Review.DONE).update(text="")
        yield
        transaction.set_rollback(True)


def _percent(values: Sequence[float]) -> float:
    return round(100 * statistics.fmean(values or [0]), 1)


if __name__ == "__main__":
    main()
