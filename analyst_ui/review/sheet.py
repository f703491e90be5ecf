"""One document as the review page shows it: its text, its events, and the editors of the open one."""

from dataclasses import dataclass
from functools import cached_property

from analyst_ui.review.editors import Editor, Line
from analyst_ui.review.keys import keys_of, slug
from analyst_ui.review.listing import QueueListing, as_seen
from analyst_ui.review.reading import Highlight, is_shouted, marked_up
from chainapp.events import ROLES, Codebook, Event, Field
from chainapp.events.evidence import evidence
from chainapp.models import Comment, Document, EventRecord, Extraction
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.suggestions import Suggester
from chainapp.review.history import HistoryEntry, history
from chainapp.review.readings import has_preference


@dataclass(frozen=True)
class Refusal:
    """An action that was not carried out, and what had been typed for it."""

    message: str
    field: str  # the editor to open again, if any: a field of the event, or "new"
    lines: list[Line]
    seen_revision: int | None  # of the event that was open
    is_of_list: bool = False


@dataclass(frozen=True)
class Card:
    record: EventRecord
    event: Event
    url: str
    keys: str  # that go to it from the open one


class Sheet:
    def __init__(
        self, document: Document, listing: QueueListing, codebook: Codebook, event: int | None, refusal: Refusal | None
    ) -> None:
        self.codebook = codebook
        self.document, self.refusal, self._position = document, refusal, listing.position
        self.source = SourceText(document)
        self.records = list(document.events.order_by("pk"))
        self.open_records = list(filter(listing.queue.is_open, self.records))
        asked_for = [record for record in self.records if record.pk == event]
        self.active = next(iter(asked_for or self.open_records or self.records), None)

    def url(self) -> str:
        return self._position.but(event=self.active.pk if self.active else None).url(self.document.pk)

    def text(self) -> str:
        highlights = [Highlight("", span) for card in self.cards for _, span in evidence(card.event)]
        if self.active:
            kinds = {editor.name: editor.kind for editor in self.editors}
            found = evidence(self.source.with_evidence(self.editors[0].event, self.codebook))
            highlights += [Highlight(slug(name), span, kinds[name]) for name, span in found if name in kinds]
        return marked_up(self.document.text, highlights)

    def untranslated_text(self) -> str:
        return marked_up(self.document.untranslated_text)

    def is_shouted(self) -> bool:
        return is_shouted(self.document.text)

    def web_address(self) -> str:
        return self.document.url if self.document.url.lower().startswith(("http://", "https://")) else ""

    def earlier_versions(self) -> list[Document]:
        return list(self.document.earlier_versions.only("received", "replaced_by"))

    def comments(self) -> list[Comment]:
        return list(self.document.comments.select_related("user").order_by("pk"))

    def seen(self) -> dict[str, str]:
        groups = {"active": [self.active] if self.active else [], "open": self.open_records, "every": self.records}
        return {name: as_seen(records) for name, records in groups.items()}

    @cached_property
    def cards(self) -> list[Card]:
        at, count = self.records.index(self.active) if self.active else 0, len(self.records)
        return [
            Card(
                record,
                self.codebook.updated(record.value),
                self._position.but(event=record.pk).url(self.document.pk),
                " ".join(key for key, step in (("n", 1), ("p", -1)) if index == (at + step) % count),
            )
            for index, record in enumerate(self.records)
        ]

    @cached_property
    def editors(self) -> list[Editor]:
        """The open event's type, the fields of that type, and any other that has a value or refused input."""
        suggester = Suggester.of(self.records, self.active, self.source)
        event, keys = suggester.event, keys_of(self.codebook.fields)
        shown, usual = self.codebook.fields_shown(event), self.codebook.fields_of(event.type)
        if (refused := self.refusal and self.codebook.field(self.refusal.field)) and refused not in shown:
            shown += (refused,)
        roles = tuple(field for field in shown if field.name in ROLES)

        def editor(name: str, field: Field | None) -> Editor:
            remark = "" if not field or field in usual else "not for this type" if name in keys else "retired"
            return Editor(name, event, suggester.suggest(name), field, keys.get(name, ""), remark, roles=roles)

        editors = [editor("type", None), *(editor(field.name, field) for field in shown)]
        return list(map(self._with_refusal, editors))

    def idle_keys(self) -> str:
        """The keys of the fields that are only for other types."""
        shown = {editor.key for editor in self.editors}
        return " ".join(key for key in keys_of(self.codebook.fields).values() if key not in shown)

    def new_event_editor(self) -> Editor:
        return self._with_refusal(Editor("new", Event(""), Suggester.of([], None, self.source).suggest("type")))

    @cached_property
    def history(self) -> list[HistoryEntry]:
        return history(self.active) if self.active else []

    @cached_property
    def changes_not_seen(self) -> list[HistoryEntry]:
        seen = self.refusal.seen_revision if self.refusal else None
        return [] if seen is None else [entry for entry in self.history if entry.revision > seen]

    def readings(self) -> list[Extraction]:
        """The latest run's extractions, the shown one first. They are of use only until someone gives a verdict."""
        if len(self.open_records) < len(self.records) or self.document.review == Document.Review.APPROVAL:
            return []
        latest = list(Extraction.objects.filter(run__document=self.document).order_by("-run", "pk")[:2])
        return [] if has_preference(self.document) else [one for one in latest if one.run_id == latest[0].run_id]

    def _with_refusal(self, editor: Editor) -> Editor:
        if self.refusal and self.refusal.field == editor.name:
            editor.refused, editor.error = self.refusal.lines, self.refusal.message
        return editor
