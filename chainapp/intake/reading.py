"""From files, folders and URLs to submissions."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO
from urllib.parse import unquote, urlsplit

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake import media
from chainapp.intake.addresses import host_of
from chainapp.intake.articles import check_whole
from chainapp.intake.confinement import read_safely
from chainapp.intake.limits import COLLECTION_BYTES, DOCUMENT_BYTES, check_size
from chainapp.intake.rows import ANY_COLUMNS, ChosenColumns, Reading, Unreadable, read_json_lines
from chainapp.intake.tables import read_csv, read_xlsx
from chainapp.intake.text import storable

_ROW_READERS = {media.JSON_LINES: read_json_lines, media.CSV: read_csv, media.XLSX: read_xlsx}
_COLLECTIONS = {*_ROW_READERS, media.MAILBOX, media.FEED}
_LARGE_SUFFIXES = {suffix for kind in _COLLECTIONS - {media.FEED} for suffix in media.SUFFIXES[kind]}
_UNCOUNTED_SUFFIXES = _LARGE_SUFFIXES.union(media.SUFFIXES[media.FEED]) - {".jsonl"}
_SYSTEM_FILES = (".", "~$", "Thumbs.db", "desktop.ini", "__MACOSX")


def read_sources(
    sources: Iterable[str | Path], labelled: bool = False, columns: ChosenColumns = ANY_COLUMNS
) -> Iterator[Reading]:
    """Every document in these files, folders and URLs. Labels are read only if `labelled`."""
    for source in map(str, sources):
        if "://" in source:
            yield from read_url(source, labelled, columns)
        elif os.path.isdir(source):  # noqa: PTH112 (Path's version raises for a name that is too long)
            yield from _read_folder(Path(source), labelled, columns)
        else:
            yield from _read_path(Path(source), Path(source).name, labelled, columns)


def expected_count(sources: Iterable[str]) -> int | None:
    """About how many documents there are, where a quick look can tell."""
    count = 0
    try:
        for path in map(Path, sources):
            suffix = path.suffix.lower()
            if not path.is_file() or path.stat().st_size > COLLECTION_BYTES or suffix in _UNCOUNTED_SUFFIXES:
                return None
            with path.open("rb") as file:
                count += sum(1 for _ in file) if suffix == ".jsonl" else 1
    except OSError:
        return None
    return count


def read_url(url: str, labelled: bool = False, columns: ChosenColumns = ANY_COLUMNS) -> Iterator[Reading]:
    from chainapp.intake.web import fetch

    try:
        reply = fetch(url)
        kind = media.media_type_of(unquote(urlsplit(reply.url).path), reply.body, reply.content_type)
        name = host_of(reply.url) if kind == media.FEED else reply.url  # a feed's address may hold a key
        name = name.partition("?")[0] if kind in _COLLECTIONS else name
        yield from _read(name, reply.body, kind, labelled, columns, reply.content_type, reply.url)
    except UserError as error:
        yield Unreadable(url, str(error))


def read_file(
    name: str, file: IO[bytes], size: int, labelled: bool = False, columns: ChosenColumns = ANY_COLUMNS
) -> Iterator[Reading]:
    name = storable(name)
    limit = COLLECTION_BYTES if PurePath(name).suffix.lower() in _LARGE_SUFFIXES else DOCUMENT_BYTES
    try:
        check_size(size, limit)
        data = file.read(size or limit + 1)  # a pipe has no size
        check_size(len(data), limit)
        yield from _read(name, data, media.media_type_of(name, data), labelled, columns)
    except UserError as error:
        yield Unreadable(name, str(error))


def _read_folder(folder: Path, labelled: bool, columns: ChosenColumns) -> Iterator[Reading]:
    closed: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not name.startswith(_SYSTEM_FILES))
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(_SYSTEM_FILES)):
            if not path.is_fifo():
                yield from _read_path(path, str(path.relative_to(folder)), labelled, columns)
    yield from (Unreadable(error.filename, f"{error.strerror}.") for error in closed)


def _read_path(path: Path, name: str, labelled: bool, columns: ChosenColumns) -> Iterator[Reading]:
    try:
        with path.open("rb") as file:
            yield from read_file(name, file, path.stat().st_size if path.is_file() else 0, labelled, columns)
    except OSError as error:
        yield Unreadable(str(path), f"{error.strerror}.")


def _read(
    name: str, data: bytes, kind: str, labelled: bool, columns: ChosenColumns, content_type: str = "", url: str = ""
) -> Iterable[Reading]:
    if kind in _ROW_READERS:
        return read_safely(kind, _rows, data, name, kind, labelled, columns)
    if kind == media.FEED:
        from chainapp.intake.feeds import read_feed

        return read_feed(name, data, content_type, url).items
    if kind == media.FEED_LIST:
        raise UserError("It is a list of feeds (OPML). To follow them, import it under Sources.")
    if kind == media.MAILBOX:
        from chainapp.intake.mail import read_mailbox

        return read_mailbox(name, data)
    check_whole(data, kind)
    return [Submission(name, data, media.with_charset(kind, content_type), url=url)]


def _rows(data: bytes, name: str, kind: str, labelled: bool, columns: ChosenColumns) -> Iterator[Reading]:
    readings = _ROW_READERS[kind](name, data, labelled, columns)
    first = next(readings, None)
    if first is None:
        raise UserError("It has no documents in it.")
    yield first
    yield from readings
