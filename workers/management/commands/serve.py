import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from chainapp.desk.accounts import setup_path
from chainapp.desk.demo import load_demo
from chainapp.environment import option
from chainapp.errors import UserError
from chainapp.places.index import open_index
from workers.command import DeskCommand
from workers.management.commands.web import add_address, address
from workers.supervisor import Supervisor


class Command(DeskCommand):
    help = "Start the web server, the workers and the scheduler. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)
        parser.add_argument("--demo", action="store_true", help="first load about 150 fictional documents")

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        _check_free(host, port)
        open_index()  # its first use builds it, which no analyst's request should wait for
        if demo:
            load_demo()
        setup = setup_path()
        connection.close()
        processes = option("WORKER_PROCESSES", min(os.cpu_count() or 1, 4))
        commands = {
            "web server": ["web", "--host", host, "--port", str(port)],
            "document worker": ["worker", "--queues", "documents", "--processes", str(processes)],
            "slow worker": ["worker", "--queues", "slow", "--processes", "2"],
            "learning worker": ["worker", "--queues", "learning"],
            "scheduler": ["scheduler"],
        }
        with Supervisor(commands) as supervisor:
            while not _is_listening(host, port):
                if not supervisor.watch(0.1):
                    return
            self._announce(settings.PUBLIC_URL or f"http://{address(_reachable(host), port)}", setup)
            while supervisor.watch(1):
                pass

    def _announce(self, url: str, setup: str | None) -> None:
        self.stdout.write(f"Chainapp is running at {url}/ with its data in {settings.HOME}. Ctrl-C stops it.")
        if setup:
            self.stdout.write(f"Create the admin with this link, which works once:\n\n    {url}{setup}\n\n")
        self.stdout.flush()


def _reachable(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on {address(host, port)}: {error}. Choose another --port.") from error


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((_reachable(host), port), timeout=1).close()
    except OSError:
        return False
    return True
