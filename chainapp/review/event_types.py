"""Changing the tree of event types. No change loses an event."""

from collections.abc import Callable, Iterator

from chainapp.errors import UserError
from chainapp.events import Codebook, TypeEntry
from chainapp.events.codebook_file import type_name
from chainapp.models import EventType
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.codebook import amend


def tree() -> Iterator[tuple[EventType, int]]:
    """Each type with its depth, every parent before its children."""
    lineage = current_knowledge().types.lineage
    for type_ in sorted(EventType.objects.select_related("parent"), key=lambda found: lineage(found.name)[::-1]):
        yield type_, len(lineage(type_.name)) - 1


def add(typed: str, parent: EventType | None = None, description: str = "") -> EventType:
    """Add a type, or bring a retired one of that name back."""
    name = type_name(typed)

    def change(codebook: Codebook) -> Codebook:
        retired = next((entry for entry in codebook.retired_types if entry.name == name), TypeEntry(name))
        entry = retired.but(parent=parent.name if parent else None, description=description or retired.description)
        return codebook.but(types=(*_releasing(name, codebook).types, entry))

    amend(change)
    return EventType.objects.get(name=name)


def rename(type_: EventType, typed: str) -> None:
    former, name = type_.name, type_name(typed)
    if name == former:
        return

    def change(codebook: Codebook) -> Codebook:
        if any(entry.name == name for entry in codebook.retired_types):
            raise UserError(f"A retired type is called “{name}”. Restore it, and merge this one into it.")
        renamed = _edited(_releasing(name, codebook), former, lambda old: old.but(name=name, formerly=(former,)))
        return _referring(renamed, former, name, (name,))

    amend(change)


def describe(type_: EventType, description: str) -> None:
    amend(lambda codebook: _edited(codebook, type_.name, lambda entry: entry.but(description=description)))


def move(type_: EventType, parent: EventType | None) -> None:
    name = parent.name if parent else None
    amend(lambda codebook: _edited(codebook, type_.name, lambda entry: entry.but(parent=name)))


def remove(type_: EventType, successor: EventType | None) -> None:
    """Merge a type into a successor, which takes its events and triggers. Without one, retire it."""
    if successor == type_:
        raise UserError("Choose another type to merge it into.")

    def change(codebook: Codebook) -> Codebook:
        if len(codebook.types) == 1:
            raise UserError("A desk needs at least one type.")
        heirs = [entry.name for entry in codebook.types if entry.parent == type_.name]
        if successor:
            codebook = _edited(codebook, successor.name, lambda old: old.but(formerly=(*old.formerly, type_.name)))
            heirs.append(successor.name)
        parent = codebook.taxonomy.parents.get(type_.name)
        codebook = codebook.but(types=tuple(entry for entry in codebook.types if entry.name != type_.name))
        return _referring(codebook, type_.name, parent, tuple(heirs))

    amend(change)


def _edited(codebook: Codebook, name: str, edit: Callable[[TypeEntry], TypeEntry]) -> Codebook:
    return codebook.but(types=tuple(edit(entry) if entry.name == name else entry for entry in codebook.types))


def _releasing(name: str, codebook: Codebook) -> Codebook:
    """The codebook in which no type has this as a former name."""
    types = (entry.but(formerly=tuple(other for other in entry.formerly if other != name)) for entry in codebook.types)
    return codebook.but(types=tuple(types))


def _referring(codebook: Codebook, gone: str, parent: str | None, heirs: tuple[str, ...]) -> Codebook:
    """Give a type's children another parent, and its fields to its heirs. A field left with no type is retired."""
    types = (entry.but(parent=parent) if entry.parent == gone else entry for entry in codebook.types)
    fields = (
        field.but(types=tuple(heir for name in field.types for heir in (heirs if name == gone else [name])))
        for field in codebook.fields
        if heirs or field.types != (gone,)
    )
    return codebook.but(types=tuple(types), fields=tuple(fields))
