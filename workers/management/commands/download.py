from typing import Any

from django.core.management import BaseCommand

from chainapp.extraction.trained.neural.pretrained import download, models_folder


class Command(BaseCommand):
    help = "Fetch the neural reader's model from Hugging Face: 24 MB, and 134 MB more with the `neural` extra."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        download()
        self.stdout.write(f"The neural reader's model is in {models_folder()}. Restart Chainapp to use it.")
