import sys
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from gunicorn.app.base import BaseApplication

from chainapp.review.accounts import setup_path
from workers.command import DeskCommand


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: 8000)")


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def reachable(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def announcement(host: str, port: int) -> str:
    url = settings.PUBLIC_URL or f"http://{address(reachable(host), port)}"
    running = f"Chainapp is running at {url}/ with its home in {settings.HOME}. Ctrl-C stops it."
    setup = setup_path()
    return f"{running}\nCreate the admin with this link, which works once:\n\n    {url}{setup}\n" if setup else running


class Server(BaseApplication):
    def __init__(self, bind: str, greeting: str) -> None:
        self.bind, self.greeting = bind, greeting
        super().__init__()

    def load_config(self) -> None:
        config = {
            "bind": self.bind,
            "workers": settings.WEB_PROCESSES,
            "threads": 4,
            "keepalive": 0,  # a kept connection is tied to one process, and waits for it while another is idle
            "preload_app": True,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "when_ready": lambda _: print(self.greeting, flush=True),
            "control_socket_disable": True,
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        import_module(settings.ROOT_URLCONF)  # once, before the fork, rather than during each process's first request
        connection.close()
        # After each query a thread waits this long for a busy one to let it run, and a page makes dozens.
        sys.setswitchinterval(0.0005)
        return WSGIHandler()


class Command(DeskCommand):
    help = "Start only the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        settings.ALLOWED_HOSTS.append(address(host, port).rpartition(":")[0])  # it is in the link that is printed
        Server(address(host, port), announcement(host, port)).run()
