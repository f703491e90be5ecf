"""Rebuild the starter models in chainapp/data/starter from the samples and the corpora's train splits."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import cli, corpora
from chainapp.chain.knowledge import Knowledge
from chainapp.events import STARTING_TYPES
from chainapp.extractor.course import NOTHING_LEARNED, labelled, samples
from chainapp.extractor.labels import Labelled
from chainapp.extractor.model import STARTERS
from chainapp.services.filter import Filter
from chainapp.services.gate import Gate
from chainapp.services.trained import Trained

_CORPUS_WEIGHT = 0.5


def starter_documents(folder: Path) -> list[Labelled]:
    return [*labelled(samples(), Knowledge()), *(one for name in corpora.CORPORA for one in _corpus(folder, name))]


def _corpus(folder: Path, name: str) -> Iterator[Labelled]:
    """A corpus has its own coding rules. It says nothing of the types that it never uses."""
    examples = corpora.examples(corpora.load(folder, name, "train"))
    used = {event.type for example in examples for event in example.events}
    for document in labelled(examples, Knowledge()):
        events = tuple(event for event in document.events if event.type in STARTING_TYPES.parents)
        example = replace(document.example, events=events, weight=_CORPUS_WEIGHT)
        yield replace(document, example=example, unjudged=frozenset(STARTING_TYPES.parents.keys() - used))


def main() -> None:
    documents = starter_documents(cli.parser(__doc__).parse_args().corpora)
    STARTERS.mkdir(exist_ok=True)
    sizes = {
        service.name: (STARTERS / f"{service.name}.npz").write_bytes(
            service.taught(documents, NOTHING_LEARNED).to_bytes()
        )
        for service in (Gate(Knowledge()), Filter(Knowledge()), Trained(Knowledge()))
    }
    cli.report({"documents": len(documents), "bytes": sizes})


if __name__ == "__main__":
    main()
