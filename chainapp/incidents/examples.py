"""The agent's training data: values that analysts settled, and the archive as it was before they touched it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from chainapp.core.crashes import left_out_on_crash
from chainapp.events import Event
from chainapp.events.document import publication_day
from chainapp.extraction.rules.extraction import RuleExtractor
from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.dossiers import dossiers_of, records_of
from chainapp.incidents.fields import contested, value_of
from chainapp.incidents.report_text import OPENING, ReportText, report_texts
from chainapp.models import Decision, Document, Extraction, Reward
from chainapp.nlp.language import identify
from chainapp.nlp.word_lists import LANGUAGES
from chainapp.registry.knowledge import current_knowledge

MAX_EXAMPLES = 150  # of each kind, the latest


class SettledExample(NamedTuple):
    document: int
    label: Event
    fields: tuple[str, ...]  # that the label speaks for


def examples() -> list[SettledExample]:
    return [example for example in (*_reviewed(), *_chosen()) if example.fields]


def _reviewed() -> Iterator[SettledExample]:
    """Examples from reviews of one event. An unknown field is left out: it makes no other report's value wrong."""
    rewards = Reward.objects.filter(is_example=True, event_data__0__isnull=False, event_data__1__isnull=True)
    codebook = current_knowledge().codebook
    for reward in rewards.order_by("-judged", "-draw")[:MAX_EXAMPLES]:
        (label,) = map(codebook.updated, reward.events)
        known = tuple(field for field in contested(codebook) if value_of(label, field) is not None)
        yield SettledExample(reward.pk, label, known)


def _chosen() -> Iterator[SettledExample]:
    choices = Decision.objects.filter(incident__isnull=False, undone_by=None).order_by("-pk")
    for dossier in dossiers_of(records_of(set(choices.values_list("incident", flat=True)[:MAX_EXAMPLES]))).values():
        held = tuple(field for field in contested(dossier.codebook) if field in dossier.held)
        yield SettledExample(dossier.reports[0].document, dossier.event, held)


class MachineArchive(ReportArchive):
    """An archive in which each document has the events that a run found in it, and not the corrected ones.

    A taught document has had no run, and the trained extractor knows it by heart, so the gazetteer reads it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._rules = RuleExtractor(current_knowledge())

    def read_by_rule(self, text: str, published: str) -> list[Event]:
        with left_out_on_crash(text):
            if (language := identify(text) or "") in LANGUAGES:
                return self._rules.events(text[:OPENING], language, publication_day(published))
        return []

    def _read(self, documents: Collection[int]) -> dict[int, list[ReportText]]:
        extractions = Extraction.objects.filter(run__document__in=documents, shown=True).order_by("-pk")
        first = dict(extractions.values_list("run__document", "event_data"))
        found, knowledge = {}, self._rules.knowledge
        for pk, text, title, published in Document.objects.filter(pk__in=documents).values_list(
            "pk", "text", "title", "published"
        ):
            events = list(map(Event.from_json, first[pk])) if pk in first else self.read_by_rule(text, published)
            renamed = knowledge.renamed(events)
            found[pk] = report_texts(pk, renamed, text, title, published, codebook=knowledge.codebook)
        return found
