"""Training the agent on reviews, and the matcher on merges and splits. Each goes live only through the gate."""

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
from chainapp.incidents.features import signs_between
from chainapp.incidents.fields import CONTESTED, agree
from chainapp.incidents.inquiry import Inquiry
from chainapp.incidents.live import AGENT, MATCHER, live_agent, live_matcher
from chainapp.incidents.matching import SURE, Matcher, RankingExample, chances
from chainapp.incidents.reconciling import Dossier
from chainapp.incidents.report_text import Account, accounts_of
from chainapp.models import Match, Version
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.versions import frozen_names, offer
from learning import corroboration
from learning.corroboration import SOURCE, Case, CorroborationConfig, reconcile
from learning.network import to_bytes
from learning.promotion import compare

FEWEST_EXAMPLES, FEWEST_PAIRS = 40, 12
MOST_PAIRS = 1000
HOLD_OUT_ONE_IN = 4  # documents or decisions. It is always the same ones, so that no version has learned from them
_STIFFNESS = 5  # with which the matcher keeps to the weights that Chainapp ships


class _Practice(NamedTuple):
    case: Case
    by_rule: float  # the accuracy of the confidence rule


def train_agent(keys: Sequence[str] = ()) -> list[Version]:
    if AGENT in frozen_names() or len(known := examples()) < FEWEST_EXAMPLES:
        return []
    archive = MachineArchive()
    learned: list[_Practice] = []
    held_out: list[_Practice] = []
    for example in known:
        (learned if example.document % HOLD_OUT_ONE_IN else held_out).extend(_practice(example, archive))
    promising = sum((case.worth > case.worth[SOURCE]).any() for case, _ in learned)
    if promising < FEWEST_EXAMPLES // 2 or not held_out:
        return []
    settings = replace(CorroborationConfig(), updates=min(CorroborationConfig.updates, len(learned)))
    candidate = corroboration.train(Case.stacked([case for case, _ in learned]), seed=0, settings=settings)
    tests, live = Case.stacked([case for case, _ in held_out]), live_agent()
    standing = tests.accuracy(reconcile(live, tests)).tolist() if live else [one.by_rule for one in held_out]
    trial = compare(tests.accuracy(reconcile(candidate, tests)).tolist(), standing, [1] * len(held_out))
    return [offer(AGENT, to_bytes(candidate), trial)]


def _practice(example: SettledExample, archive: MachineArchive) -> Iterator[_Practice]:
    types, worth = current_knowledge().types, partial(_worth, example)
    for source in _sources(example, archive):
        inquiry = Inquiry(source, archive.search, live_matcher(), types)
        grouped = [source, *(one for one in inquiry.page if inquiry.likeness(one) >= SURE)]
        by_rule = Dossier([replace(one, id=at) for at, one in enumerate(grouped)], types).event
        case, _ = case_of(inquiry, inquiry.feedback_terms, worth)
        yield _Practice(case, sum(worth(by_rule, field) for field in CONTESTED))


def _sources(example: SettledExample, archive: MachineArchive) -> Iterator[Account]:
    """The document, and its headline alone: a first alert whose fuller report is sure to be in the archive."""
    for whole in archive.of([example.document])[0][:1]:
        yield whole
        if whole.headline != whole.text:
            events = archive.read_by_rule(whole.headline, whole.published) or [Event(whole.event.type)]
            yield accounts_of(0, events, whole.headline, published=whole.published)[0]


def _worth(example: SettledExample, event: Event, field: str) -> float:
    label = example.label
    if field not in example.fields or not agree(event, label, field):
        return 0
    vaguer = {
        "place": event.place and label.place and is_area(event.place) and not is_area(label.place),
        "date": event.date and label.date and label.date.start and not event.date.start,
    }
    return 0 if vaguer.get(field) else 1 / len(example.fields)


def train_matcher(keys: Sequence[str] = ()) -> list[Version]:
    said = Match.objects.exclude(decision=None).order_by("-pk")[:MOST_PAIRS]
    pairs = list(
        said.values_list("report__document", "report__event", "other__document", "other__event", "decision", "chance")
    )
    if MATCHER in frozen_names() or len(pairs) < FEWEST_PAIRS:
        return []
    documents = {document for pair in pairs for document in (pair[0], pair[2])}
    accounts = {one.id: one for some in ReportArchive().of(documents) for one in some}
    learned: list[RankingExample] = []
    held_out: list[RankingExample] = []
    for _, one, _, other, decision, chance in pairs:
        if one in accounts and other in accounts:
            signs = signs_between(accounts[one], accounts[other], current_knowledge().types)
            (learned if decision % HOLD_OUT_ONE_IN else held_out).append(RankingExample([signs], [chance == 1]))
    if not learned or not held_out:
        return []
    shipped = Matcher()
    candidate = shipped.refined(learned, list(shipped.weights), _STIFFNESS)
    new, old = ([_likelihood(matcher, lesson) for lesson in held_out] for matcher in (candidate, live_matcher()))
    return [offer(MATCHER, candidate.to_bytes(), compare(new, old, [1] * len(held_out)))]


def _likelihood(matcher: Matcher, lesson: RankingExample) -> float:
    odds = matcher.weigh(lesson.signs[0])
    return math.log(chances([odds if lesson.same[0] else -odds])[0])
