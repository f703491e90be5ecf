"""Rebuild the starter models in chainapp/data/starter from the corpora's train splits and the samples."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import cli, corpora
from chainapp.chain.knowledge import Knowledge
from chainapp.events import STARTING_TYPES
from chainapp.extraction.trained.dataset import labelled, samples
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.model import NOTHING_LEARNED, STARTERS
from chainapp.extraction.trained.service import LearnedService
from chainapp.services.filter import Filter
from chainapp.services.gate import Gate
from chainapp.services.neural import Neural
from chainapp.services.trained import Trained

_SERVICES: dict[str, Callable[[Knowledge], LearnedService]] = {one.name: one for one in (Gate, Filter, Trained, Neural)}
_CORPUS_WEIGHT = 0.5


def corpus_documents(folder: Path, name: str) -> Iterator[LabelledDoc]:
    """A corpus as training documents. It says nothing of the types that it never uses, so those are unjudged."""
    examples = corpora.examples(corpora.load(folder, name, "train"))
    used = {event.type for example in examples for event in example.events}
    for document in labelled(examples, Knowledge()):
        events = tuple(event for event in document.events if event.type in STARTING_TYPES.parents)
        example = replace(document.example, events=events, weight=_CORPUS_WEIGHT)
        yield replace(document, example=example, unjudged=frozenset(STARTING_TYPES.parents.keys() - used))


def main() -> None:
    parser = cli.parser(__doc__)
    parser.add_argument("--only", choices=_SERVICES, action="append", help="a service to rebuild; all by default")
    arguments = parser.parse_args()
    folder, services = arguments.corpora, [_SERVICES[name](Knowledge()) for name in arguments.only or _SERVICES]
    if cause := next(filter(None, (service.missing() for service in services)), None):
        raise SystemExit(cause)
    # The samples come last, so that their broad coding rules prevail over the corpora's narrow ones.
    datasets = [document for name in corpora.CORPORA for document in corpus_documents(folder, name)], samples()
    sizes = {}
    for service in services:
        model = NOTHING_LEARNED
        for documents in datasets:
            model = service.taught(documents, model)
        sizes[service.name] = (STARTERS / f"{service.name}.npz").write_bytes(model.to_bytes())
    cli.report({"documents": sum(map(len, datasets)), "bytes": sizes})


if __name__ == "__main__":
    main()
