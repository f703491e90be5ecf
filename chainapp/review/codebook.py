"""Changing the desk's codebook. Every change goes through `amend`, and none loses a value."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

import msgspec
from django.db import transaction

from chainapp.errors import UserError
from chainapp.events import Codebook, Field, FieldValue, TypeEntry
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.events.codebook_file import LARGEST_FILE, checked, from_toml
from chainapp.intake.decoding import decode
from chainapp.jobs.queue import enqueue
from chainapp.models import CodebookField, EventRecord, EventType, FormerTypeName, Job, TriggerEdit
from chainapp.registry.codebook import stored_codebook
from chainapp.registry.knowledge import knowledge_changed
from chainapp.review.triggers import checked_phrases

_TRIGGER_LISTS = {
    f"{'' if is_added else 'removed_'}{kind}s": (kind, is_added)
    for kind, is_added in product(("noun", "verb"), (True, False))
}


@transaction.atomic
def amend(change: Callable[[Codebook], Codebook]) -> Codebook:
    """Adopt the codebook that `change` makes of the desk's, with nobody else changing it in between."""
    knowledge_changed()  # first, for its row lock
    before = stored_codebook()
    wanted = checked(change(before))
    _store_fields(before, wanted)
    _store_types(before, wanted)
    knowledge_changed()  # again, as something may have loaded the old one under the first token
    after = stored_codebook()
    if _renamings(after) - _renamings(before) or _changed_kinds(before, after):
        enqueue("retype")
    if after.own_fields != before.own_fields:
        enqueue("train_fields")
    return after


def adopt(codebook: Codebook) -> Codebook:
    """Make a codebook the desk's own. The types and fields that it leaves out are retired."""
    return amend(lambda _: codebook)


def add_fields(fields: Iterable[Field]) -> Codebook:
    return amend(lambda codebook: codebook.but(fields=(*codebook.fields, *fields)))


def is_untouched() -> bool:
    """Whether the desk still has the codebook that it started with, and no event."""
    in_use = stored_codebook().but(retired_types=(), retired_fields=())
    return in_use == DEFAULT_CODEBOOK and not EventRecord.objects.exists()


def read_codebook(content: bytes) -> Codebook:
    if len(content) > LARGEST_FILE:
        raise UserError(f"A codebook's file has at most {LARGEST_FILE // 2**20} MB.")
    return from_toml(decode(content))


def differences(before: Codebook, after: Codebook) -> list[str]:
    """What adopting a codebook did, in sentences."""
    lines = [f"Types in use: {len(after.types):,}. Fields in use: {len(after.fields):,}."]
    for noun, old, new in (("types", before.types, after.types), ("fields", before.fields, after.fields)):
        earlier = [entry.name for entry in old]
        heirs = {name: entry.name for entry in new for name in (*entry.formerly, entry.name) if name in earlier}
        changes = {
            f"New {noun}": [entry.name for entry in new if entry.name not in heirs.values()],
            f"Renamed {noun}": [f"{name} to {heir}" for name, heir in heirs.items() if name != heir],
            f"Retired {noun}, which stored events keep": [name for name in earlier if name not in heirs],
        }
        lines += [f"{change}: {', '.join(names)}." for change, names in changes.items() if names]
    return lines


def _renamings(codebook: Codebook) -> set[tuple[str, ...]]:
    return {
        *codebook.former_types.items(),
        *(("field", name, field.name) for field in codebook.fields for name in field.formerly),
        *(("choice", field.name, *pair) for field in codebook.fields for pair in field.former_choices.items()),
    }


def _changed_kinds(before: Codebook, after: Codebook) -> bool:
    pairs = ((before.field(field.name), field) for field in after.fields)
    return any(old and (old.kind, old.many) != (new.kind, new.many) for old, new in pairs)


def _store_types(before: Codebook, wanted: Codebook) -> None:
    stored = {entry.name: entry for entry in (*before.types, *before.retired_types)}
    rows = {row.name: row for row in EventType.with_retired.all()}
    kept = {}
    for position, entry in enumerate(wanted.types):
        row = kept[entry.name] = _row_for(entry, rows, before)
        values = (entry.name, entry.description, position, False)
        if not row.pk or values != (row.name, row.description, row.position, row.is_retired):
            row.name, row.description, row.position, row.is_retired = values
            row.save()
    FormerTypeName.objects.filter(name__in=kept).delete()
    for entry in wanted.types:
        row, parent = kept[entry.name], kept[entry.parent].pk if entry.parent else None
        if row.parent_id != parent:
            EventType.objects.filter(pk=row.pk).update(parent=parent)
        _store_triggers(entry, stored.get(entry.name), row)
        for former in entry.formerly:
            if before.former_types.get(former) != entry.name:
                FormerTypeName.objects.update_or_create(name=former, defaults={"type": row})
            if merged := rows.pop(former, None):
                _merge(merged, row)
    EventType.objects.filter(pk__in=[row.pk for row in rows.values()]).update(is_retired=True, parent=None)


def _row_for(entry: TypeEntry, unclaimed: dict[str, EventType], before: Codebook) -> EventType:
    """The row that has the type's name, or else one of its former names, or else a new one."""
    successor = before.former_types.get(entry.name)
    if successor and successor not in entry.formerly and EventRecord.objects.filter(type=entry.name).exists():
        raise UserError(f"Events of the former type “{entry.name}” are still being moved. Try again in a moment.")
    return next((unclaimed.pop(name) for name in (entry.name, *entry.formerly) if name in unclaimed), EventType())


def _merge(merged: EventType, successor: EventType) -> None:
    merged.former_names.update(type=successor)
    edited = set(successor.trigger_edits.values_list("language", "kind", "phrase"))
    moving = [edit.pk for edit in merged.trigger_edits.all() if (edit.language, edit.kind, edit.phrase) not in edited]
    merged.trigger_edits.filter(pk__in=moving).update(type=successor)
    merged.delete()


def _store_triggers(entry: TypeEntry, stored: TypeEntry | None, row: EventType) -> None:
    """An entry that says nothing of triggers leaves the desk's as they are."""
    lists = {key: getattr(entry, key) for key in _TRIGGER_LISTS}
    if not any(lists.values()) or (stored and all(getattr(stored, key) == given for key, given in lists.items())):
        return
    edits = {
        (language, kind, phrase): is_added
        for key, (kind, is_added) in _TRIGGER_LISTS.items()
        for language, phrases in lists[key].items()
        if phrases
        for phrase in checked_phrases(phrases, language)
    }
    row.trigger_edits.all().delete()
    TriggerEdit.objects.bulk_create(
        TriggerEdit(type=row, language=language, kind=kind, phrase=phrase, is_added=is_added)
        for (language, kind, phrase), is_added in edits.items()
    )


def _store_fields(before: Codebook, wanted: Codebook) -> None:
    fields, heirs = [], dict[str, str]()
    for field in wanted.fields:
        earlier = _predecessor(field, before)
        if earlier and heirs.setdefault(earlier.name, field.name) != field.name:
            raise UserError(
                f"“{field.name}” and “{heirs[earlier.name]}” have both been names of one field, which its history "
                "still uses. Give the new field another name, and this one as its label."
            )
        fields.append(_succeeding(earlier, field) if earlier else field)
    retired = [field for field in (*before.fields, *before.retired_fields) if field.name not in heirs]
    CodebookField.objects.all().delete()
    CodebookField.objects.bulk_create(
        CodebookField(
            name=field.name,
            position=position,
            is_retired=position >= len(fields),
            definition={key: value for key, value in msgspec.to_builtins(field).items() if key != "name"},
        )
        for position, field in enumerate((*fields, *retired))
    )


def _predecessor(field: Field, before: Codebook) -> Field | None:
    """The stored field that this one is, under any of its names."""
    found = {earlier.name: earlier for name in (field.name, *field.formerly) if (earlier := before.field(name))}
    if len(found) > 1:
        first, second, *_ = found
        raise UserError(f"“{first}” and “{second}” are two fields, each with its own values. Choose another name.")
    return next(iter(found.values()), None)


def _succeeding(earlier: Field, field: Field) -> Field:
    """The field with all that its stored values may still be called."""
    names = dict.fromkeys(name for name in (*earlier.formerly, earlier.name, *field.formerly) if name != field.name)
    renamed = {old: field.former_choices.get(new, new) for old, new in earlier.former_choices.items()}
    renamed |= field.former_choices
    reused = [old for old, new in renamed.items() if old in field.choices and old != new]
    if reused and Job.objects.filter(kind="retype").exists():
        raise UserError(f"Events with the former choice “{reused[0]}” are still being moved. Try again in a moment.")
    former_choices = {old: new for old, new in renamed.items() if old not in field.choices and field.kind == "choice"}
    field = field.but(formerly=tuple(names), former_choices=former_choices)
    if (earlier.kind, earlier.many) != (field.kind, field.many):
        _check_values_fit(field)
    return field


def _check_values_fit(field: Field) -> None:
    for value in stored_values(field):
        try:
            field.checked(field.updated(value))
        except ValueError as error:
            raise UserError(f"The field's kind cannot change, since an event's value would be lost: {error}.") from None


def stored_values(field: Field) -> Iterator[FieldValue]:
    """Every value that an event has in one of the desk's own fields."""
    rows = EventRecord.objects.filter(data__has_key="fields").values_list("data__fields", flat=True)
    for values in rows.iterator(2000):
        given = (values.get(name) for name in (field.name, *field.formerly))
        yield from (tuple(value) if isinstance(value, list) else value for value in given if value is not None)
