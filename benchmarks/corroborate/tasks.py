"""Sources with their labels and searches, and the accuracy of each way of reconciling them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from benchmarks import scoring
from benchmarks.corroborate.archive import ScratchArchive
from benchmarks.corroborate.baselines import BaselineConfig, Rule, reconciled
from chainapp.events import STARTING_TYPES, Event, Submission
from chainapp.incidents.cases import case_of
from chainapp.incidents.fields import CONTESTED, with_value
from chainapp.incidents.inquiry import ExpansionTerm, Inquiry
from chainapp.incidents.matching import Matcher
from chainapp.incidents.report_text import ReportText
from learning.corroboration import Case, reconcile
from learning.network import Weights

SCORED_AS = {"perpetrator": "shooter", "killed": "killed", "wounded": "wounded", "place": "city"}
# One for each field, as in the agent that the paper compares with.
_WORDS = ("", "identified arrested charged", "killed dead died", "injured wounded hospital", "city county area")
TEMPLATES = [ExpansionTerm(words, np.eye(len(_WORDS))[number].tolist()) for number, words in enumerate(_WORDS)]
EXPANSIONS: dict[str, Callable[[Inquiry], Sequence[ExpansionTerm]]] = {
    "templates": lambda inquiry: TEMPLATES,
    "agent": lambda inquiry: inquiry.feedback_terms,
}


class Task:
    """Sources to reconcile. All searches are made at once, since the next archive takes the place of this one."""

    def __init__(self, sources: Sequence[Submission], archive: ScratchArchive) -> None:
        self.labels = [label for source in sources for label in source.events or ()]
        self.inquiries = [Inquiry(archive.source(one), archive.search, Matcher(), STARTING_TYPES) for one in sources]
        self.cases: dict[str, Case] = {}
        self._reports: dict[str, Sequence[list[ReportText]]] = {}
        for name, expansions in EXPANSIONS.items():
            pairs = zip(self.inquiries, self.labels, strict=True)
            built = [case_of(one, expansions(one), partial(self._credit, label)) for one, label in pairs]
            self.cases[name] = Case.stacked([case for case, _ in built])
            self._reports[name] = [reports for _, reports in built]

    def score(self, events: Sequence[Event]) -> dict[str, float]:
        gold, said = ({str(at): [event] for at, event in enumerate(side)} for side in (self.labels, events))
        return scoring.shootings(gold, said)

    def source_only(self) -> dict[str, float]:
        return self.score([inquiry.source.event for inquiry in self.inquiries])

    def by_rule(self, rule: Rule, setting: BaselineConfig) -> dict[str, float]:
        return self.score([reconciled(inquiry, rule, setting) for inquiry in self.inquiries])

    def by_agent(self, name: str, weights: Weights) -> dict[str, float]:
        return self._score_of(name, reconcile(weights, self.cases[name]))

    def oracle(self) -> dict[str, float]:
        """Each field from the best of all the documents that any of the agent's queries would let it read."""
        return self._score_of("agent", self.cases["agent"].credit.argmax(axis=1))

    def _score_of(self, name: str, chosen_documents: np.ndarray) -> dict[str, float]:
        events = []
        for reports, row in zip(self._reports[name], chosen_documents, strict=True):
            event = reports[0].event
            for field, document_index in zip(CONTESTED, row, strict=True):
                event = with_value(event, field, reports[document_index].event)
            events.append(event)
        return self.score(events)

    def _credit(self, label: Event, event: Event, field: str) -> float:
        """What a value adds to accuracy. Each field counts for a quarter of the mean, however few labels it has."""
        name = SCORED_AS.get(field, "")
        is_right = dict(scoring.shooting_marks(event, label)).get(name)
        return len(self.labels) / self._labelled[name] / len(SCORED_AS) if is_right else 0

    @cached_property
    def _labelled(self) -> Counter[str]:
        return Counter(name for label in self.labels for name, _ in scoring.shooting_marks(label, label))
