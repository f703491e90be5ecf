"""Training the agent on reviews, and the matcher on merges and splits. Each must pass the promotion test."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from chainapp.events import Event
from chainapp.events.comparison import is_area
from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.cases import case_of
from chainapp.incidents.examples import MachineArchive, SettledExample, examples
from chainapp.incidents.features import symmetric_features
from chainapp.incidents.fields import agree, contested
from chainapp.incidents.inquiry import Inquiry
from chainapp.incidents.live import AGENT, MATCHER, agent_bytes, live_agent, live_matcher
from chainapp.incidents.matching import MERGE_THRESHOLD, Matcher, RankingExample, softmax_with_null
from chainapp.incidents.reconciling import Dossier
from chainapp.incidents.report_text import ReportText, report_texts
from chainapp.models import Match, Version
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.versions import frozen_names, offer
from learning import corroboration
from learning.corroboration import SOURCE, Case, CorroborationConfig, reconcile
from learning.promotion import compare

MIN_EXAMPLES, MIN_PAIRS = 40, 12
MAX_PAIRS = 1000
HOLD_OUT_ONE_IN = 4  # documents or decisions. It is always the same ones, so that no version has learned from them
_L2 = 5  # the penalty that keeps the matcher near the weights that Chainapp ships


class _TrainingCase(NamedTuple):
    case: Case
    by_rule: float  # the accuracy of the confidence rule


def train_agent(keys: Sequence[str] = ()) -> list[Version]:
    if AGENT in frozen_names() or len(known := examples()) < MIN_EXAMPLES:
        return []
    archive = MachineArchive()
    train_set: list[_TrainingCase] = []
    held_out: list[_TrainingCase] = []
    for example in known:
        (train_set if example.document % HOLD_OUT_ONE_IN else held_out).extend(_training_cases(example, archive))
    promising = sum((case.credit > case.credit[SOURCE]).any() for case, _ in train_set)
    if promising < MIN_EXAMPLES // 2 or not held_out:
        return []
    config = replace(CorroborationConfig(), updates=min(CorroborationConfig.updates, len(train_set)))
    candidate = corroboration.train(Case.stacked([case for case, _ in train_set]), seed=0, config=config)
    tests, live = Case.stacked([case for case, _ in held_out]), live_agent()
    live_scores = tests.accuracy(reconcile(live, tests)).tolist() if live else [one.by_rule for one in held_out]
    promotion_test = compare(tests.accuracy(reconcile(candidate, tests)).tolist(), live_scores, [1] * len(held_out))
    return [offer(AGENT, agent_bytes(candidate, contested(current_knowledge().codebook)), promotion_test)]


def _training_cases(example: SettledExample, archive: MachineArchive) -> Iterator[_TrainingCase]:
    types, credit = current_knowledge().types, partial(_credit, example)
    for source in _sources(example, archive):
        inquiry = Inquiry(source, archive.search, live_matcher(), types)
        grouped = [source, *(one for one in inquiry.page if inquiry.pair_probability(one) >= MERGE_THRESHOLD)]
        by_rule = Dossier([replace(one, id=at) for at, one in enumerate(grouped)], types).event
        case, _ = case_of(inquiry, inquiry.feedback_terms, credit)
        yield _TrainingCase(case, sum(credit(by_rule, field) for field in example.fields))


def _sources(example: SettledExample, archive: MachineArchive) -> Iterator[ReportText]:
    """The sources to train on: a document, and its headline alone as an alert whose full report is in the archive."""
    for whole in archive.of([example.document])[0][:1]:
        yield whole
        if whole.headline != whole.text:
            events = archive.read_by_rule(whole.headline, whole.published) or [Event(whole.event.type)]
            yield report_texts(0, events, whole.headline, published=whole.published, codebook=whole.codebook)[0]


def _credit(example: SettledExample, event: Event, field: str) -> float:
    label = example.label
    if field not in example.fields or not agree(event, label, field):
        return 0
    vaguer = {
        "place": event.place and label.place and is_area(event.place) and not is_area(label.place),
        "date": event.date and label.date and label.date.start and not event.date.start,
    }
    return 0 if vaguer.get(field) else 1 / len(example.fields)


def train_matcher(keys: Sequence[str] = ()) -> list[Version]:
    said = Match.objects.exclude(decision=None).order_by("-pk")[:MAX_PAIRS]
    pairs = list(
        said.values_list("report__document", "report__event", "other__document", "other__event", "decision", "chance")
    )
    if MATCHER in frozen_names() or len(pairs) < MIN_PAIRS:
        return []
    documents = {document for pair in pairs for document in (pair[0], pair[2])}
    reports = {one.id: one for some in ReportArchive().of(documents) for one in some}
    train_set: list[RankingExample] = []
    held_out: list[RankingExample] = []
    for _, one, _, other, decision, probability in pairs:
        if one in reports and other in reports:
            features = symmetric_features(reports[one], reports[other], current_knowledge().types)
            (train_set if decision % HOLD_OUT_ONE_IN else held_out).append(
                RankingExample([features], [probability == 1])
            )
    if not train_set or not held_out:
        return []
    shipped = Matcher()
    candidate = shipped.fine_tuned(train_set, list(shipped.weights), _L2)
    new, old = ([_log_likelihood(matcher, example) for example in held_out] for matcher in (candidate, live_matcher()))
    return [offer(MATCHER, candidate.to_bytes(), compare(new, old, [1] * len(held_out)))]


def _log_likelihood(matcher: Matcher, example: RankingExample) -> float:
    log_odds = matcher.score(example.features[0])
    return math.log(softmax_with_null([log_odds if example.same[0] else -log_odds])[0])
