"""The two ways to run a desk, each with what can be killed in it."""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.desks.desk import Desk
from benchmarks.desks.programs import Program, family, kill
from benchmarks.desks.servers import servers
from chainapp.jobs.kinds import QUEUES

VARIABLES = {"CHAINAPP_API_REQUESTS_A_MINUTE": "1000000", "CHAINAPP_WEB_PROCESSES": "1"}


class Deployment(NamedTuple):
    desk: Desk  # for commands. This process is attached to its database
    programs: list[Program]
    victims: dict[str, Callable[[], bool]]  # each kills something, and says whether there was anything to kill


@contextmanager
def embedded(folder: Path, port: int) -> Iterator[Deployment]:
    """A desk with the embedded broker, and the ways to kill it.

    `chainapp serve` starts its own children again. SQLite lives in every process, so it dies when they all do.
    """
    desk = Desk(folder / "home", **VARIABLES, CHAINAPP_WORKER_PROCESSES="2")
    desk.attach()

    def lose_messages() -> bool:
        messages = list((desk.home / "broker").glob("*.msg"))
        for message in messages:
            message.unlink(missing_ok=True)
        return bool(messages)

    with desk.program("serve", "--port", port) as serve:
        victims: dict[str, Callable[[], bool]] = {"database": partial(_kill_whole, serve), "broker": lose_messages}
        yield Deployment(desk, [serve], _processes([serve]) | victims)


@contextmanager
def separate(folder: Path, port: int) -> Iterator[Deployment]:
    """A desk in which each process has a home of its own, as if on its own host."""
    commands = [
        ["web", "--port", str(port)],
        *(["worker", "--queues", queue, "--processes", "1"] for queue in ("documents", *QUEUES)),
        ["scheduler"],
    ]
    with servers() as running, ExitStack() as stack:
        desk, *hosts = (Desk(folder / f"host{n}", **VARIABLES, **running.variables) for n in range(len(commands) + 1))
        desk.attach()
        programs = [stack.enter_context(host.program(*command)) for host, command in zip(hosts, commands, strict=True)]
        shared = {"database": running.database, "broker": running.broker}
        victims = {name: partial(_kill_whole, server) for name, server in shared.items()}
        yield Deployment(desk, [*shared.values(), *programs], _processes(programs) | victims)


SETUPS = {"embedded": embedded, "postgresql_redis": separate}


def _processes(programs: list[Program]) -> dict[str, Callable[[], bool]]:
    return {
        "document worker": partial(_kill_command, programs, "documents"),
        "document worker's child": partial(_kill_command, programs, "documents", only_a_child=True),
        "learning worker": partial(_kill_command, programs, "learning"),
        "slow worker": partial(_kill_command, programs, "slow"),
        "web server": partial(_kill_command, programs, "web"),
        "scheduler": partial(_kill_command, programs, "scheduler"),
    }


def _kill_whole(program: Program) -> bool:
    program.kill()
    return True


def _kill_command(programs: list[Program], word: str, only_a_child: bool = False) -> bool:
    """Kill the `chainapp` command with this word in it, among the descendants of these programs only."""
    with suppress(psutil.NoSuchProcess):
        found = [process for program in programs for process in family(program.process) if word in process.cmdline()]
        choices = [process for process in found if (process.parent() in found) == only_a_child]
        if choices:
            kill(family(random.choice(choices)))
            return True
    return False
