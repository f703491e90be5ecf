"""The documents of each stream, and what counts as right in them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora
from chainapp.events import Event, Submission

STREAMS = {
    **{name: (name,) for name in ("muc4", "wire", *corpora.CODED)},
    "changing": ("outbreaks", "conflict", "wire"),  # under the default codebook, and so without their own fields
}
_COUNTRY_ONLY = ("wire", "outbreaks")  # their labels give no town or province, even when the text does


class Arrival(NamedTuple):
    corpus: str
    document: Submission  # labelled

    def labels(self, said: Sequence[Event]) -> list[Event]:
        """The labels. Where they give only the country, they accept any extracted place in it."""
        labels = self.document.events or ()
        return [_accepting(label, said) for label in labels] if self.corpus in _COUNTRY_ONLY else list(labels)


def arrivals(folder: Path, stream: str, split: str, length: int, seed: int) -> list[Arrival]:
    """A random sample of each of the stream's corpora in turn, in equal parts. A small corpus gives all that it has."""
    names, rng = STREAMS[stream], random.Random(seed)
    sample = []
    for part, name in enumerate(names):
        documents = corpora.load(folder, name, split)
        if stream not in corpora.CODED:
            documents = [_without_own_fields(document) for document in documents]
        size = length * (part + 1) // len(names) - length * part // len(names)
        sample += [Arrival(name, document) for document in rng.sample(documents, min(size, len(documents)))]
    return sample


def _without_own_fields(document: Submission) -> Submission:
    return document.but(events=tuple(event.without_fields(event.fields) for event in document.events or ()))


def _accepting(label: Event, said: Sequence[Event]) -> Event:
    if not (country := label.place and label.place.country):
        return label
    inside = (event.place for event in said if event.place and event.place.country == country)
    return label.but(also=label.also.but(place=(*label.also.place, *inside)))
