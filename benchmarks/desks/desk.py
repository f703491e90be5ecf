"""A real desk in a home of its own, driven through the `chainapp` command."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import django

from benchmarks.desks.programs import Program


class Desk:
    """One host of a desk. Several with different homes and the same servers make up one desk."""

    def __init__(self, home: Path, **variables: str) -> None:
        self.home = home
        self.variables = {"CHAINAPP_HOME": str(home), "CHAINAPP_WORKER_PROCESSES": "1", **variables}
        self.env = _without_settings() | self.variables

    def start(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        return subprocess.Popen(_command(arguments), env=self.env, text=True, stdout=subprocess.PIPE, **options)

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(_command(arguments), env=self.env, text=True, capture_output=True, timeout=600)

    def program(self, *arguments: object) -> Program:
        """A command that runs until it is stopped. Its log is in the home."""
        self.home.mkdir(parents=True, exist_ok=True)
        return Program(_command(arguments), self.home / f"{arguments[0]}.log", env=self.env)

    def attach(self) -> None:
        """Give this process the desk's database. It works once: import what needs Django afterwards."""
        os.environ.clear()
        os.environ.update(self.env, DJANGO_SETTINGS_MODULE="chainapp.settings")
        django.setup()

        from workers.command import DeskCommand

        DeskCommand().set_up()


def is_healthy(url: str) -> bool:
    try:
        with urlopen(f"{url}/healthz", timeout=5):
            return True
    except OSError:
        return False


def _command(arguments: tuple[object, ...]) -> list[str]:
    return [sys.executable, "-m", "workers", *map(str, arguments)]


def _without_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("CHAINAPP_")}
