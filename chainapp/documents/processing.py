"""Running stored documents through the live policy, and storing what it finds."""

from collections.abc import Callable, Sequence

import msgspec
from django.db import transaction

from chainapp.chain.episode import Episode
from chainapp.chain.resource import Resource
from chainapp.chain.runner import Choice, Policy, run
from chainapp.chain.service import Stage
from chainapp.db.bulk import update_rows
from chainapp.documents.hooks import events_changed
from chainapp.errors import UserError
from chainapp.intake import media
from chainapp.jobs.queue import enqueue
from chainapp.models import Document, EventRecord, Extraction, Run, Trace
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.policy import live_policy
from chainapp.registry.verdict import PASSIVE

# Without these reviews a missed event would never be noticed, and stopping early would never be punished.
SAMPLE_ONE_EMPTY_DOCUMENT_IN = 20
NOVEL_DOUBT = 2  # added to a doubt of 0 to 1, so that a novel document comes before all the others
SLOW_MEDIA_TYPES = (media.PDF, media.MAIL, media.OUTLOOK)  # they may need OCR
SLOW_LENGTH = 100_000  # characters


class _TooSlowError(Exception):
    """This document would hold up the quick ones behind it."""


def process_quick(keys: Sequence[str]) -> None:
    """Process these documents, but pass to the slow queue those that are long or need OCR or a remote service."""
    process(keys, _without_waiting)


def process(keys: Sequence[str], restrict: Callable[[Policy], Policy] = lambda policy: policy) -> None:
    toolbox = current_toolbox()
    policy, version = live_policy(current_knowledge())
    finished = {}
    for document in Document.objects.filter(pk__in=keys, status=Document.Status.QUEUED).order_by("pk"):
        try:
            finished[document.pk] = checked(run(Episode(toolbox, Resource(document.submission())), restrict(policy)))
        except _TooSlowError:
            enqueue("process_slow", [document.pk])
        except UserError as error:
            fail(str(document.pk), str(error))
    store_runs(finished, version)


def fail(key: str, cause: str) -> None:
    Document.objects.filter(pk=key, status=Document.Status.QUEUED).update(status=Document.Status.FAILED, error=cause)


@transaction.atomic
def process_again(keys: Sequence[int]) -> None:
    Document.objects.filter(pk__in=keys).update(status=Document.Status.QUEUED, error="")
    enqueue("process", keys)


def _without_waiting(policy: Policy) -> Policy:
    def choose(episode: Episode) -> Choice:
        choice = policy(episode)
        service, resource = episode.toolbox.get(choice.action), episode.resource
        is_slow = resource.document.media_type.startswith(SLOW_MEDIA_TYPES) or len(resource.text) > SLOW_LENGTH
        if is_slow or (service and service.remote):
            raise _TooSlowError
        return choice

    return choose


def checked(episode: Episode) -> Episode:
    """Return the episode, or raise UserError if its chain failed before anything was extracted."""
    if "events" in episode.resource:
        return episode
    if errors := [f"{step.action}: {step.error}" for step in episode.steps if step.error]:
        raise UserError("; ".join(errors))
    if not episode.stopped:
        raise UserError("Its chain ran out of time or steps before anything was extracted.")
    return episode


def unread_language(resource: Resource) -> str:
    """Why nothing has looked for the document's events, if nothing has. That is not "no events"."""
    if "events" in resource or "relevance" in resource:
        return ""
    return f"No extractor reads its language ({resource.language}). Set up translation, or teach documents in it."


@transaction.atomic
def store_runs(episodes: dict[int, Episode], policy_version: int) -> None:
    """Store each document's run, unless another worker got there first."""
    queued = Document.objects.select_for_update().filter(pk__in=episodes, status=Document.Status.QUEUED).order_by("pk")
    documents = list(queued)
    runs = Run.objects.bulk_create(_run_of(document, episodes[document.pk], policy_version) for document in documents)
    extractions = Extraction.objects.bulk_create(extraction_of(episodes[row.document_id], row) for row in runs)

    # Once an analyst has touched a document, its events and the text that their spans index are theirs.
    reviews = Trace.objects.filter(document__in=episodes).exclude(action__in=PASSIVE)
    touched = set(reviews.values_list("document", flat=True))
    EventRecord.objects.filter(document__in=[d for d in documents if d.pk not in touched]).delete()
    records, changed = [], {}
    for document, shown in zip(documents, extractions, strict=True):
        resource = episodes[document.pk].resource
        changes: dict[str, object] = {"status": Document.Status.PROCESSED}
        if document.pk not in touched:
            changes |= _findings(document, resource)
            if document.replaced_by_id:  # its newer version reports the same events
                changes["review"] = Document.Review.NOT_NEEDED
            else:
                records += [EventRecord.of(event, document=document, extraction=shown) for event in resource.events]
        changed[document.pk] = changes
    update_rows(Document, changed)
    events_changed(EventRecord.objects.bulk_create(records))


def _run_of(document: Document, episode: Episode, policy_version: int) -> Run:
    return Run(
        document=document,
        policy_version=policy_version,
        chain=" ".join(episode.chain),
        step_data=msgspec.to_builtins(episode.steps),
        cpu_ms=episode.cpu_ms,
        price=sum(step.price for step in episode.steps),
        stopped=episode.stopped,
    )


def extraction_of(episode: Episode, row: Run, shown: bool = True) -> Extraction:
    services = [annotation.service for annotation in episode.resource.every("events")]
    extractors = [name for name in services if episode.toolbox[name].stage < Stage.ENRICH]
    return Extraction(
        run=row,
        service=extractors[-1] if extractors else "",
        chain=" ".join(episode.chain),
        shown=shown,
        event_data=[event.to_json() for event in episode.resource.events],
    )


def _findings(document: Document, resource: Resource) -> dict[str, object]:
    sampled = int(document.fingerprint, 16) % SAMPLE_ONE_EMPTY_DOCUMENT_IN == 0
    probabilities = [event.confidence or 0.5 for event in resource.events] or [resource.relevance or 0]
    unread = " ".join(filter(None, [resource.get("unread"), unread_language(resource)]))
    found: dict[str, object] = {
        "title": resource.title,
        "published": resource.published,
        "language": resource.original_language,
        "review": Document.Review.WAITING if resource.events or unread or sampled else Document.Review.NOT_NEEDED,
        "unread": unread,
        "doubt": max(1 - abs(2 * probability - 1) for probability in probabilities) + NOVEL_DOUBT * resource.is_novel,
    }
    if resource.text != document.text:  # writing it again would index it again
        found |= {"text": resource.text, "untranslated_text": resource.untranslated_text}
    return found
