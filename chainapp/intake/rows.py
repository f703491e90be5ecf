"""Documents that arrive as the rows of a file."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.decoding import decode
from chainapp.intake.labels import labels_of
from chainapp.intake.limits import DOCUMENT_BYTES, LINES, ROWS, check_count, check_lines, check_size
from chainapp.intake.published import Order, iso_published, order_of
from chainapp.intake.text import LINE, document_text, storable
from chainapp.intake.typography import whole_words

# What people call each field, the likeliest first.
FIELD_NAMES = {
    "text": ("text", "body", "content", "fulltext", "articletext", "texte", "texto", "article", "summary",
             "description", "notes", "report"),
    "id": ("id", "documentid", "docid"),
    "title": ("title", "headline", "subject", "titre", "titulo", "título"),
    "url": ("url", "link", "sourceurl"),
    "published": ("published", "publishedat", "publisheddate", "datepublished", "publicationdate", "pubdate",
                  "reportdate", "datereported", "date", "fecha"),
}  # fmt: skip
_DERIVED = ("events", "reviewed", "language", "chain", "cpums")  # read apart, or worked out again
_LINE = re.compile(LINE.encode())


@dataclass(frozen=True)
class Unreadable:
    """A file or row that gave no document. Those around it are still read."""

    name: str
    cause: str

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


Reading = Submission | Unreadable


@lru_cache(maxsize=1024)
def plain_name(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


class ChosenColumns(NamedTuple):
    """The headings that a user has named, in place of the likeliest."""

    text: str = ""
    published: str = ""

    def renamed(self, names: Iterable[str]) -> list[str]:
        """A row's plain names, with each chosen one under its field's name, and the rivals for that field blank."""
        chosen = {plain_name(heading): field for field, heading in self._asdict().items() if heading}
        rivals = {name for field in chosen.values() for name in FIELD_NAMES[field]}
        return [chosen.get(name) or ("" if name in rivals else name) for name in names]

    def check(self, renamed: Collection[str]) -> None:
        for field, heading in self._asdict().items():
            if heading and field not in renamed:
                raise UserError(f"It has no column headed “{heading}”.")


ANY_COLUMNS = ChosenColumns()


def field_of(row: Mapping[str, Any], field: str) -> Any:
    """The value under the likeliest name for the field that the row has."""
    return next((row[name] for name in FIELD_NAMES[field] if name in row), None)


def submission_of(
    row: Mapping[str, Any],
    default_id: str,
    order: Callable[[], Order | None] = lambda: None,
    tidy: Callable[[str], str] = whole_words,
) -> Submission:
    """The unlabelled document in a row whose keys are plain names."""
    if row.keys().isdisjoint(FIELD_NAMES["text"]):
        raise UserError('It has no "text".')
    text = field_of(row, "text")
    if not isinstance(text, str | None):
        raise UserError("Its text must be a string.")
    given = {field: field_of(row, field) for field in ("id", "title", "url")}
    name, title, url = ("" if value is None else storable(str(value)) for value in given.values())
    return Submission(
        id=name or default_id,
        content=document_text(tidy(document_text(text or ""))),
        title=tidy(title).strip(),
        url=url.strip(),
        published=iso_published(field_of(row, "published"), order),
    )


def read_json_lines(name: str, data: bytes, labelled: bool, columns: ChosenColumns = ANY_COLUMNS) -> Iterator[Reading]:
    check_lines(data, LINES)
    if not json.detect_encoding(data).startswith("utf-8"):
        data = decode(data).encode()
    items = _one_json_value(data) if len(data) <= DOCUMENT_BYTES else None
    check_count(len(items or ()), ROWS, "items")

    def lines() -> Iterator[str]:
        return _decoded_lines(data) if items is None else map(json.dumps, items)

    @cache
    def date_order() -> Order | None:
        return order_of(_publication_dates(lines(), columns))

    for number, line in enumerate(lines(), 1):
        try:
            if line.strip():
                yield _json_document(_json_row(line, columns), f"{name}:{number}", labelled, date_order)
        except UserError as error:
            yield Unreadable(f"{name}, {'line' if items is None else 'item'} {number}", str(error))


def _decoded_lines(data: bytes) -> Iterator[str]:
    """Each is decoded alone, because such a file is often several joined end to end."""
    return (decode(line[0], "utf-8" if line[0].isascii() else None) for line in _LINE.finditer(data))


def _publication_dates(lines: Iterable[str], columns: ChosenColumns) -> Iterator[object]:
    for line in lines:
        with suppress(UserError):
            yield field_of(_json_row(line, columns), "published")


def _one_json_value(data: bytes) -> list[Any] | None:
    """The documents of a file that is one list, or one object spread over several lines."""
    if re.match(rb"(\xef\xbb\xbf)?\s*(\[|\{[ \t]*[\r\n])", data):
        with suppress(ValueError, RecursionError):
            value = json.loads(decode(data), strict=False)
            return value if isinstance(value, list) else [value]
    return None


def _json_row(line: str, columns: ChosenColumns) -> dict[str, Any]:
    check_size(len(line), DOCUMENT_BYTES)
    try:
        parsed = json.loads(line, strict=False)
    except RecursionError:
        raise UserError("Its JSON is nested too deeply.") from None
    except ValueError as error:
        raise UserError(f"It is not JSON ({getattr(error, 'msg', error)}). Write one object a line.") from None
    if not isinstance(parsed, dict):
        raise UserError('It must be one object, such as {"id": "1", "text": "…"}.')
    row = dict(zip(columns.renamed(map(plain_name, parsed)), parsed.values(), strict=True))
    columns.check(row)
    return row


def _json_document(
    row: dict[str, Any], default_id: str, labelled: bool, order: Callable[[], Order | None]
) -> Submission:
    if row.get("events") is None:
        return submission_of(row, default_id, order)
    submission = submission_of(row, default_id, order, tidy=str)  # the labels' spans index the text as it is given
    if not labelled:
        return submission
    events = labels_of(row["events"], drop_reversed_dates=True)
    used = {next((name for name in names if name in row), "") for names in FIELD_NAMES.values()}
    unused = tuple(key for key, value in row.items() if key not in (*used, *_DERIVED) and value not in (None, ""))
    return submission.but(events=events, reviewed=row.get("reviewed") is not False, unused_keys=unused)
