from typing import Any

from chainapp.dashboard.versions import fate
from chainapp.feedback.updating import rebuild
from workers.command import DeskCommand
from workers.progress import bar


class Command(DeskCommand):
    help = "Derive every reward again from the traces, and the policy from the rewards."

    def handle(self, **_: Any) -> None:
        version = rebuild(progress=bar)
        self.stdout.write(fate(version) if version else "The policy stays: it is frozen, or it is up to date.")
