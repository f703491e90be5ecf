"""Keeping a set of processes running, and stopping them together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Self

from celery.platforms import set_pdeathsig

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5  # work that is cut short after this is picked up again when its lease ends


class Supervisor:
    """Runs `chainapp` commands as child processes until this one is told to stop."""

    def __init__(self, commands: Mapping[str, Sequence[str]]) -> None:
        self.commands = commands
        self.stopping = threading.Event()
        self.children: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopping.set())
        for name in self.commands:
            self._start(name)
        return self

    def watch(self, seconds: float) -> bool:
        """Wait, then start again any child that has died. Returns False once it is time to stop."""
        if self.stopping.wait(seconds):
            return False
        for name, child in self.children.items():
            if child.poll() is not None:
                logger.warning("The %s ended with status %s; starting it again.", name, child.returncode)
                _end_group(child)
                self._start(name)
        return True

    def keep_running(self) -> None:
        while self.watch(1):
            pass

    def __exit__(self, *_: object) -> None:
        for child in self.children.values():
            child.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self.children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(deadline - time.monotonic(), 0))
            _end_group(child)

    def _start(self, name: str) -> None:
        # -P keeps a folder named `workers` in the current directory from being run instead.
        command = [sys.executable, "-P", "-m", "workers", *self.commands[name]]
        self.children[name] = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            # So that Ctrl-C reaches this process alone, and each child is told once. Not a session of its own:
            # Linux shares the CPU equally between sessions, whatever the priority of their processes.
            process_group=0,
            preexec_fn=partial(set_pdeathsig, "SIGKILL"),  # on Linux they stop even if this process is killed
        )


def _end_group(child: subprocess.Popen[bytes]) -> None:
    """What a killed child had started would otherwise keep its port."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
