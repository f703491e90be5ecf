"""The base of Chainapp's commands."""

from typing import Any

from django.core.management import BaseCommand


class DeskCommand(BaseCommand):
    """A command that sets the desk up on first use."""

    requires_system_checks = []  # they import every view, which a command has no use for

    def execute(self, *args: Any, **options: Any) -> Any:
        from django.core.management import call_command

        call_command("migrate", verbosity=0, skip_checks=True)
        return super().execute(*args, **options)
