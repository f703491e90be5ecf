"""Shadow testing: a release reads documents beside the live one, and reviews have to explain what differs."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from chainapp.chain.fixed import expert
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.policy.replay import NotPermittedError, start
from chainapp.chain.resource import Resource
from chainapp.chain.runner import Policy, run
from chainapp.chain.service import Service
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Event, Submission
from chainapp.extraction.memory.precedents import PrecedentIndex
from chainapp.extraction.memory.sentences import sentence_of, sentence_words
from chainapp.extraction.trained.dataset import SAMPLES
from chainapp.intake.reading import read_sources
from chainapp.models import Document, Reward
from chainapp.nlp.tokens import analyse
from chainapp.registry.edit_cost import FALSE_EVENT, MISSED_EVENT, edits_by_field
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.policy import live_policy

ARRIVALS = 50  # of the latest reviewed documents, and as many of the others
LONGEST = 20_000  # characters that are read of each
SECONDS = 10  # of CPU for each sample
MOST_UNEXPLAINED, ALWAYS_ALLOWED = 0.25, 4  # a share of a sample, and a number of documents
EXAMPLES = 4


class _Case(NamedTuple):
    document: int | None
    submission: Submission
    labels: Sequence[Event] | None = None  # if it has been reviewed


class ShadowTest(NamedTuple):
    samples: dict[str, dict[str, Any]]  # what changed in each, as `Version.gate` holds it
    objection: str  # empty if the release passed


def shadow_test(candidate: Knowledge) -> ShadowTest:
    shadow = _Shadow(current_knowledge(), candidate)
    samples = {"arrivals": shadow.changes(_arrivals()), "fixed": shadow.changes(fixed_examples())}
    for noun, sample in zip(("recent documents", "general-news examples"), samples.values(), strict=True):
        count, total = sample["unexplained"], sample["documents"]
        if count > max(MOST_UNEXPLAINED * total, ALWAYS_ALLOWED):
            return ShadowTest(samples, f"It changed the events of {count} of {total} {noun} as no review explains.")
    return ShadowTest(samples, "")


@cache
def fixed_examples() -> list[_Case]:
    """News of every type that no shipped model was trained on."""
    readings = read_sources([SAMPLES.with_name("demo.jsonl")])
    return [_Case(None, one) for one in readings if isinstance(one, Submission)]


def _arrivals() -> list[_Case]:
    latest = Document.objects.filter(status=Document.Status.PROCESSED).exclude(text="").order_by("-pk")
    unreviewed, reviewed = latest.filter(reward=None)[:ARRIVALS], latest.filter(reward__is_example=True)[:ARRIVALS]
    rewards, renamed = Reward.objects.in_bulk([one.pk for one in reviewed]), current_knowledge().renamed
    return [
        _Case(
            one.pk,
            Submission(
                one.name, (one.untranslated_text or one.text)[:LONGEST], title=one.title, published=one.published
            ),
            renamed(rewards[one.pk].events) if one.pk in rewards else None,
        )
        for one in (*unreviewed, *reviewed)
        if one.text
    ]


class _Shadow:
    def __init__(self, live: Knowledge, candidate: Knowledge) -> None:
        self._sides = [(Toolbox.installed(one), live_policy(one)[0]) for one in (live, candidate)]
        self._precedents = PrecedentIndex.of(live.reviewed_sentences())

    def changes(self, cases: Sequence[_Case]) -> dict[str, Any]:
        pairs, fields, examples = list(self._read_twice(cases)), Counter[str](), []
        for case, before, after in pairs:
            if before.events != after.events and (edits := edits_by_field(before.events, after.events)):
                changed = sorted({"type" if field in (MISSED_EVENT, FALSE_EVENT) else field for field in edits})
                fields.update(changed)
                old, new = ([event.type for event in one.events] for one in (before, after))
                example = {"document": case.document, "before": old, "after": new, "fields": changed}
                examples.append(example | {"explained": self._is_explained(case, before, after)})
        return {
            "documents": len(pairs),
            "changed": len(examples),
            "unexplained": sum(not one["explained"] for one in examples),
            "with_event": [sum(bool(old.events) for _, old, _ in pairs), sum(bool(new.events) for *_, new in pairs)],
            "fields": dict(fields),
            "examples": sorted(examples, key=lambda one: (one["explained"], one["before"] == one["after"]))[:EXAMPLES],
        }

    def _read_twice(self, cases: Sequence[_Case]) -> Iterator[tuple[_Case, Resource, Resource]]:
        """Leaving out the documents that need a remote or paid call, and those past the budget."""
        deadline = time.process_time() + SECONDS
        for case in cases:
            before, after = (_read(case.submission, *side) for side in self._sides)
            if before and after:
                yield case, before, after
            if time.process_time() > deadline:
                return

    def _is_explained(self, case: _Case, before: Resource, after: Resource) -> bool:
        """Whether its types stay, or become those of its own review, of the expert chain or of similar reviews."""
        old, new = _types(before.events), _types(after.events)
        if new == old or (case.labels is not None and len(new ^ _types(case.labels)) <= len(old ^ _types(case.labels))):
            return True
        if (advised := _read(case.submission, self._sides[1][0], expert)) and new == _types(advised.events):
            return True
        if added := [event for event in after.events if event.type not in old]:
            return all(any(settled == one.type for _, settled in self._nearby(one, after)) for one in added)
        removed = (event for event in before.events if event.type not in new)
        return all(any(shown == one.type != settled for shown, settled in self._nearby(one, before)) for one in removed)

    def _nearby(self, event: Event, resource: Resource) -> list[tuple[str, str]]:
        text = analyse(resource.text)
        return self._precedents.nearby(sentence_words(text, sentence_of(event, text)))


def _read(submission: Submission, toolbox: Toolbox, policy: Policy) -> Resource | None:
    try:
        return run(start(toolbox, submission, _is_free), policy).resource
    except NotPermittedError:
        return None


def _is_free(service: Service, resource: Resource) -> bool:
    return not (service.remote or service.price)


def _types(events: Sequence[Event]) -> set[str]:
    return {event.type for event in events}
