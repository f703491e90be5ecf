"""Which column holds what: the guess, its checks, and the desk's saved choices."""

from collections.abc import Iterator, Sequence, Set
from typing import Literal

import msgspec

from chainapp.errors import UserError
from chainapp.events import Codebook, Field
from chainapp.events.codebook_file import LONGEST_NAME, MOST_FIELDS, RESERVED, type_name
from chainapp.events.event import Value
from chainapp.events.field import BUILT_IN, KINDS
from chainapp.intake.rows import plain_name
from chainapp.models import SavedMapping
from chainapp.sheets.cells import is_unknown
from chainapp.sheets.columns import FIELD, FIELD_HEADINGS, IGNORE, KEEP, NEW_FIELD, OTHERS, PROBLEM_HEADING, USES
from chainapp.sheets.survey import SheetSurvey

# Columns that restate others. As fields they would go stale when an analyst corrects the event.
_ACLED_DERIVED = "year timeprecision disordertype inter1 inter2 interaction civiliantargeting iso region timestamp"
_ACLED_USES = (
    ([*_ACLED_DERIVED.split(), "sourcescale"], KEEP),
    (["fatalities"], "reported_killed"),
    (["actor1", "actor2"], NEW_FIELD + "actor"),
)
_DATE_PARTS = ("year", "month", "day")
_SAVED_MAPPINGS = 200  # the latest, which are all that a guess consults
_PROSE = 12  # words in a cell, on average, that mark a column as the text whatever its heading


class ColumnMapping(Value, frozen=True):
    uses: dict[str, str]  # by heading: a key of USES, or FIELD and a name
    usual_type: str = ""  # for rows that give none
    date_order: Literal["DMY", "MDY"] | None = None  # for columns that do not show it

    def heading(self, use: str) -> str | None:
        return next((heading for heading, its in self.uses.items() if its == use), None)


def guess_mapping(survey: SheetSurvey, codebook: Codebook) -> ColumnMapping:
    """The saved use of each heading, or else what its name suggests. Any other column becomes a text field."""
    saved = _saved_for(survey, codebook)
    uses: dict[str, str] = {}
    for heading, use in (*saved.uses.items(), *_suggestions(survey, codebook)):
        if heading not in uses and (use in OTHERS or _target(use) not in map(_target, uses.values())):
            uses[heading] = use
    for heading in survey.headings:
        is_spacer = heading.startswith("Column ") and heading not in survey.examples
        uses.setdefault(heading, IGNORE if is_spacer else NEW_FIELD + "text")
    is_coded = any(use.startswith(FIELD) or use == "place" for use in uses.values())
    only_type = codebook.types[0].name if len(codebook.types) == 1 and is_coded else ""
    ordered = {heading: uses[heading] for heading in survey.headings}
    return saved.but(uses=ordered, usual_type=saved.usual_type or only_type)


def check_mapping(mapping: ColumnMapping, codebook: Codebook) -> None:
    """Raise UserError if no row could be read by it."""
    taken: dict[str, str] = {}
    for heading, use in mapping.uses.items():
        if use not in USES and not _is_field(use, codebook):
            raise UserError(f"Choose what the column “{heading}” holds.")
        if use not in OTHERS and (other := taken.setdefault(_target(use), heading)) != heading:
            raise UserError(f"The columns “{other}” and “{heading}” are set to hold the same thing. Change one.")
    if "type" not in taken and not mapping.usual_type:
        raise UserError("No column holds the type of event. Choose one, or a type for all of the rows.")
    if ("lat" in taken) != ("lon" in taken):
        raise UserError("A latitude needs a longitude. Choose a column for both, or for neither.")
    if not taken.keys().isdisjoint(_DATE_PARTS) and ("date" in taken or "year" not in taken):
        raise UserError("A date is either one column, or a year with any month and day. Change the others.")
    if len(codebook.fields) + len(new_fields(mapping, codebook)) > MOST_FIELDS:
        raise UserError(f"A codebook has at most {MOST_FIELDS} fields. Leave some columns out.")


def new_fields(mapping: ColumnMapping, codebook: Codebook) -> dict[str, Field]:
    """The fields that the mapping asks for, by heading, each under a name that is free."""
    fields = (*codebook.fields, *codebook.retired_fields)
    taken = {name.casefold() for field in fields for name in (field.name, *field.formerly)} | {*RESERVED, *BUILT_IN}
    made = {}
    for heading, use in mapping.uses.items():
        if kind := next((kind for kind in KINDS if use == NEW_FIELD + kind), None):
            stem = "".join(filter(str.isprintable, heading))[:LONGEST_NAME].strip() or "Column"
            names = (stem, *(f"{stem[: LONGEST_NAME - 5].strip()} {number}" for number in range(2, len(taken) + 3)))
            made[heading] = Field(next(name for name in names if name.casefold() not in taken), kind)
            taken.add(made[heading].name.casefold())
    return made


def save_mapping(mapping: ColumnMapping) -> None:
    """Store it in place of any for the same headings, as the latest."""
    same = [row.pk for row in SavedMapping.objects.all() if row.data["uses"].keys() == mapping.uses.keys()]
    SavedMapping.objects.filter(pk__in=same).delete()
    SavedMapping.objects.create(data=msgspec.to_builtins(mapping))


def _saved_for(survey: SheetSurvey, codebook: Codebook) -> ColumnMapping:
    """The saved mapping that shares the most headings with this file, if that is most of its own."""
    headings = {plain_name(heading): heading for heading in survey.headings}
    exact = set(survey.headings)
    best, most = ColumnMapping({}), 0
    for row in SavedMapping.objects.order_by("-pk")[:_SAVED_MAPPINGS]:
        saved = msgspec.convert(row.data, ColumnMapping)
        found = {name if name in exact else headings.get(plain_name(name)): use for name, use in saved.uses.items()}
        uses = {heading: present_use(use, codebook) for heading, use in found.items() if heading}
        if len(uses) > max(most, len(saved.uses) / 2):
            best, most = saved.but(uses=uses), len(uses)
    # A file of other headings may be of another kind of event, or from another country.
    if most < len(exact - {PROBLEM_HEADING}) and most < 0.8 * len(exact):
        best = ColumnMapping(best.uses)
    return best.but(usual_type=codebook.former_types.get(best.usual_type, type_name(best.usual_type)))


def present_use(use: str, codebook: Codebook) -> str:
    """The use with any field under its present name."""
    if not use.startswith(FIELD):
        return use
    name = use.removeprefix(FIELD)
    return FIELD + field.name if (field := codebook.field(name)) else use if name in BUILT_IN else NEW_FIELD + "text"


def _suggestions(survey: SheetSurvey, codebook: Codebook) -> Iterator[tuple[str, str]]:
    """Pairs of a heading and a use, the likeliest first. Of several that could be the text, the wordiest is."""
    headings = {plain_name(heading): heading for heading in reversed(survey.headings)}
    words = {heading: _mean_words(survey.column(heading)) for heading in survey.headings}
    own = [field for field in (*codebook.own_fields, *codebook.retired_fields) if not field.is_built_in]
    yield from ((field.name, FIELD + field.name) for field in own if field.name in survey.headings)
    for names, use in _likely_names(headings.keys(), own, codebook):
        found = [headings[name] for name in names if name and name in headings]
        for heading in sorted(found, key=lambda one: -words[one]) if use == "text" else found:
            yield heading, use
    if words[wordiest := max(words, key=words.__getitem__)] >= _PROSE:
        yield wordiest, "text"


def _likely_names(present: Set[str], own: Sequence[Field], codebook: Codebook) -> Iterator[tuple[Sequence[str], str]]:
    """Each use with the plain names that suggest it, in a file that has these."""
    yield [plain_name(PROBLEM_HEADING)], IGNORE
    if {"status", "reviewed"} <= present:  # as in Chainapp's own exports
        yield from ((["status"], "status"), (["reviewed"], IGNORE))
    for field in own:
        yield [plain_name(name) for name in (field.name, field.label, *field.formerly)], FIELD + field.name
    if "eventidcnty" in present:
        yield from _ACLED_USES
    yield from ((about.headings.split(), use) for use, about in USES.items())
    for field in codebook.fields:
        if field.name in FIELD_HEADINGS:
            yield [field.name, plain_name(field.label), *FIELD_HEADINGS[field.name].split()], FIELD + field.name
    if "year" in present and present.isdisjoint(USES["date"].headings.split()):
        yield from (([part], part) for part in _DATE_PARTS)


def _mean_words(cells: list[str]) -> float:
    return sum(len(cell.split()) for cell in cells if not is_unknown(cell)) / max(len(cells), 1)


def _target(use: str) -> str:
    return FIELD + "killed" if use == "reported_killed" else use


def _is_field(use: str, codebook: Codebook) -> bool:
    name = use.removeprefix(FIELD)
    return use.startswith(FIELD) and name not in ("date", "place") and bool(codebook.field(name) or name in BUILT_IN)
