"""The Shootings corpus as the extractors read it. No document is read by a model that learned from it."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import examples, load
from chainapp.chain.episode import Episode
from chainapp.chain.fixed import first_of
from chainapp.chain.knowledge import Knowledge, Model
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Event, Submission
from chainapp.services.trained import Trained

FOLDS = 3
Extractions = dict[Submission, tuple[Event, ...]]


class SplitArticle(NamedTuple):
    """An article, and the two parts that it was cut into."""

    article: Submission
    headline: Submission
    body: Submission


def stories(corpora: Path, split: str) -> list[SplitArticle]:
    """Pair each article with its headline and body. Bodies have opaque ids, so Jaccard similarity finds them."""
    articles, headlines, bodies = (load(corpora, "shootings", split + part) for part in ("", "-headlines", "-bodies"))
    words = {one: set(one.content.split()) for one in (*articles, *bodies)}
    by_id = {headline.id: headline for headline in headlines}

    def jaccard(article: Submission, body: Submission) -> float:
        return len(words[article] & words[body]) / len(words[article] | words[body])

    return [SplitArticle(one, by_id[one.id], max(bodies, key=partial(jaccard, one))) for one in articles]


def is_one_shooting(one: SplitArticle, other: SplitArticle) -> bool:
    """Whether two articles are on one shooting. The corpus does not say, so equal labels have to stand in."""
    ours, theirs = ((e.place, e.killed, e.wounded) for story in (one, other) for e in story.article.events or ())
    return one.body == other.body or ours == theirs


def by_rule(documents: Iterable[Submission]) -> Extractions:
    """Extract the documents' events by rule, as on a fresh install."""
    return _read(documents, "gazetteer", Knowledge())


def by_model(train: Sequence[SplitArticle], others: Iterable[Submission]) -> Extractions:
    """Extract events as after `teach` on the articles of `train`, which are themselves read out of fold."""
    extractions = _read(others, "trained", _taught(train))
    bodies = list(dict.fromkeys(story.body for story in train))
    for fold in range(FOLDS):
        held_out = set(bodies[fold::FOLDS])
        knowledge = _taught([story for story in train if story.body not in held_out])
        extractions |= _read(
            (part for story in train if story.body in held_out for part in story), "trained", knowledge
        )
    return extractions


def _taught(train: Sequence[SplitArticle]) -> Knowledge:
    content = Trained(Knowledge()).train(examples(story.article for story in train))
    return Knowledge(models={Trained.name: Model(str(hash(content)), lambda: content)})


def _read(documents: Iterable[Submission], extractor: str, knowledge: Knowledge) -> Extractions:
    toolbox, chain = Toolbox.installed(knowledge), partial(first_of, ["normalise", "language", extractor, "geocode"])
    return {one: run(Episode(toolbox, Resource(one)), chain).resource.events for one in documents}
