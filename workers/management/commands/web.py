from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from gunicorn.app.base import BaseApplication

from chainapp.environment import option
from workers.command import DeskCommand


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: 8000)")


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class Server(BaseApplication):
    def __init__(self, bind: str) -> None:
        self.bind = bind
        super().__init__()

    def load_config(self) -> None:
        config = {
            "bind": self.bind,
            "workers": option("WEB_PROCESSES", 2),
            "threads": 4,
            "preload_app": True,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        import_module(settings.ROOT_URLCONF)  # once, before the fork, rather than during each process's first request
        connection.close()
        return WSGIHandler()


class Command(DeskCommand):
    help = "Start only the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        Server(address(host, port)).run()
