"""Storing labelled documents as reviewed, and learning from them at once."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial

import msgspec
from django.db import transaction
from django.utils import timezone

from chainapp.ask.training import train as train_answering
from chainapp.chain.episode import Episode
from chainapp.chain.fixed import first_of
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.service import Stage
from chainapp.core.progress import Progress, quietly
from chainapp.documents import hooks
from chainapp.documents.storing import store
from chainapp.errors import UserError
from chainapp.events import Event, Submission
from chainapp.events.document import PLAIN_TEXT
from chainapp.feedback import aliases, precedents
from chainapp.feedback.fields import train_fields
from chainapp.feedback.replaying import store_replay
from chainapp.feedback.rewards import current_verdict, judge
from chainapp.feedback.setup import current_setup
from chainapp.feedback.training import HELD_OUT, train
from chainapp.feedback.updating import update_policy
from chainapp.incidents.training import train_agent
from chainapp.intake.batching import batches
from chainapp.intake.rows import Unreadable
from chainapp.models import Document, EventRecord, Job, Reward, Trace, Version
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.review.tracing import same, state_of
from chainapp.review.vocabulary import fitted, make_room

_VERDICTS_AT_ONCE = 200  # since a verdict that follows a new alias has to load the desk's knowledge again


def teach(submissions: Iterable[Submission], source: str) -> None:
    label_import = LabelImport()
    for batch in batches(submissions):
        label_import.add(batch, source)
    label_import.learn()
    if label_import.refused:
        raise UserError(str(label_import.refused[0]))


class LabelImport:
    """Documents that are taught together. They count as reviewed at one moment, so no file outweighs an earlier one."""

    def __init__(self, moment: datetime | None = None) -> None:
        self.counts: Counter[str] = Counter()  # taught, known, unreviewed and unlabelled
        self.notes: dict[str, None] = {}  # what the codebook gained and what was not kept, in order
        self.refused: list[Unreadable] = []  # documents with a value that its field cannot hold
        # Labels by document and row id. A database such as the GTD gives one summary a row for each of its attacks.
        self._rows: dict[int, dict[str, bytes]] = defaultdict(dict)
        self._moment = moment or timezone.now()
        self._setup = current_setup()

    def add(self, submissions: Sequence[Submission], source: str) -> None:
        submissions = self._admitted(submissions)
        labelled = [one for one in submissions if one.events is not None and one.reviewed]
        unreviewed = [one for one in submissions if one.events is not None and not one.reviewed]
        self.counts.update(unreviewed=len(unreviewed), unlabelled=len(submissions) - len(labelled) - len(unreviewed))
        _queue_for_review([_identified(one) for one in unreviewed], source)
        resources = [_identified(one) for one in labelled]
        with transaction.atomic():
            keys = [document.pk for document, _ in store(labelled, source)]
            # Read again under the lock, since a worker may have just translated one.
            locked = Document.objects.select_for_update().order_by("pk").in_bulk(keys)
            documents = [locked[key] for key in keys]
            taught = [one for one, resource in zip(documents, resources, strict=True) if self._label(one, resource)]
            Job.objects.filter(kind="process", key__in=[str(document.pk) for document in taught], claim=None).delete()
            for document in taught:
                precedents.learn_from(document, judge(document, self._setup))
        self.counts.update(taught=len(taught), known=len(labelled) - len(taught))

    def add_changes(self, document: Document, changes: list[dict[str, object]]) -> None:
        """Count as taught the changes that the caller has just made to the events of a document that it has locked."""
        if document.events.filter(status__in=(EventRecord.Status.UNREVIEWED, EventRecord.Status.PROPOSED)).exists():
            # Teaching is a verdict on the whole document, which nobody has given.
            hooks.traces_added([Trace.objects.create(document=document, action=Trace.Action.EDIT, changes=changes)])
            return
        if document.text and not document.language:
            _mark_reviewed(document, _identified(document.submission()))
        Trace.objects.create(
            document=document, action=Trace.Action.TEACH, changes=changes, detail={"labels": []}, created=self._moment
        )
        Job.objects.filter(kind="process", key=str(document.pk), claim=None).delete()
        precedents.learn_from(document, judge(document, self._setup))
        self.include([document.pk])

    def include(self, documents: Iterable[int]) -> None:
        """Have `learn` take the names from these taught documents too, which another process may have stored."""
        for pk in documents:
            self._rows.setdefault(pk, {})

    def learn(self, progress: Progress = quietly) -> list[Version]:
        """Train the services and the policy on what was added, and on what an interrupted import left."""
        versions = train(progress)
        taught = Reward.objects.filter(action=Trace.Action.TEACH).select_related("document")
        if not any(version.live for version in versions):
            unreplayed = taught.filter(trained_on=bool(versions), document__replay=None).order_by("-judged", "-draw")
            for reward in progress(list(unreplayed[:HELD_OUT]), "Replaying"):
                store_replay(reward.document)
                judge(reward.document, self._setup)
        # Only now, or a replay would find names that its own document had taught.
        keys = list(self._rows)
        for start in range(0, len(keys), _VERDICTS_AT_ONCE):
            found = Document.objects.filter(pk__in=keys[start : start + _VERDICTS_AT_ONCE]).order_by("pk")
            for document, verdict in [(one, current_verdict(one)) for one in found]:
                aliases.learn_from(document, verdict)
        latest = filter(None, [train_fields(), update_policy()])
        return [*versions, *latest, *(train_answering() + train_agent() if versions else ())]

    def _admitted(self, submissions: Sequence[Submission]) -> list[Submission]:
        """The submissions with their labels fitted to the codebook, which first grows to hold them."""
        labels = [(event, one.content) for one in submissions for event in one.events or ()]
        texts = [content if isinstance(content, str) else "" for _, content in labels]
        self.notes |= dict.fromkeys(make_room([event for event, _ in labels], texts))
        unused = (key for one in submissions for key in one.unused_keys)
        self.notes |= dict.fromkeys(f"Not kept: “{key}”. To keep it, give it as a field of an event." for key in unused)
        codebook, admitted = current_knowledge().codebook, []
        for one in submissions:
            try:
                admitted.append(one.but(events=one.events and tuple(fitted(event, codebook) for event in one.events)))
            except UserError as error:
                self.refused.append(Unreadable(one.id, str(error)))
        return admitted

    def _label(self, document: Document, resource: Resource) -> bool:
        """Store the labels as a review. False if they were the last taught, in which case later edits stay."""
        rows = self._rows[document.pk]
        labels = [event.to_json() for event in resource.document.events or ()]
        rows[resource.document.id] = msgspec.json.encode(labels, order="sorted")
        digests = sorted({hashlib.sha256(row).hexdigest() for row in rows.values()})
        earlier = document.traces.filter(action=Trace.Action.TEACH).order_by("pk").last()
        if earlier and set(digests) <= set(earlier.detail["labels"]):
            return False
        _mark_reviewed(document, resource)
        events = [Event.from_json(data) for row in dict.fromkeys(rows.values()) for data in msgspec.json.decode(row)]
        # The caller judges it, so `hooks.traces_added` would only have workers do the same again.
        Trace.objects.create(
            document=document,
            action=Trace.Action.TEACH,
            changes=_replace_events(document, events),
            detail={"labels": digests},
            created=self._moment,
        )
        return True


def _identified(submission: Submission) -> Resource:
    toolbox = current_toolbox()
    reading = [name for name, service in toolbox.items() if service.stage <= Stage.IDENTIFY]
    return run(Episode(toolbox, Resource(submission)), partial(first_of, reading)).resource


@transaction.atomic
def _queue_for_review(resources: Sequence[Resource], source: str) -> None:
    """Store an export's unreviewed events as they were. They teach nothing."""
    submissions = [resource.document for resource in resources]
    records = []
    for (document, is_new), resource in zip(store(submissions, source), resources, strict=True):
        if is_new:
            document.status, document.review = Document.Status.PROCESSED, Document.Review.WAITING
            document.language = resource.language or ""
            document.save(update_fields=["status", "review", "language"])
            records += [EventRecord.of(event, document=document) for event in resource.document.events or ()]
    hooks.events_changed(EventRecord.objects.bulk_create(records))


def _mark_reviewed(document: Document, resource: Resource) -> None:
    submission = resource.document
    is_plain = isinstance(submission.content, str) and submission.media_type == PLAIN_TEXT
    text = str(submission.content) if is_plain else resource.text  # what the labels' spans index
    fields = [
        "language",
        "status",
        "error",
        "review",
        *(["text", "untranslated_text"] if text != document.text else []),
    ]
    document.text, document.untranslated_text, document.language = text, "", resource.language or ""
    document.status, document.review, document.error = Document.Status.PROCESSED, Document.Review.DONE, ""
    document.save(update_fields=fields)


def _coded_or_new(event: Event, spare: Sequence[EventRecord], document: Document) -> EventRecord:
    """A spreadsheet's event takes the label, so that it keeps its id and the fields that the label leaves out."""
    coded = [one for one in spare if hasattr(one, "coded_row")]
    if record := max(coded, key=lambda one: one.type == event.type, default=None):
        record.value = event.but(fields={**record.value.fields, **event.fields})
    return record or EventRecord.of(event, document=document)


def _replace_events(document: Document, events: Sequence[Event]) -> list[dict[str, object]]:
    """Set the document's events and return the changes. One that it already has keeps its row and history."""
    spare = list(document.events.order_by("pk"))
    before = {record.pk: state_of(record) for record in spare}
    records = []
    for event in events:
        record = next((one for one in spare if one.value == event), None) or _coded_or_new(event, spare, document)
        spare = [one for one in spare if one is not record]
        record.status, record.proposer = EventRecord.Status.ACCEPTED, None
        if not same(before.get(record.pk), state_of(record)):
            record.revision += 1
            record.save()
        records.append(record)
    if spare:
        EventRecord.objects.filter(pk__in=[record.pk for record in spare]).delete()
    hooks.events_changed(records)
    after = {record.pk: state_of(record) for record in records} | {record.pk: None for record in spare}
    return [{"event": pk, "before": before.get(pk), "after": state} for pk, state in after.items()]
