"""Reading the desk's codebook from its tables."""

from collections import defaultdict
from typing import Any

import msgspec

from chainapp.events import Codebook, Field, TypeEntry
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.models import CodebookField, EventType, FormerTypeName, TriggerEdit


def stored_codebook() -> Codebook:
    """The codebook as the tables have it now. `current_knowledge().codebook` is the same, and is cached."""
    more: dict[int, dict[str, Any]] = defaultdict(dict)
    former = FormerTypeName.objects.exclude(name__in=EventType.with_retired.values("name"))
    for pk, name in former.order_by("pk").values_list("type", "name"):
        more[pk]["formerly"] = (*more[pk].get("formerly", ()), name)
    for edit in TriggerEdit.objects.order_by("pk"):
        lists = more[edit.type_id].setdefault(f"{'' if edit.is_added else 'removed_'}{edit.kind}s", {})
        lists.setdefault(edit.language, []).append(edit.phrase)
    types: dict[bool, list[TypeEntry]] = {False: [], True: []}
    rows = EventType.with_retired.order_by("position", "pk")
    columns = ("pk", "is_retired", "name", "parent__name", "description")
    for pk, is_retired, name, parent, description in rows.values_list(*columns):
        types[is_retired].append(TypeEntry(name, parent, description, **more[pk]))
    fields: dict[bool, list[Field]] = {False: [], True: []}
    for row in CodebookField.objects.all():
        fields[row.is_retired].append(msgspec.convert({**row.definition, "name": row.name}, Field))
    in_use = tuple(fields[False]) if any(fields.values()) else DEFAULT_CODEBOOK.fields
    return Codebook(tuple(types[False]), in_use, tuple(fields[True]), tuple(types[True]))
