from argparse import ArgumentParser
from typing import Any

from chainapp.dashboard.summary import summary_text
from chainapp.errors import UserError
from chainapp.extraction.trained.neural import pretrained
from chainapp.operations.teaching import LabelImport
from workers.command import DeskCommand
from workers.inputs import Inputs
from workers.progress import bar


class Command(DeskCommand):
    help = "Store labelled documents as reviewed, and learn from them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="+", metavar="FILE", help="labelled JSON Lines, or a GTD file")

    def handle(self, *, sources: list[str], **_: Any) -> None:
        if pretrained.has_extra():
            self._download()
        labels, inputs = LabelImport(), Inputs(sources, "Storing", labelled=True)
        for source, batch in inputs.batches(100):
            labels.add(batch, source)
        taught, known, unlabelled = (labels.counts[key] for key in ("taught", "known", "unlabelled"))
        versions = []
        if taught or known:
            versions = labels.learn(bar)
            self.stdout.write(f"Taught: {taught:,}. Known already: {known:,}. Skipped as unlabelled: {unlabelled:,}.")
        if unreviewed := labels.counts["unreviewed"]:
            self.stdout.write(f"Put in the review queue, since nobody has reviewed them: {unreviewed:,}.")
        if taught or known:
            self.stdout.write(summary_text(versions))
        inputs.finish()
        if not (taught or known or unreviewed):
            raise UserError('No document has labels. Give each one an "events" list, empty if it reports none.')

    def _download(self) -> None:
        """Whoever installed the extra wants the neural reader taught too."""
        try:
            pretrained.download()
        except UserError as error:
            self.stderr.write(f"{error}\nThe neural reader will not be fine-tuned.")
