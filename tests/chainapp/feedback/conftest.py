import pytest

from chainapp import review
from chainapp.chain.episode import Episode
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.documents.storing import store
from chainapp.jobs.running import run_due
from chainapp.models import User
from chainapp.registry.knowledge import current_knowledge, current_toolbox, knowledge_changed
from chainapp.registry.policy import live_policy
from tests import toys


class ToyDesk:
    def __init__(self):
        self.ann, self.bob = (User.objects.create_user(name) for name in ("ann", "bob"))

    def receive(self, submission):
        [(document, _)] = store([submission.but(events=None)], "test")
        run_due("process")
        document.refresh_from_db()
        return document

    def seen(self, document):
        return [review.Seen(record.pk, record.revision) for record in document.events.order_by("pk")]

    def correct(self, submission):
        """Receive it, and make its first event the labelled one."""
        document = self.receive(submission)
        review.edit(self.ann, document, self.seen(document)[0], submission.events[0])
        review.accept(self.ann, document, self.seen(document)[0])
        return document

    def extract(self, submission):
        return run(Episode(current_toolbox(), Resource(submission)), live_policy(current_knowledge())[0])


@pytest.fixture
def desk(db, monkeypatch):
    monkeypatch.setattr("chainapp.chain.toolbox.service_classes", lambda: (*toys.FIXED, toys.Pupil))
    monkeypatch.setattr("chainapp.feedback.shadow.fixed_examples", list)  # toys cannot read them
    knowledge_changed()
    return ToyDesk()
