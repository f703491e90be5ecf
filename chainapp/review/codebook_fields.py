"""Changing one field of the codebook."""

from collections.abc import Callable
from typing import Any

from chainapp.errors import UserError
from chainapp.events import Codebook, Field
from chainapp.review.codebook import amend


def add(field: Field) -> None:
    def change(codebook: Codebook) -> Codebook:
        if (taken := codebook.field(field.name)) and not codebook.uses(taken.name):
            raise UserError(f"A retired field is called “{taken.name}”. Restore it, or choose another name.")
        return codebook.but(fields=(*codebook.fields, field))

    amend(change)


def edit(name: str, /, **changes: Any) -> None:
    """Change what a field is called, holds or applies to. Stored values follow a new name."""

    def edited(field: Field) -> Field:
        new = field.but(**changes)
        names = dict.fromkeys((*field.formerly, field.name))
        former = field.former_choices if new.kind == "choice" else {}
        return new.but(
            formerly=tuple(one for one in names if one.casefold() != " ".join(new.name.split()).casefold()),
            former_choices={old: to for old, to in former.items() if old not in new.choices},
        )

    _replace(name, edited)


def rename_choice(name: str, old: str, typed: str) -> None:
    """Rename a choice. Giving it another one's name merges the two."""
    new = " ".join(typed.split())

    def edited(field: Field) -> Field:
        if old not in field.choices:
            raise UserError("That choice no longer exists. Choose another.")
        if new == old:
            return field
        former = {was: new if to == old else to for was, to in field.former_choices.items() if was != new}
        choices = dict.fromkeys(new if choice == old else choice for choice in field.choices)
        return field.but(choices=tuple(choices), former_choices=former | {old: new})

    _replace(name, edited)


def move(name: str, places: int) -> None:
    """Show a field later, or with a negative number earlier."""

    def change(codebook: Codebook) -> Codebook:
        fields, field = list(codebook.fields), _in_use(codebook, name)
        position = max(fields.index(field) + places, 0)
        fields.remove(field)
        fields.insert(position, field)
        return codebook.but(fields=tuple(fields))

    amend(change)


def retire(name: str) -> None:
    amend(lambda codebook: codebook.but(fields=tuple(field for field in codebook.fields if field.name != name)))


def restore(name: str) -> None:
    """Bring a retired field back, for those of its types that are still in use, or else for all."""

    def change(codebook: Codebook) -> Codebook:
        field = codebook.field(name)
        if not field or codebook.uses(field.name):
            return codebook
        types = (codebook.former_types.get(type_, type_) for type_ in field.types)
        restored = field.but(types=tuple(type_ for type_ in types if type_ in codebook.taxonomy.parents))
        return codebook.but(fields=(*codebook.fields, restored))

    amend(change)


def _replace(name: str, edited: Callable[[Field], Field]) -> None:
    def change(codebook: Codebook) -> Codebook:
        old = _in_use(codebook, name)
        return codebook.but(fields=tuple(edited(field) if field is old else field for field in codebook.fields))

    amend(change)


def _in_use(codebook: Codebook, name: str) -> Field:
    if not (field := codebook.field(name)) or not codebook.uses(field.name):
        raise UserError(f"The field “{name[:60]}” is no longer in use.")
    return field
