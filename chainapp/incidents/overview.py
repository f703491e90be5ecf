"""All that there is to show of one incident."""

from dataclasses import dataclass
from functools import cached_property

from chainapp.incidents.dossiers import chosen_field, chosen_value, dossiers_of, records_of
from chainapp.incidents.evidence import Finding, findings
from chainapp.incidents.fields import TOLLS, field_names, kind_of, title_of, value_of, wording
from chainapp.incidents.reconciling import Dossier
from chainapp.incidents.suggestions import suggestions_for
from chainapp.models import Decision, Document, EventRecord, Match
from chainapp.registry.knowledge import current_knowledge

LATEST_DECISIONS = 30


@dataclass(frozen=True)
class Overview:
    id: int
    records: list[EventRecord]  # rejected ones too
    dossier: Dossier | None  # None when no report is left standing

    @classmethod
    def of(cls, incident: int) -> "Overview":
        records = records_of([incident])
        return cls(incident, records[incident], dossiers_of(records).get(incident))

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.dossier) if self.dossier else []

    @property
    def sources(self) -> int:
        return self.dossier.provenance.count(self.dossier.reports) if self.dossier else 0

    @cached_property
    def copies(self) -> set[int]:
        """The events whose story an earlier report carries too."""
        return {one.id for story in self.dossier.provenance.stories for one in story[1:]} if self.dossier else set()

    @cached_property
    def uncounted(self) -> set[int]:
        """The events that give no values, because another is accepted and they are not."""
        return {one.id for one in {*self.dossier.reports} - {*self.dossier.counted}} if self.dossier else set()

    @cached_property
    def numbers(self) -> dict[str, dict[str, float | None]]:
        """The low, best and high figure of each number that a counted report states."""
        if not (dossier := self.dossier):
            return {}
        return {
            name: {"low": bounds[0], "best": value_of(dossier.event, name), "high": bounds[1]}
            for name in field_names(dossier.codebook)
            if kind_of(name, dossier.codebook) == "number" and (bounds := dossier.toll_range(name))
        }

    @property
    def tolls(self) -> dict[str, dict[str, float | None]]:
        return {name: figures for name, figures in self.numbers.items() if name in TOLLS}

    @property
    def ranges(self) -> list[tuple[str, str, dict[str, float | None]]]:
        """The numbers, each after its field's name and title."""
        codebook = current_knowledge().codebook
        return [(name, title_of(name, codebook), figures) for name, figures in self.numbers.items()]

    @cached_property
    def documents(self) -> dict[int, Document]:
        return Document.objects.defer("text", "untranslated_text").in_bulk(
            record.document_id for record in self.records
        )

    @cached_property
    def suggestions(self) -> list[Match]:
        return suggestions_for(self.id)

    @cached_property
    def decisions(self) -> list[Decision]:
        """The decisions that are not undone, the latest first. A split or a dismissal shows on both sides."""
        standing = (
            Decision.objects.filter(undone_by=None)
            .exclude(action=Decision.Action.UNDO)
            .select_related("user", "report")
        )
        found = {
            *standing.filter(incident=self.id),
            *standing.filter(incident=None, report__incident=self.id),
            *standing.filter(matches__other__incident=self.id),
        }
        return sorted(found, key=lambda decision: -decision.pk)[:LATEST_DECISIONS]

    @cached_property
    def chosen(self) -> dict[int, str]:
        """The value of each decision that chose one, in words."""
        return {one.pk: wording(chosen_value(one), chosen_field(one)) for one in self.decisions if one.incident_id}
