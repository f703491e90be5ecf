from typing import Any

from django.core.management import BaseCommand

from chainapp.errors import UserError
from chainapp.extractor.encoder import FILES, REPOSITORY, REVISION, folder


class Command(BaseCommand):
    help = "Fetch the neural reader's model (24 MB) from Hugging Face."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import HfHubHTTPError

        try:
            for name in FILES:
                hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder())
        except (OSError, HfHubHTTPError) as error:
            raise UserError(f"Could not fetch {REPOSITORY} into {folder()}: {error}") from error
        self.stdout.write(f"The neural reader's model is in {folder()}. Restart Chainapp to use it.")
