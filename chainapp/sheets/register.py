"""Importing the register of actors: a name in each row, with any aliases."""

import re
from dataclasses import dataclass, field
from itertools import islice

from django.db import transaction

from chainapp.errors import UserError
from chainapp.events.comparison import index_key
from chainapp.intake.limits import check_count
from chainapp.intake.rows import Unreadable, plain_name
from chainapp.intake.sheets import SheetLine, read_sheet
from chainapp.registry import actors
from chainapp.sheets.cells import is_unknown
from chainapp.sheets.importing import in_batches

MOST_ACTORS = 50_000
_NAMES = ("name", "actor", "actorname", "groupname", "group", "organization", "organisation", "nom", "nombre")
_ALIASES = (
    "alias",
    "aliases",
    "alsocalled",
    "alsoknownas",
    "aka",
    "othername",
    "othernames",
    "acronym",
    "abbreviation",
)


@dataclass
class RegisterReceipt:
    added: int = 0
    known: int = 0
    aliases: int = 0  # that are new
    problems: list[Unreadable] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # headings

    def __str__(self) -> str:
        counts = f"Actors added: {self.added:,}. Known already: {self.known:,}. Aliases added: {self.aliases:,}."
        return counts + (f" Columns not read: {', '.join(self.unread)}." if self.unread else "")


def import_register(name: str, data: bytes) -> RegisterReceipt:
    """Add each row's actor and aliases. Nothing is removed, and no alias is taken from another actor."""
    layout, remaining = read_sheet(name, data, (*_NAMES, *_ALIASES))
    plain = [plain_name(heading) for heading in layout.headings]
    name_at = next((plain.index(heading) for heading in _NAMES if heading in plain), None)
    if name_at is None:
        raise UserError("No column is headed “name” or “actor”. Put any other names under “aliases”.")
    aliases_at = [at for at, heading in enumerate(plain) if heading.rstrip("0123456789") in _ALIASES]
    unread = [heading for at, heading in enumerate(layout.headings) if at not in (name_at, *aliases_at)]
    receipt, lines = RegisterReceipt(unread=unread), list(islice(remaining, MOST_ACTORS + 1))
    check_count(len(lines), MOST_ACTORS, "rows")
    for batch in in_batches(lines):
        with transaction.atomic():
            for line in batch:
                causes = [line.problem] if line.problem else _add(line, name_at, aliases_at, receipt)
                receipt.problems += [Unreadable(f"{name}, {line.label}", cause) for cause in causes]
    return receipt


def _add(line: SheetLine, name_at: int, aliases_at: list[int], receipt: RegisterReceipt) -> list[str]:
    """Returns what was refused."""
    name, causes = line.cells[name_at].strip(), []
    try:
        actor = (known := actors.find(name)) or actors.add(name)
    except UserError as error:
        return [str(error)]
    receipt.known += bool(known)
    receipt.added += not known
    wordings = (wording.strip() for at in aliases_at for wording in re.split(r"[;|\n]", line.cells[at]))
    for wording in wordings:
        try:
            if not is_unknown(wording):
                is_new = not actor.aliases.filter(key=index_key(wording)).exists()
                actors.add_alias(actor, wording)
                receipt.aliases += is_new
        except UserError as error:
            causes.append(str(error))
    return causes
