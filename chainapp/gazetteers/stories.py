"""Gathering the clauses that tell of one event: its heading, its lead and the sentences that follow it up."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chainapp.events import DateRange
from chainapp.gazetteers.clauses import Clause
from chainapp.gazetteers.kinship import HARMLESS, common_type
from chainapp.gazetteers.modality import Status, is_definite, is_finite
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.setting import dates_of, fineness, is_same_area, overlap, places_of
from chainapp.places.mentions import Mention

_REMEMBERED = 6  # how many of the latest stories a clause may still belong to


@dataclass
class Story:
    type: str
    clauses: list[Clause] = field(default_factory=list)
    date: DateRange | None = None
    place: Mention | None = None
    is_heading: bool = False  # only a heading has told of it so far, and the body may correct that
    sibling: "Story | None" = None  # the one whose date and place it shares, unless it has its own


def stories_of(reading: Reading, clauses: Iterable[Clause]) -> list[Story]:
    teller = _Teller(reading)
    for clause in clauses:
        teller.take(clause)
    return teller.stories


class _Teller:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.stories: list[Story] = []
        self.current: Story | None = None
        self.waiting: list[Clause] = []  # those before the first event, such as "Three people died on Monday."
        self.is_dismissed = False  # the text opened by denying or recalling an event

    def take(self, clause: Clause) -> None:
        reading = self.reading
        dates, places = dates_of(reading, clause), places_of(reading, clause)
        date, place = next(iter(dates), None), next(iter(places), None)
        if clause.status is not Status.REAL:
            self.is_dismissed = self.is_dismissed or (
                not self.stories and reading.text.sentence_of[clause.tokens.start] < 2
            )
            return
        if self._is_background(clause, date):
            return
        if story := self._story_for(clause, date, place):
            self._add(story, clause, date, place)
        elif not self.stories and not clause.hits:
            self.waiting = [*self.waiting[-2:], clause]

    def _is_background(self, clause: Clause, date: DateRange | None) -> bool:
        reading = self.reading
        if not self.stories:
            return self.is_dismissed and not (
                date and not reading.is_old(date) and any(is_finite(reading, hit) for hit in clause.hits)
            )
        first = self.stories[0].date
        if date and first and overlap(date, first) and not reading.is_long(date):
            return False
        if date and reading.today and reading.is_old(date):
            return not (self.stories[0].is_heading or (first and reading.is_old(first) and not reading.is_long(date)))
        if date and first and (first.end - date.end).days > 3 and not clause.hits:
            return True
        is_vague = bool(date and date.start and (date.end - date.start).days > 5 and first and date.end < first.end)
        is_general = not clause.hits and (
            reading.has("in general", clause.tokens) or reading.has("looking back", clause.tokens)
        )
        return (
            (is_vague and not reading.has("new event", clause.tokens))
            or is_general
            or bool(date and reading.is_long(date) and first)
        )

    def _story_for(self, clause: Clause, date: DateRange | None, place: Mention | None) -> Story | None:
        if not clause.hits:
            return self._followed_up(clause, date, place)
        related = [story for story in reversed(self.stories[-_REMEMBERED:]) if self._may_describe(story, clause)]
        related.sort(
            key=lambda story: (story.type != clause.type and clause.type != "attack", story is not self.current)
        )
        if same := next((story for story in related if not self._is_another(story, clause, date, place)), None):
            return same
        if clause.is_likely and self._can_open(clause, date, place):
            return self._open(clause)
        return None if related else self._followed_up(clause, date, place)

    def _may_describe(self, story: Story, clause: Clause) -> bool:
        return bool(common_type(story.type, clause.type)) or (
            clause.type == "attack" and clause.trigger.is_weak and story.type not in HARMLESS
        )

    def _followed_up(self, clause: Clause, date: DateRange | None, place: Mention | None) -> Story | None:
        """The story that a sentence with no event of its own adds to."""
        recent = [*filter(None, [self.current]), *reversed(self.stories[-_REMEMBERED:])]
        if self.reading.tolls.within(clause.tokens):
            recent = [story for story in recent if story.type not in HARMLESS]
        if place and (
            there := [story for story in recent if story.place and story.place.place.name == place.place.name]
        ):
            return there[0]
        story = next(iter(recent), None)
        if (
            story
            and self.reading.casualties(clause.tokens)
            and self._is_elsewhere(story, place)
            and self.reading.has("new event", clause.tokens)
        ):
            return None
        return story

    def _is_elsewhere(self, story: Story, place: Mention | None) -> bool:
        return bool(place and story.place and place.role == "site" and not is_same_area(place.place, story.place.place))

    def _is_another(self, story: Story, clause: Clause, date: DateRange | None, place: Mention | None) -> bool:
        reading = self.reading
        is_marked = reading.has(
            "new event", range(reading.text.sentence_around(clause.tokens.start).start, clause.trigger.tokens.start)
        )
        is_other_day = bool(date and story.date and not overlap(date, story.date))
        is_other_place = bool(place and story.place and not is_same_area(place.place, story.place.place))
        if story.is_heading:
            return is_other_place and bool(place and story.place and place.place.country != story.place.place.country)
        if is_definite(reading, clause.hits[0]) and not is_marked:
            return is_other_place and self._has_story_at(place)
        is_new_town = bool(
            place
            and story.place
            and place.role == "site"
            and fineness(place) >= 1.6
            and fineness(story.place) >= 1.6
            and place.place.name != story.place.place.name
        )
        is_new_type = (
            clause.type != story.type and "attack" not in {clause.type, story.type} and not clause.trigger.is_weak
        )
        is_set_off = is_marked and (
            is_new_town
            or bool(date)
            or is_new_type
            or reading.text.words[clause.tokens.start].startswith(("separat", "elsewhere"))
        )
        return is_other_day or is_other_place or is_set_off or (is_new_town and bool(date) and is_new_type)

    def _has_story_at(self, place: Mention | None) -> bool:
        return any(place and s.place and s.place.place.name == place.place.name for s in self.stories[-_REMEMBERED:])

    def _can_open(self, clause: Clause, date: DateRange | None, place: Mention | None) -> bool:
        """After the first event, a trigger needs more than a passing mention to be a second."""
        if not self.stories:
            return True
        reading = self.reading
        is_stated = any(is_finite(reading, hit) for hit in clause.hits)
        is_earlier = reading.has("earlier", reading.around(clause.hits[0].tokens, 3, 0))
        facts = bool(date) + bool(place and place.role == "site") + bool(reading.casualties(clause.tokens))
        if self.stories[-1].is_heading and facts:
            return True
        if clause.trigger.is_weak or is_earlier or is_definite(reading, clause.hits[0]):
            return facts >= 2 or (facts == 1 and is_stated and not is_earlier and not self._follows_from(clause))
        return facts >= 1 or (is_stated and not self._follows_from(clause))

    def _follows_from(self, clause: Clause) -> bool:
        return clause.type not in {"arrest", "protest", "kidnapping", "riot", "strike"}

    def _open(self, clause: Clause) -> Story:
        reading, previous = self.reading, self.current
        story = Story(clause.type, is_heading=reading.is_heading(reading.text.sentence_around(clause.tokens.start)))
        story.sibling = previous
        for earlier in self.waiting:
            if reading.tolls.within(earlier.tokens) or reading.is_heading(earlier.tokens):
                story.clauses.append(earlier)
        self.waiting = []
        self.stories.append(story)
        return story

    def _add(self, story: Story, clause: Clause, date: DateRange | None, place: Mention | None) -> None:
        is_body = story.is_heading and not self.reading.is_heading(
            self.reading.text.sentence_around(clause.tokens.start)
        )
        story.clauses.append(clause)
        self.current = story
        if not clause.hits:
            return
        if (clause.odds > 0 and not clause.trigger.is_weak) or story.type == "attack":
            story.type = common_type(story.type, clause.type) or story.type
        if date and (not story.date or is_body):
            story.date = date
        if place and (not story.place or self._is_finer(place, story.place, is_body)):
            story.place = place
        story.is_heading = story.is_heading and not is_body

    def _is_finer(self, place: Mention, known: Mention, is_body: bool) -> bool:
        margin = -0.1 if is_body else 0.5
        return fineness(place) > fineness(known) + margin and (is_body or is_same_area(place.place, known.place))
