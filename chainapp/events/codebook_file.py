"""A codebook as a TOML file. docs/codebook.md describes the form."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from chainapp.errors import UserError
from chainapp.events.codebook import Codebook, TypeEntry
from chainapp.events.field import BUILT_IN, KINDS, LONGEST_ITEM, Field

LARGEST_FILE = 2**21  # bytes
LONGEST_NAME = 60
LONGEST_DESCRIPTION = 2000
MOST_TYPES, MOST_FIELDS, MOST_CHOICES = 1000, 200, 5000
RESERVED = ("type", "participants", "new", "missed", "false")  # they stand beside fields in forms and scores
_LINE = 110

Entry = TypeVar("Entry", TypeEntry, Field)


def from_toml(text: str) -> Codebook:
    """Read and check a codebook. Raises UserError, naming the entry at fault."""
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"The codebook is not valid TOML: {error}.") from None
    if unknown := data.keys() - {"types", "fields"}:
        raise UserError(f"A codebook has [[types]] and [[fields]], and no “{min(unknown)}”.")
    return checked(Codebook(_entries(data, "types", TypeEntry), _entries(data, "fields", Field)))


def to_toml(codebook: Codebook) -> str:
    """The types and fields in use, in a form that `from_toml` reads back."""
    tables = []
    for section, entries in (("types", codebook.types), ("fields", codebook.fields)):
        for entry in entries:
            data = msgspec.to_builtins(entry)
            if entry.name in BUILT_IN:
                data.pop("kind", None)
            tables.append("\n".join([f"[[{section}]]", *(f"{key} = {_toml(value)}" for key, value in data.items())]))
    return "\n\n".join(tables) + "\n"


def type_name(typed: str) -> str:
    return " ".join(typed.lower().split())


def checked(codebook: Codebook) -> Codebook:
    """The codebook with its names tidied. Raises UserError if it contradicts itself."""
    types, fields = tuple(map(_tidy_type, codebook.types)), tuple(map(_tidy_field, codebook.fields))
    if not 0 < len(types) <= MOST_TYPES or len(fields) > MOST_FIELDS:
        raise UserError(f"A codebook has from 1 to {MOST_TYPES:,} types, and at most {MOST_FIELDS} fields.")
    tidy = codebook.but(types=types, fields=fields)
    for noun, entries in (("type", types), ("field", fields)):
        _check_names(noun, [name for entry in entries for name in (entry.name, *entry.formerly)], LONGEST_NAME)
        if wordy := next((entry for entry in entries if len(entry.description) > LONGEST_DESCRIPTION), None):
            raise UserError(f"The description of “{wordy.name}” is longer than {LONGEST_DESCRIPTION:,} characters.")
    parents = tidy.taxonomy.parents
    for entry in types:
        if entry.parent and entry.parent not in parents:
            raise UserError(f"The parent of “{entry.name}” is “{entry.parent}”, which is not among the types.")
        if entry.parent and entry.name in tidy.taxonomy.lineage(entry.parent):
            raise UserError(f"The type “{entry.name}” cannot go under itself, or under a type that is below it.")
    for field in fields:
        _check_field(field)
        _check_choices(field)
        if unknown := [name for name in field.types if name not in parents]:
            raise UserError(f"The field “{field.name}” applies to “{unknown[0]}”, which is not among the types.")
    return tidy


def _entries(data: Mapping[str, Any], section: str, form: type[Entry]) -> tuple[Entry, ...]:
    tables = data.get(section, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UserError(f"Begin each of the {section} with [[{section}]], in double brackets.")
    entries = []
    for number, table in enumerate(tables, 1):
        which = f"{section[:-1].capitalize()} {number}" + (f" (“{table['name']}”)" if "name" in table else "")
        if unknown := table.keys() - set(form.__struct_fields__):
            raise UserError(f"{which} has the key “{min(unknown)}”. Choose from: {', '.join(form.__struct_fields__)}.")
        if table.get("kind", "text") not in (*KINDS, *BUILT_IN.values()):
            raise UserError(f"{which} has the kind “{table['kind']}”. Choose from: {', '.join(KINDS)}.")
        if isinstance(table.get("choices"), list):
            table["choices"] = [str(choice) if type(choice) is int else choice for choice in table["choices"]]
        try:
            entries.append(msgspec.convert(table, form))
        except ValueError as error:
            raise UserError(f"{which} is wrong: {error}.") from None
    return tuple(entries)


def _tidy_type(entry: TypeEntry) -> TypeEntry:
    return entry.but(
        name=type_name(entry.name),
        parent=type_name(entry.parent or "") or None,
        description=_one_line(entry.description),
        formerly=tuple(map(type_name, entry.formerly)),
    )


def _tidy_field(field: Field) -> Field:
    name = _one_line(field.name)
    return field.but(
        name=name.lower() if name.lower() in BUILT_IN else name,
        label=_one_line(field.label),
        description=_one_line(field.description),
        unit=_one_line(field.unit),
        types=tuple(dict.fromkeys(map(type_name, field.types))),
        many=field.many and field.kind != "names",
        choices=tuple(map(_one_line, field.choices)),
        formerly=tuple(map(_one_line, field.formerly)),
        former_choices={_one_line(old): _one_line(new) for old, new in field.former_choices.items()},
    )


def _check_field(field: Field) -> None:
    about = f"The field “{field.name}”"
    if field.is_built_in:
        if field.kind != BUILT_IN[field.name]:
            raise UserError(f"{about} is built in, and its kind cannot change. Give yours another name.")
    elif field.name.lower() in RESERVED:
        raise UserError(f"A field cannot be called “{field.name}”. Give it another name, and that as its label.")
    elif field.kind not in KINDS:
        raise UserError(f"{about} needs a kind. Choose from: {', '.join(KINDS)}.")
    if field.formerly and not BUILT_IN.keys().isdisjoint((field.name, *field.formerly)):
        raise UserError(f"{about}: a built-in field keeps its name. Give it a label instead.")
    if len(field.label) > LONGEST_NAME or len(field.unit) > LONGEST_NAME:
        raise UserError(f"{about} has a label or a unit of more than {LONGEST_NAME} characters.")


def _check_choices(field: Field) -> None:
    about = f"The field “{field.name}”"
    if field.kind != "choice" and (field.choices or field.many or field.former_choices):
        raise UserError(f"{about} is not a choice, so it cannot have choices or `many`.")
    if field.kind == "choice" and not 0 < len(field.choices) <= MOST_CHOICES:
        raise UserError(f"{about} needs from 1 to {MOST_CHOICES:,} choices.")
    _check_names("choice", field.choices, LONGEST_ITEM)
    for old, new in field.former_choices.items():
        if old in field.choices:
            raise UserError(f"{about} has “{old}” both as a choice and as a former one.")
        _check_names("choice", [new], LONGEST_ITEM)


def _check_names(noun: str, names: Iterable[str], longest: int) -> None:
    counts = Counter[str]()
    for name in names:
        if not name or len(name) > longest or not name.isprintable():
            raise UserError(f"Give each {noun} a name of at most {longest} characters. One is “{name[:longest]}”.")
        counts[name.casefold()] += 1
        if counts[name.casefold()] > 1:
            raise UserError(f"There is already a {noun} called “{name}”.")


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        keys = (key if re.fullmatch("[a-z]+", key) else _toml(key) for key in value)
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in zip(keys, value.values(), strict=True)) + " }"
    if isinstance(value, list | tuple):
        items = list(map(_toml, value))
        line = f"[{', '.join(items)}]"
        return line if len(line) < _LINE else "[\n" + "".join(f"    {item},\n" for item in items) + "]"
    # TOML writes strings and booleans as JSON does, but for this one control character.
    return msgspec.json.encode(value).decode().replace("\x7f", r"\u007f")
