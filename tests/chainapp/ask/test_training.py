import datetime

import pytest

from chainapp.ask import ratings, reformulation, training
from chainapp.ask.answering import ask
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.question import parse
from chainapp.ask.reader import Reader
from chainapp.ask.synthetic_questions import QAExample, f1
from chainapp.models import AnswerMark, Job, Version
from chainapp.registry.versions import freeze
from tests.archive import document
from tests.chainapp.ask.desk import PASTO, TUNJA, report

NAMES = [
    f"{first} {last}"
    for first in ("Ana", "Beto", "Ciro", "Dora", "Enzo")
    for last in ["Abad", "Bravo", "Cano", "Daza", "Eslava", "Faro"]
]


@pytest.mark.parametrize(
    ("answer", "right", "score"),
    [
        ("the Red Front", "RED FRONT", 1),
        ("Red Front men", "men", 0.5),
        ("1990-01-05", "1990-01-06", 0),
        ("Lima, Peru", "Lima", 1),
    ],
)
def test_f1(answer, right, score):
    assert f1(answer, right) == score


def test_training_prefers_what_analysts_call_right(db):
    for name in NAMES:
        document(f"Soldiers kidnapped {name}, according to the Peasant League.")
    examples = [QAExample(parse(f"Who kidnapped {name}?"), ("Peasant League",), ("Soldiers",)) for name in NAMES]
    agent = reformulation.Agent(reformulation.untrained(), Reader(DocumentArchive()))
    unseen = examples.pop().question
    assert agent.answer(unseen)[0].answer == "Soldiers"
    agent.train(examples * 3)
    assert agent.answer(unseen)[0].answer == "Peasant League"
    assert agent.reader.read(agent.top_rewrite(unseen), unseen.answer_type)


def test_reviewed_events_give_versions_that_took_the_promotion_test(db):
    assert training.train() == []
    for number, name in enumerate(NAMES):
        group, place = (("Red Dawn", PASTO), ("Iron Front", TUNJA))[number % 2]
        day = str(datetime.date(1990, 1, 1) + datetime.timedelta(days=number))
        report(
            f"The {group} kidnapped {name} in {place.name}.", "kidnapping", day, place, organization=group, victim=name
        )
    asker, walker = training.train()
    assert (asker.name, asker.live) == ("asker", True)
    assert asker.gate["candidate"] >= asker.gate["live"] > 0.5
    assert (walker.name, walker.gate["reviews"]) == ("walker", 6)
    assert walker.gate["candidate"] > walker.gate["live"]  # here the place tells the group
    document("Gunmen kidnapped Zoe Quiroga in Cali.")
    assert ask("Who kidnapped Zoe Quiroga?").answers[0].answer == "Gunmen"
    freeze("asker")
    freeze("walker")
    assert training.train() == []
    assert Version.objects.count() == 2


def test_a_click_reorders_the_answers_at_once_and_asks_for_training(records, analyst):
    question, source = "Who bombed Tunja?", records["pipeline"].document
    best = ask(question).answers[0].answer
    ratings.rate(analyst.user, question, best, source, is_right=True)
    ratings.rate(analyst.user, question.lower(), best, source, is_right=False)
    assert [(one.answer == best, one.marked_wrong) for one in ask(question).answers] == [(False, False), (True, True)]
    assert Job.objects.filter(kind="train_ask").exists()
    assert [version.name for version in training.train()] == ["asker"]
    source.delete()
    assert not AnswerMark.objects.exists()
