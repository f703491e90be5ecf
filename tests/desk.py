"""A real desk in a home of its own, driven through the `chainapp` command."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from django.conf import settings
from django.db import connection


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return result


class Desk:
    def __init__(self, home, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CHAINAPP_")}
        self.env = inherited | {"CHAINAPP_HOME": str(home), "CHAINAPP_WORKER_PROCESSES": "1", **variables}

    @classmethod
    def on_test_database(cls):
        """One that shares the test's database and broker, so that the test can see what its workers do."""
        variables = {"CHAINAPP_BROKER_URL": settings.BROKER_URL}
        if server := os.environ.get("CHAINAPP_DATABASE_URL"):
            variables["CHAINAPP_DATABASE_URL"] = f"{server.rpartition('/')[0]}/{connection.settings_dict['NAME']}"
        return cls(settings.HOME, **variables)

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "workers", *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, text=True, stdout=subprocess.PIPE, **options)

    def run(self, *arguments):
        process = self.start(*arguments, stderr=subprocess.PIPE)
        output = process.communicate(timeout=200)
        return subprocess.CompletedProcess(process.args, process.returncode, *output)

    @contextmanager
    def serving(self, *arguments):
        server = self.start("serve", "--port", free_port(), *arguments, start_new_session=True)
        try:
            server.url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            yield server
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=30)
