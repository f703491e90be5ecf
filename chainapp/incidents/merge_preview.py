"""Two incidents side by side, before an analyst merges them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.incidents.fields import contested, kind_of, title_of, wording
from chainapp.incidents.overview import Overview
from chainapp.incidents.reconciling import Dossier
from chainapp.models import Incident


class ComparedField(NamedTuple):
    field: str
    ours: str
    theirs: str
    conflicts: bool


@dataclass(frozen=True)
class MergePreview:
    ours: Overview
    theirs: Overview
    fields: list[ComparedField]

    @classmethod
    def of(cls, incident: int, other: int) -> Self:
        (ours, dossier), (theirs, other_dossier) = _standing(incident), _standing(other)
        if ours.id == theirs.id:
            raise UserError("Those are one incident already.")
        names = ("type", *contested(dossier.codebook))
        return cls(ours, theirs, [_compared(dossier, other_dossier.event, name) for name in names])

    @property
    def conflicts(self) -> list[str]:
        return [one.field for one in self.fields if one.conflicts]


def _standing(number: int) -> tuple[Overview, Dossier]:
    if found := Incident.objects.filter(pk=number).first():
        overview = Overview.of(found.current().pk)
        if overview.dossier:
            return overview, overview.dossier
    raise UserError(f"There is no incident {number}, or it has no report left.")


def _compared(dossier: Dossier, other: Event, name: str) -> ComparedField:
    one = dossier.event
    ours, theirs = wording(one, name), wording(other, name)
    agrees = dossier.supports(one, other, name) or dossier.supports(other, one, name)
    # Reports of one occurrence often differ in their tolls.
    conflicts = bool(ours and theirs) and not agrees and kind_of(name, dossier.codebook) != "number"
    return ComparedField(title_of(name, dossier.codebook).lower(), ours, theirs, conflicts)
