"""Past coding in spreadsheets, for `teach`."""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from chainapp.errors import UserError
from chainapp.intake import gtd
from chainapp.intake.limits import COLLECTION_BYTES, check_size
from chainapp.intake.rows import Unreadable, plain_name
from chainapp.intake.sheets import SUFFIXES
from chainapp.intake.text import storable
from chainapp.operations.teaching import LabelImport
from chainapp.registry.knowledge import current_knowledge
from chainapp.sheets.columns import IGNORE, use_label
from chainapp.sheets.importing import CodingImport, adopt_mapping, in_batches, open_sheet
from chainapp.sheets.mapping import guess_mapping
from chainapp.sheets.survey import survey_of

_ADVICE = "To set what each column holds, upload the file under Admin, Import a spreadsheet."


def read_whole(path: Path) -> bytes:
    check_size(path.stat().st_size, COLLECTION_BYTES)
    return path.read_bytes()


def is_coding(source: str) -> bool:
    """Whether it is a spreadsheet, other than the GTD's, which has a reader of its own."""
    path = Path(source)
    if "://" in source or path.suffix.lower() not in SUFFIXES:
        return False
    try:
        return not gtd.COLUMNS.issubset(map(plain_name, open_sheet(path.name, read_whole(path))[0].headings))
    except (UserError, OSError):
        return path.is_file()  # reading it will say what is wrong


def teach_sheet(path: Path, labels: LabelImport, report: Callable[[Unreadable], None]) -> Counter[str]:
    """Import a file by its saved or guessed mapping. Returns the number of rows of each outcome."""
    name, counts = storable(path.name), Counter[str]()
    try:
        data = read_whole(path)
        survey = survey_of(*open_sheet(name, data))
        guess = guess_mapping(survey, current_knowledge().codebook)
        try:
            mapping, notes = adopt_mapping(guess, survey)
        except UserError as error:
            raise UserError(f"{error} {_ADVICE}") from None
        read = [f"{heading} → {use_label(use)}" for heading, use in mapping.uses.items() if use != IGNORE]
        tqdm.write(f"Columns of {name}: {'; '.join(read)}.", file=sys.stderr)
        if others := survey.layout.other_sheets:
            notes.append(f"Sheets of {name} with other headings, which were not read: {', '.join(others)}.")
        labels.notes |= dict.fromkeys(notes)
        coding = CodingImport(name, survey, mapping, labels)
        pause = 0.1 if sys.stderr.isatty() else 5
        with tqdm(desc="Storing", total=survey.rows, unit=" rows", mininterval=pause) as bar:
            for batch in in_batches(open_sheet(name, data)[1]):
                result = coding.store(coding.read(batch))
                counts += result.counts
                labels.notes |= dict.fromkeys(result.notes)
                for line, cause in result.failures:
                    report(Unreadable(f"{name}, {line.label}", cause))
                bar.update(len(batch))
    except UserError as error:
        report(Unreadable(name, str(error)))
    return counts
