"""With the real services: reviews of one kind of document leave the others as they were, and corrections stick."""

import random

import pytest

from benchmarks.analyst import Analyst
from chainapp import review
from chainapp.chain.episode import Episode
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.documents.storing import store
from chainapp.events import Event, Submission
from chainapp.feedback.shadow import fixed_examples
from chainapp.jobs.running import run_due
from chainapp.models import Document, EventType, Precedent, Trace, User
from chainapp.operations.deleting import delete_document
from chainapp.operations.teaching import teach
from chainapp.registry.knowledge import current_knowledge, current_toolbox, knowledge_changed
from chainapp.registry.policy import live_policy
from chainapp.review import event_types
from chainapp.review.queue import Queue
from tests.chainapp.feedback.corrections import KINDS


@pytest.fixture(autouse=True)
def default_install(db, monkeypatch, tmp_path):
    monkeypatch.setenv("CHAINAPP_NEURAL_MODEL", str(tmp_path))
    knowledge_changed()


def read(submission):
    return run(Episode(current_toolbox(), Resource(submission)), live_policy(current_knowledge())[0]).resource


def types_in(texts):
    return [[event.type for event in read(Submission("later", text)).events] for text in texts]


def other_news():
    return [read(case.submission).events for case in fixed_examples()]


def recall(number):
    rng = random.Random(number)
    maker, goods = rng.choice(["Quillon", "Marlowe", "Tessary", "Ondry"]), rng.choice(["lamps", "kettles", "prams"])
    fault = rng.choice(["a loose wire", "a weak hinge", "a faulty switch", "a cracked lid"])
    text = f"{maker} is recalling {100 + number} {goods} because of {fault}. Buyers can return them for a refund."
    return Submission(f"recall-{number}", text, events=(Event("product recall"),))


def receive(texts):
    documents = [document for document, _ in store([Submission(text[:20], text) for text in texts], "test")]
    run_due("process")
    return [Document.objects.get(pk=document.pk) for document in documents]


def correct(kind):
    documents = receive(kind.first)
    for document in documents:
        Analyst().review(document, [Event(name, unlabelled=frozenset({"date", "place"})) for name in kind.types])
    run_due("judge")
    return documents


def test_teaching_one_subject_leaves_other_news_as_it_was():
    before = other_news()
    teach(map(recall, range(12)), "test")
    assert other_news() == before
    later = read(recall(50).but(events=None))
    assert [(event.type, later.is_novel) for event in later.events] == [("product recall", False)]


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_five_corrections_put_later_reports_of_their_kind_right_before_any_training(kind):
    before = other_news()
    assert types_in(kind.later).count(kind.types) <= 1
    correct(kind)
    assert types_in(kind.later).count(kind.types) >= 5
    assert sum(old != new for old, new in zip(before, other_news(), strict=True)) <= 3


def test_a_precedent_follows_a_renamed_type_and_ends_with_its_review():
    kind = KINDS["retyped"]
    documents = correct(kind)
    event_types.rename(EventType.objects.get(name="piracy"), "maritime attack")
    assert types_in(kind.later[:1]) == [["maritime attack"]]
    delete_document(documents[0].pk)
    analyst = User.objects.get()
    for _ in range(Trace.objects.count()):
        review.undo_latest(analyst)
    run_due("judge")
    assert not Precedent.objects.exists()
    assert types_in(kind.later[:1]) == [["attack"]]


def test_documents_unlike_the_reviewed_ones_teach_most_whenever_they_arrived():
    kind, flood = KINDS["retyped"], "Floods killed {} people and destroyed hundreds of homes in Kassala on Monday."
    early = receive([flood.format(30), *kind.later[:2]])
    correct(kind)
    run_due("learn", "rank")
    late = receive([flood.format(45) + " The rains go on.", kind.later[2]])
    queue = Queue(User.objects.get(), order="teach").page(None).documents
    assert {document.pk for document in queue[:2]} == {early[0].pk, late[0].pk}
