"""Loading the labelled corpora. docs/benchmarks/quality.md says where each comes from."""

import sys
from collections.abc import Iterable
from pathlib import Path

from benchmarks import nist
from chainapp.chain.knowledge import Example
from chainapp.events import Event, Submission
from chainapp.extraction.trained.dataset import example_of
from chainapp.intake.reading import read_sources

CORPORA = ("muc4", "shootings", "popcorn")
CODED = ("outbreaks", "conflict")  # under codebooks of their own. For measuring only: no shipped model may learn them


def codebook_path(folder: Path, corpus: str) -> Path:
    return folder / corpus / "codebook.toml"


def load(folder: Path, corpus: str, split: str) -> list[Submission]:
    """Read FOLDER/CORPUS/SPLIT.jsonl or, for MUC-4 without that file, NIST's own files in FOLDER/muc4/nist."""
    path = folder / corpus / f"{split}.jsonl"
    if corpus == "muc4" and not path.exists():
        return nist.read_split(path.with_name("nist"), split)
    return read_labelled(path)


def read_labelled(path: Path) -> list[Submission]:
    if not path.is_file():
        raise SystemExit(f"There is no corpus at {path}.")
    documents = []
    for reading in read_sources([path], labelled=True):
        if isinstance(reading, Submission):
            documents.append(reading)
        else:
            print(f"Left out of {path}: {reading.cause}", file=sys.stderr)
    return documents


def labels(documents: Iterable[Submission]) -> dict[str, tuple[Event, ...]]:
    return {document.id: document.events or () for document in documents}


def examples(documents: Iterable[Submission]) -> list[Example]:
    return list(map(example_of, documents))
