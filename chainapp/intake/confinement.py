"""Reading a file in a process of its own, under caps on memory and CPU time.

The readers' limits catch what can be counted beforehand. This catches the rest, and keeps a parser's crash from
taking a worker or the web server with it.
"""

import io
import os
import pickle
import resource
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any, TypeVar
from zipfile import ZipFile

from chainapp.errors import UserError
from chainapp.events.document import PLAIN_TEXT
from chainapp.intake import limits, media

T = TypeVar("T")

# Below these a file cannot cost much, and starting a process would cost more than reading it.
_SMALL_BYTES = 2 * limits.MEGABYTE
_FEW_TAGS = 20_000


def read_safely(kind: str, reader: Callable[..., Iterable[T]], data: bytes, *arguments: object) -> Iterable[T]:
    """Run `reader(data, *arguments)` in a confined process. It must be a function at the top of its module."""
    return _confined(reader, data, arguments) if _is_risky(kind, data) else reader(data, *arguments)


def _is_risky(kind: str, data: bytes) -> bool:
    if kind == PLAIN_TEXT:
        return False
    # A PDF does not say how far its streams unpack, and the sectors of an Outlook file can be chained in a loop.
    if kind in (media.PDF, media.OUTLOOK) or len(data) > _SMALL_BYTES:
        return True
    if kind in (media.DOCX, media.XLSX):
        with suppress(Exception), ZipFile(io.BytesIO(data)) as archive:  # its reader will say what is wrong with it
            return sum(part.file_size for part in archive.infolist()) > _SMALL_BYTES
    return data.count(b"<") > _FEW_TAGS


def _confined(reader: Callable[..., Iterable[T]], data: bytes, arguments: tuple) -> Iterator[T]:
    memory, seconds = limits.reading_memory(len(data)), limits.reading_seconds(len(data))
    command = [sys.executable, "-P", "-m", __name__, str(memory), str(seconds)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    with Popen(command, stdin=PIPE, stdout=PIPE, env=environment, process_group=0) as process:
        assert process.stdin
        assert process.stdout
        try:
            with suppress(BrokenPipeError), process.stdin:
                pickle.dump((reader, data, arguments), process.stdin)
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    if isinstance(item := pickle.load(process.stdout), UserError):
                        raise item
                    yield item
            status = process.wait()
        finally:
            process.kill()
    if status == -signal.SIGXCPU:
        raise UserError(f"Reading it takes more than the limit of {seconds:,} seconds.")
    if status:
        raise UserError(f"Reading it needs more than the limit of {memory // limits.MEGABYTE:,} MB, or it is damaged.")


def _serve(memory: int, seconds: int) -> None:
    for what, most in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError):  # the system has a lower cap already, or, as macOS for memory, has none to offer
            resource.setrlimit(what, (most, resource.getrlimit(what)[1]))
    reader, data, arguments = pickle.load(sys.stdin.buffer)
    with suppress(BrokenPipeError), sys.stdout.buffer as results:
        for item in _results(reader, data, arguments):
            pickle.dump(item, results)


def _results(reader: Callable[..., Iterable[Any]], data: bytes, arguments: tuple) -> Iterator[Any]:
    try:
        yield from reader(data, *arguments)
    except UserError as error:
        yield error
    except MemoryError:
        sys.exit(1)


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
