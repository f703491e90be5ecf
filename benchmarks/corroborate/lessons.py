"""Searches among the bodies, with the results that tell of the same shooting, for the matcher to learn from."""

from collections.abc import Iterator, Sequence

from benchmarks.corroborate.reading import Story, is_one_shooting
from benchmarks.corroborate.shelf import Shelf
from chainapp.events import STARTING_TYPES
from chainapp.incidents.account import Account
from chainapp.incidents.matching import FITTED, JUDGED, Lesson, Matcher
from chainapp.incidents.signs import crowd_of, signs_of

_STIFFNESS = 3


def lessons(shelf: Shelf, stories: Sequence[Story]) -> Iterator[Lesson]:
    """A full page of results is the easy case, so there are also pages without the own body, and pages of one."""
    story_of = {shelf.ids[story.body]: story for story in stories}

    def lesson(story: Story, source: Account, page: Sequence[Sequence[Account]]) -> Lesson:
        found = [one for some in page for one in some]
        crowd = crowd_of(source, found)
        signs = [signs_of(source, one, crowd, STARTING_TYPES) for one in found]
        return Lesson(signs, [is_one_shooting(story, story_of[one.document]) for one in found])

    for number, story in enumerate(stories):
        for part in story.headline, story.article:
            if not shelf.readings.get(part):
                continue
            source = shelf.source(part)
            page = [some for some in shelf.search(source.query) if some]
            others = [some for some in page if some[0].document != shelf.ids[story.body]]
            pages = [others, others[:1]]
            if part is story.headline:
                pages = [page, others, (others if number % 2 else page)[:1]]
            yield from (lesson(story, source, one) for one in pages if one)


def fitted(lessons: Sequence[Lesson]) -> Matcher:
    return Matcher(JUDGED).refined(lessons, list(FITTED), _STIFFNESS)
