"""A desk that is thrown away. Import what needs Django only once it is open."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command


@contextmanager
def scratch_desk() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"CHAINAPP_HOME": home, "CHAINAPP_DATABASE_URL": "", "CHAINAPP_BROKER_URL": ""}
        os.environ["DJANGO_SETTINGS_MODULE"] = "chainapp.settings"
        django.setup()
        call_command("migrate", verbosity=0, skip_checks=True)
        yield
