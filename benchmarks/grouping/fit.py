"""Fit the matcher to the train splits of Shootings, wire, outlets and MUC-4, and write its weights."""

import json
from collections.abc import Iterator, Sequence

from benchmarks import cli
from benchmarks.corroborate.corpus import Extractions, SplitArticle, by_model, by_rule, is_one_shooting, stories
from benchmarks.grouping.archives import JudgedArchive, muc4, outlets, wire
from benchmarks.scratch import scratch_desk
from chainapp.events import STARTING_TYPES
from chainapp.incidents.features import document_frequencies, may_be_one, pair_features
from chainapp.incidents.matching import WEIGHTS, Matcher, RankingExample
from chainapp.incidents.report_text import ReportText

_L2 = 3
# The weights are drawn towards these, which were set by judgement, and the rest towards 0.
PRIOR = {
    "only one is its document's first event": -1.5,
    "kindred types": -1,
    "other types": -4,
    "same day": 1.2,
    "reported on the day": 1,
    "a follow-up": 1,
    "days into a disaster": 0.5,
    "days between": -2,
    "weeks between": -4,
    "days differ": -1.5,
    "at once in one town": 1,
    "at once in a rare town": 1.8,
    "far apart": -3,
    "places differ": -1,
    "no detail in common": -0.5,
    "no detail in common and no toll": -1,
    "likeness of the details": 2,
    "names differ": -1,
    "one pattern, other names": -2,
    "toll leapt": -1,
    "toll fell": -1.5,
    "toll revised": 1,
    "two languages": 1.5,
    "one disaster": 2,
    "another hazard": -3,
    "likeness of two articles": 2,
    "same organization": 0.7,
    "same target": 1,
    "same victim": 3,
    "another organization": -1,
    "another target": -1.5,
    "another target and no toll": -1.5,
    "another victim": -1.5,
}


def shooting_examples(train: Sequence[SplitArticle], extractions: Extractions) -> Iterator[RankingExample]:
    """Ranking examples. A full page of results is easy, so some pages lack the own body and some have one result."""
    from benchmarks.corroborate.archive import ScratchArchive

    archive = ScratchArchive([story.body for story in train], extractions)
    story_of = {archive.ids[story.body]: story for story in train}

    def example(story: SplitArticle, source: ReportText, page: Sequence[Sequence[ReportText]]) -> RankingExample:
        found = [one for some in page for one in some]
        frequencies = document_frequencies(source, found)
        features = [pair_features(source, one, frequencies, STARTING_TYPES) for one in found]
        return RankingExample(features, [is_one_shooting(story, story_of[one.document]) for one in found])

    for number, story in enumerate(train):
        for part in story.headline, story.article:
            if not extractions[part]:
                continue
            source = archive.source(part)
            page = [some for some in archive.search(source.query) if some]
            others = [some for some in page if some[0].document != archive.ids[story.body]]
            pages = [others, others[:1]]
            if part is story.headline:
                pages = [page, others, (others if number % 2 else page)[:1]]
            yield from (example(story, source, one) for one in pages if one)


def pair_examples(judged: JudgedArchive) -> Iterator[RankingExample]:
    """One example for each document's first event and each fuller document that the product would compare it with."""
    from benchmarks.corroborate.archive import ScratchArchive
    from chainapp.incidents.archive import ReportArchive

    documents = {pk: one for one, pk in ScratchArchive(judged.extractions, judged.extractions).ids.items()}
    archive = ReportArchive()
    for report, *_ in archive.of(documents):
        for some in archive.of(sorted(set(archive.candidates(report)) - {report.document})):
            is_same = judged.is_same(documents[report.document], documents[some[0].document])
            possible = [
                one for one in some if one.fullness > report.fullness and may_be_one(report, one, STARTING_TYPES)
            ]
            if possible and is_same is not None:
                features = [pair_features(report, one, {}, STARTING_TYPES) for one in possible]
                yield RankingExample(features, [is_same] * len(possible))


def fitted(examples: Sequence[RankingExample]) -> dict[str, float]:
    names = sorted({name for example in examples for features in example.features for name in features})
    return dict(sorted(Matcher(PRIOR).fine_tuned(examples, names, _L2).weights.items()))


def main() -> None:
    corpora = cli.parser(__doc__).parse_args().corpora
    train = stories(corpora, "train")
    readings = by_rule(part for story in train for part in story), by_model(train, [])
    with scratch_desk():
        examples = [one for extractions in readings for one in shooting_examples(train, extractions)]
        examples += [one for archive in (wire, outlets, muc4) for one in pair_examples(archive(corpora, "train"))]
    weights = fitted(examples)
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")
    cli.report(weights)


if __name__ == "__main__":
    main()
