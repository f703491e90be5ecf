from argparse import ArgumentParser
from typing import Any

from chainapp.errors import UserError
from chainapp.models import User
from chainapp.review.accounts import reset_password, user_called
from workers.command import DeskCommand


class Command(DeskCommand):
    help = "Give a user who has lost their password a new one, and print it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        users = User.objects.filter(is_active=True).order_by("username")
        if not ((user := user_called(username)) and user.is_active):
            names = ", ".join(users.values_list("username", flat=True)) or "none yet; `chainapp serve` prints a link"
            raise UserError(f"No active user is called “{username}”. Users: {names}.")
        self.stdout.write(reset_password(user))
