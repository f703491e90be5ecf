"""A simulated analyst, who knows a document's labels and acts through the same functions as the pages."""

from collections.abc import Callable, Sequence

from django.db import transaction

from chainapp import review
from chainapp.chain.episode import Episode
from chainapp.documents.processing import extraction_of, store_runs
from chainapp.documents.storing import store
from chainapp.events import Event
from chainapp.events.comparison import date_credit, place_credit, same_value, toll_credit, type_is_right
from chainapp.events.pairing import best_pairing
from chainapp.events.similarity import similarity
from chainapp.feedback.rewards import current_verdict
from chainapp.models import Document, EventType, User
from chainapp.registry.edit_cost import edit_cost, edits_by_field
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.preferences import Preferences
from chainapp.registry.verdict import Verdict
from chainapp.review import event_types

_TOLLS = ("killed", "wounded")


class Analyst:
    """A simulated analyst, who reviews by the labels.

    `correct` and `pick` are rolled back once the verdict is read, so that a document can be reviewed many times.
    """

    def __init__(self) -> None:
        self._user = User.objects.get_or_create(username="simulated")[0]

    def review(self, document: Document, labels: Sequence[Event]) -> None:
        """Review a stored document for good, changing only the values that the labels do not accept."""
        for name in sorted({label.type for label in labels} - set(current_knowledge().types.parents)):
            event_types.add(name)
        self._edit(document, labels, _corrected)

    def correct(self, shown: Episode, labels: Sequence[Event]) -> Verdict | None:
        """Give the document its labels, with the other answers that they accept."""
        return self._review(shown, lambda document: self._edit(document, labels, _as_labelled))

    def pick(self, shown: Episode, other: Episode, labels: Sequence[Event]) -> Verdict | None:
        """Click on the better of two readings and do nothing else. If neither is better, do not even click."""
        first, second = (Preferences().quality(edit_cost(one.resource.events, labels)) for one in (shown, other))

        def act(document: Document) -> None:
            run = document.runs.get()
            readings = run.extractions.get(), extraction_of(other, run, shown=False)
            readings[1].save()
            review.prefer(self._user, document, readings[second > first])

        return self._review(shown, act) if first != second else None

    def _edit(self, document: Document, labels: Sequence[Event], revised: Callable[[Event, Event], Event]) -> None:
        """Edit and accept the events that are nearly right, reject the others, and add what is missing."""
        user, said = self._user, [record.value for record in document.events.order_by("pk")]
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
            review.edit(user, document, seen, revised(said[index], labels[partners[index]]))
            review.accept(user, document, _seen(document)[index])
        for index in sorted(set(range(len(labels))) - set(partners.values())):
            review.add(user, document, labels[index])

    @transaction.atomic
    def _review(self, shown: Episode, act: Callable[[Document], None]) -> Verdict | None:
        [(document, _)] = store([shown.resource.document], "benchmark")
        store_runs({document.pk: shown}, 0)
        document.refresh_from_db()
        act(document)
        verdict = current_verdict(document)
        transaction.set_rollback(True)
        return verdict


def _as_labelled(said: Event, label: Event) -> Event:
    return label.but(**{field: getattr(said, field) for field in label.unlabelled})


def _corrected(said: Event, label: Event) -> Event:
    """The event with its wrong values replaced. The right ones keep their evidence, as they do on the pages."""
    is_right = {
        "type": type_is_right(said, label),
        "date": date_credit(said.date, label) == 1,
        "place": place_credit(said.place, label) == 1,
        "participants": "participants" not in edits_by_field([label.but(participants=said.participants)], [label]),
        **{toll: toll_credit(toll, getattr(said, toll), label) == 1 for toll in _TOLLS},
    }
    wrong = [field for field, right in is_right.items() if not right and field not in label.unlabelled]
    wrong += [f"{toll}_span" for toll in _TOLLS if toll in wrong]
    for name, value in label.fields.items():
        if not any(same_value(said.fields.get(name), right) for right in (value, *label.also.fields.get(name, ()))):
            said = said.with_field(name, value)
    return said.but(unlabelled=label.unlabelled, **{field: getattr(label, field) for field in wrong})


def _seen(document: Document) -> list[review.Seen]:
    return [review.Seen(*row) for row in document.events.order_by("pk").values_list("pk", "revision")]
