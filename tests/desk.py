"""A real desk in a home of its own, driven through the `chainapp` command."""

import os
import re
import signal
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

from benchmarks.desks import desk
from benchmarks.desks.programs import free_port


class Desk(desk.Desk):
    @classmethod
    def on_test_database(cls, own_home=None, **variables):
        """One that shares the test's database and broker. With `own_home` it shares nothing else, if it can."""
        variables["CHAINAPP_BROKER_URL"] = settings.BROKER_URL
        if server := os.environ.get("CHAINAPP_DATABASE_URL"):
            variables["CHAINAPP_DATABASE_URL"] = f"{server.rpartition('/')[0]}/{connection.settings_dict['NAME']}"
        return cls(own_home if own_home and server and settings.BROKER_URL else settings.HOME, **variables)

    @contextmanager
    def serving(self, *arguments):
        server = self.start("serve", "--port", free_port(), *arguments, start_new_session=True)
        try:
            server.url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            yield server
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=30)
