"""A value that an analyst types for an incident. It is read as it would be on the review page."""

import re
from typing import cast

from chainapp.errors import UserError
from chainapp.events import ROLES, Event, Role
from chainapp.events.comparison import LONGEST_NAME
from chainapp.events.event import Attribution
from chainapp.incidents.reconciling import Dossier
from chainapp.intake.text import one_line, storable
from chainapp.models import Document
from chainapp.review.correcting.corrections import EditorInput, corrected
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.typed import is_unknown

_ATTRIBUTED = re.compile(r"(.+) \((suspected|claimed)\)", re.IGNORECASE)


def with_typed(dossier: Dossier, field: str, typed: str) -> Event:
    """The incident's event with one field replaced. Its first report says what "yesterday" or "Tripoli" means."""
    words = one_line(storable(typed))
    spec = dossier.codebook.field(field)
    is_list = spec and spec.is_list and words not in spec.choices
    parts = [part.strip() for part in words.split(";")] if is_list else [words]
    if not words:
        raise UserError("Type a value, or “unknown”.")
    if max(map(len, parts)) > LONGEST_NAME and not (spec and spec.kind == "text"):
        raise UserError(f"A value may be at most {LONGEST_NAME} characters long.")
    if spec and spec.kind == "text" and is_unknown(words):
        parts = [""]
    entries = [_participant(part, cast(Role, field)) if field in ROLES else EditorInput(part) for part in parts]
    return corrected(dossier.event, field, entries, SourceText(Document.objects.get(pk=dossier.counted[0].document)))


def _participant(words: str, role: Role) -> EditorInput:
    if match := _ATTRIBUTED.fullmatch(words):
        return EditorInput(match[1], role=role, attribution=cast(Attribution, match[2].lower()))
    return EditorInput("" if is_unknown(words) else words, role=role)
