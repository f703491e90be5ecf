"""A document with the annotations that services have added so far."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from chainapp.events import Event, Span, Submission
from chainapp.events.document import publication_day

NOVEL = 0.5  # the least novelty of a document that is unlike the reviewed ones


@dataclass(frozen=True)
class Annotation:
    key: str
    value: Any
    service: str
    version: str


@dataclass(frozen=True)
class Resource:
    """An immutable document with its annotations. A later annotation hides an earlier one with the same key."""

    document: Submission
    annotations: tuple[Annotation, ...] = ()

    def annotated(self, values: Mapping[str, Any], service: str, version: str) -> Self:
        added = (Annotation(key, value, service, version) for key, value in values.items())
        return type(self)(self.document, (*self.annotations, *added))

    def latest(self, key: str) -> Annotation | None:
        return next((annotation for annotation in reversed(self.annotations) if annotation.key == key), None)

    def get(self, key: str, default: Any = None) -> Any:
        return annotation.value if (annotation := self.latest(key)) else default

    def every(self, key: str) -> list[Annotation]:
        return [annotation for annotation in self.annotations if annotation.key == key]

    def __contains__(self, key: str) -> bool:
        return self.latest(key) is not None

    @property
    def text(self) -> str:
        """The text that spans index: the translation, once there is one."""
        return self.get("text", "")

    @property
    def title(self) -> str:
        return self.get("title") or self.document.title

    @property
    def published(self) -> str:
        return self.document.published or self.get("published", "")

    @property
    def published_on(self) -> datetime.date | None:
        return publication_day(self.published)

    @property
    def language(self) -> str | None:
        """The ISO 639-1 code of `text`."""
        return self.get("language")

    @property
    def original_language(self) -> str:
        """The language that it was written in, or "" until that is known."""
        return next((annotation.value or "" for annotation in self.every("language")), "")

    @property
    def untranslated_text(self) -> str:
        """The text as it was written, if `text` is a translation."""
        texts = self.every("text")
        return texts[0].value if len(texts) > 1 else ""

    @property
    def relevance(self) -> float | None:
        """The estimated probability that the document reports an event."""
        return self.get("relevance")

    @property
    def is_novel(self) -> bool:
        """Whether it is unlike every document that the desk has learned from."""
        return self.get("novelty", 0) >= NOVEL

    @property
    def passages(self) -> tuple[Span, ...]:
        """What a costly extractor needs to read: all of the text, unless a filter has narrowed it."""
        return self.get("passages", (Span.of(self.text, 0, len(self.text)),))

    @property
    def events(self) -> tuple[Event, ...]:
        return self.get("events", ())
