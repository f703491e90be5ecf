"""Programs that can be killed and started again."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil

T = TypeVar("T")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition: Callable[[], T], seconds: float = 90) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting after {seconds:g} seconds.")
        time.sleep(0.2)
    return result


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


class Program:
    """A child process that runs inside a `with` block, and adds its output to a log."""

    def __init__(self, command: Sequence[object], log: Path, **options: Any) -> None:
        self.command, self.log, self.options = list(map(str, command)), log, options

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        """Kill the process and all that it has started, with no warning."""
        kill(family(self.process))
        self.process.wait()

    def revive(self) -> None:
        if self.process.poll() is not None:
            self._start()

    def _start(self) -> None:
        with self.log.open("ab") as log:
            self.process = psutil.Popen(self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options)
