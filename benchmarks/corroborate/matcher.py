"""Fit the weights in chainapp.incidents.matching.FITTED to the train split of Shootings, and print them."""

from collections.abc import Iterator, Sequence

from benchmarks import cli
from benchmarks.corroborate.corpus import Extractions, SplitArticle, by_model, by_rule, is_one_shooting, stories
from benchmarks.scratch import scratch_desk
from chainapp.events import STARTING_TYPES
from chainapp.incidents.features import document_frequencies, pair_features
from chainapp.incidents.matching import FITTED, JUDGED, Matcher, RankingExample
from chainapp.incidents.report_text import ReportText

_L2 = 3


def examples(train: Sequence[SplitArticle], extractions: Extractions) -> Iterator[RankingExample]:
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


def fitted(train: Sequence[SplitArticle], *extractions: Extractions) -> dict[str, float]:
    every = [example for some in extractions for example in examples(train, some)]
    weights = Matcher(JUDGED).fine_tuned(every, list(FITTED), _L2).weights
    return {name: weights[name] for name in FITTED}


def main() -> None:
    train = stories(cli.parser(__doc__).parse_args().corpora, "train")
    with scratch_desk():
        cli.report(fitted(train, by_rule(part for story in train for part in story), by_model(train, [])))


if __name__ == "__main__":
    main()
