"""Fit the weights in chainapp.incidents.matching.FITTED to the train split of Shootings, and print them."""

from collections.abc import Iterator, Sequence

from benchmarks import cli
from benchmarks.corroborate.reading import Readings, SplitArticle, by_model, by_rule, is_one_shooting, stories
from benchmarks.scratch import scratch_desk
from chainapp.events import STARTING_TYPES
from chainapp.incidents.features import crowd_of, signs_of
from chainapp.incidents.matching import FITTED, JUDGED, Matcher, RankingExample
from chainapp.incidents.report_text import Account

_STIFFNESS = 3


def lessons(train: Sequence[SplitArticle], readings: Readings) -> Iterator[RankingExample]:
    """A full page of results is the easy case, so there are also pages without the own body, and pages of one."""
    from benchmarks.corroborate.shelf import Shelf

    shelf = Shelf([story.body for story in train], readings)
    story_of = {shelf.ids[story.body]: story for story in train}

    def lesson(story: SplitArticle, source: Account, page: Sequence[Sequence[Account]]) -> RankingExample:
        found = [one for some in page for one in some]
        crowd = crowd_of(source, found)
        signs = [signs_of(source, one, crowd, STARTING_TYPES) for one in found]
        return RankingExample(signs, [is_one_shooting(story, story_of[one.document]) for one in found])

    for number, story in enumerate(train):
        for part in story.headline, story.article:
            if not readings[part]:
                continue
            source = shelf.source(part)
            page = [some for some in shelf.search(source.query) if some]
            others = [some for some in page if some[0].document != shelf.ids[story.body]]
            pages = [others, others[:1]]
            if part is story.headline:
                pages = [page, others, (others if number % 2 else page)[:1]]
            yield from (lesson(story, source, one) for one in pages if one)


def fitted(train: Sequence[SplitArticle], *readings: Readings) -> dict[str, float]:
    every = [lesson for some in readings for lesson in lessons(train, some)]
    weights = Matcher(JUDGED).refined(every, list(FITTED), _STIFFNESS).weights
    return {name: weights[name] for name in FITTED}


def main() -> None:
    train = stories(cli.parser(__doc__).parse_args().corpora, "train")
    with scratch_desk():
        cli.report(fitted(train, by_rule(part for story in train for part in story), by_model(train, [])))


if __name__ == "__main__":
    main()
