"""A simulated analyst, who knows a document's labels and acts through the same functions as the pages."""

from collections.abc import Callable, Sequence

from django.db import transaction

from chainapp import review
from chainapp.chain.episode import Episode
from chainapp.documents.processing import extraction_of, store_runs
from chainapp.documents.storing import store
from chainapp.events import Event
from chainapp.events.pairing import best_pairing
from chainapp.events.similarity import similarity
from chainapp.feedback.rewards import current_verdict
from chainapp.models import Document, EventType, User
from chainapp.registry.edit_cost import edit_cost
from chainapp.registry.preferences import Preferences
from chainapp.registry.verdict import Verdict


class Analyst:
    """A simulated analyst, who reviews by the labels.

    Each review is rolled back once its verdict has been read, so that a document can be reviewed many times.
    """

    def __init__(self) -> None:
        self._user = User.objects.get_or_create(username="simulated")[0]

    def correct(self, shown: Episode, labels: Sequence[Event]) -> Verdict | None:
        """Edit and accept the events that are nearly right, reject the others, and add what is missing."""

        def act(document: Document) -> None:
            user, said = self._user, shown.resource.events
            if not labels:
                review.nothing_here(user, document, _seen(document))
                return
            partners = {pair.left: pair.right for pair in best_pairing(said, labels, similarity)}
            for label in labels:
                EventType.objects.get_or_create(name=label.type)
            for index, seen in enumerate(_seen(document)):
                if index not in partners:
                    review.reject(user, document, seen)
                    continue
                label = labels[partners[index]]
                left_alone = {field: getattr(said[index], field) for field in label.unlabelled}
                review.edit(user, document, seen, label.but(**left_alone))
                review.accept(user, document, _seen(document)[index])
            for index in set(range(len(labels))) - set(partners.values()):
                review.add(user, document, labels[index])

        return self._review(shown, act)

    def pick(self, shown: Episode, other: Episode, labels: Sequence[Event]) -> Verdict | None:
        """Click on the better of two readings and do nothing else. If neither is better, do not even click."""
        first, second = (Preferences().quality(edit_cost(one.resource.events, labels)) for one in (shown, other))

        def act(document: Document) -> None:
            run = document.runs.get()
            readings = run.extractions.get(), extraction_of(other, run, shown=False)
            readings[1].save()
            review.prefer(self._user, document, readings[second > first])

        return self._review(shown, act) if first != second else None

    @transaction.atomic
    def _review(self, shown: Episode, act: Callable[[Document], None]) -> Verdict | None:
        [(document, _)] = store([shown.resource.document], "benchmark")
        store_runs({document.pk: shown}, 0)
        document.refresh_from_db()
        act(document)
        verdict = current_verdict(document)
        transaction.set_rollback(True)
        return verdict


def _seen(document: Document) -> list[review.Seen]:
    return [review.Seen(*row) for row in document.events.order_by("pk").values_list("pk", "revision")]
