from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import Network
from chainapp.extraction.trained.relevance import sentence_relevance
from chainapp.extraction.trained.service import LearnedService

_THRESHOLD = 0.35
_SHORT = 200  # tokens. A shorter text has less to save and less to spare, so its threshold is lower


class Filter(LearnedService):
    """Narrows a document to the sentences that may tell of an event."""

    name = "filter"
    stage = Stage.FILTER
    provides = frozenset({"passages"})

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not (doc := self.doc(resource)):
            return {"passages": ()}
        probabilities = sentence_relevance(self.model.by_name["sentence"], doc)
        kept = probabilities >= _THRESHOLD * min(len(doc.text.words) / _SHORT, 1)
        body = [(one, is_kept) for one, is_kept in zip(doc.text.sentences, kept, strict=True) if doc.in_body(one)]
        runs = [[sentence for sentence, _ in run] for is_kept, run in groupby(body, lambda pair: pair[1]) if is_kept]
        return {"passages": tuple(doc.text.span(run[0].start, run[-1].stop) for run in runs)}

    def fit(self, documents: Sequence[LabelledDoc], parents: Mapping[str, Network]) -> Mapping[str, Network]:
        from chainapp.extraction.trained.training import train_filter

        return train_filter(documents, parents)
