from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from chainapp.dashboard.summary import summary_text
from chainapp.errors import UserError
from chainapp.extraction.trained.neural import pretrained
from chainapp.operations.teaching import LabelImport
from workers.command import DeskCommand
from workers.inputs import Inputs
from workers.progress import bar
from workers.sheets import is_coding, teach_sheet


class Command(DeskCommand):
    help = "Store labelled documents as reviewed, and learn from them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "sources", nargs="+", metavar="FILE", help="labelled JSON Lines, or a spreadsheet of coding"
        )

    def handle(self, *, sources: list[str], **_: Any) -> None:
        if pretrained.has_extra():
            self._download()
        labels = LabelImport()
        inputs = self._store(sources, labels)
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
        if not (taught or known or unreviewed or labels.counts["textless"]):
            raise UserError('No document has labels. Give each one an "events" list, empty if it reports none.')

    def _store(self, sources: list[str], labels: LabelImport) -> Inputs:
        sheets = [source for source in sources if is_coding(source)]
        rows = Counter[str]()
        inputs = Inputs([source for source in sources if source not in sheets], "Storing", labelled=True)
        for sheet in sheets:
            rows += teach_sheet(Path(sheet), labels, inputs.report)
        for source, batch in inputs.batches(100) if inputs.sources else ():
            labels.add(batch, source)
        for problem in labels.refused:
            inputs.report(problem)
        for note in labels.notes:
            self.stdout.write(note)
        if rows:
            self.stdout.write("Rows: {added:,} added, {updated:,} updated, {unchanged:,} unchanged.".format_map(rows))
            if textless := rows["textless"]:
                self.stdout.write(f"Kept as events, with no text to learn from: {textless:,}.")
            labels.counts.update(taught=rows["added"] + rows["updated"] - textless, known=rows["unchanged"])
            labels.counts.update(textless=textless)
        return inputs

    def _download(self) -> None:
        """Whoever installed the extra wants the neural reader taught too."""
        try:
            pretrained.download()
        except UserError as error:
            self.stderr.write(f"{error}\nThe neural reader will not be fine-tuned.")
