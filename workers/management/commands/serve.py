import socket
from argparse import ArgumentParser
from typing import Any

from django.db import connection

from chainapp.chain.toolbox import service_classes
from chainapp.errors import UserError
from chainapp.jobs.kinds import QUEUES
from chainapp.nlp.places.index import open_index
from chainapp.operations.demo import load_demo
from workers.command import DeskCommand
from workers.management.commands.web import add_address, address, announcement, reachable
from workers.management.commands.worker import worker_commands
from workers.supervisor import Supervisor


class Command(DeskCommand):
    help = "Start the web server, the workers and the scheduler. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)
        parser.add_argument("--demo", action="store_true", help="first load about 150 fictional documents")

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        _check_free(host, port)
        service_classes()  # a package's faulty service would otherwise fail every document
        open_index()  # its first use builds it, which no analyst's request should wait for
        if demo:
            load_demo()
        greeting = announcement(host, port)
        connection.close()
        commands = {
            "web server": ["web", "--host", host, "--port", str(port)],
            **worker_commands(QUEUES),
            "scheduler": ["scheduler"],
        }
        with Supervisor(commands) as supervisor:
            while not _is_listening(host, port):
                if not supervisor.watch(0.1):
                    return
            print(greeting, flush=True)
            supervisor.keep_running()


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on {address(host, port)}: {error}. Choose another --port.") from error


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((reachable(host), port), timeout=1).close()
    except OSError:
        return False
    return True
