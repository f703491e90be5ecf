"""Event coreference within a document: gathering a heading, a lead and the clauses that follow it up into a story."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from chainapp.events import DateRange
from chainapp.events.comparison import share_a_day
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.grammar import is_definite, is_finite
from chainapp.extraction.rules.modality import Status
from chainapp.extraction.rules.plausibility import LIKELY
from chainapp.extraction.rules.setting import Setting, granularity, is_same_area
from chainapp.extraction.rules.type_compatibility import BLAMELESS, CIVIL, HARMLESS, common_type
from chainapp.nlp.numbers import number_at

_REMEMBERED = 6  # how many of the latest stories a clause may still belong to
_OPENING = 3  # sentences


@dataclass(eq=False)
class Story:
    """The clauses that mention one event."""

    type: str
    clauses: list[Clause] = field(default_factory=list)
    setting: Setting = field(default_factory=Setting)
    is_heading: bool = False  # only a heading has told of it so far, and the body may correct that
    previous: "Story | None" = None  # the one told just before, whose day and place it may share
    is_mere_harm: bool = True  # nothing has said how people were killed
    counts: set[int | None] = field(default_factory=set)  # the tolls told of it

    @property
    def trigger_clauses(self) -> list[Clause]:
        """The clauses with triggers."""
        return [clause for clause in self.clauses if clause.hits]

    @property
    def log_odds(self) -> float:
        """That it tells of an event: its best clause's, and a little more for being told again."""
        clauses = self.trigger_clauses
        return max(clause.log_odds for clause in clauses) + 0.3 * min(len(clauses) - 1, 2)

    def lead_sentence(self, context: RuleContext) -> Clause:
        lead = self.trigger_clauses[0]
        return replace(lead, tokens=context.around(lead.tokens, 60, 60))


def stories_of(context: RuleContext, clauses: Iterable[Clause], least: float = LIKELY) -> list[Story]:
    """The stories with log-odds above `least`.

    A high bar applies to whole stories, so that a doubtful lead still gives its details to one that passes.
    """
    builder = _StoryBuilder(context, min(least, LIKELY))
    for clause in clauses:
        builder.take(clause)
    return [story for story in builder.stories if story.log_odds > least]


def story_from(context: RuleContext, lead: Clause, clauses: Sequence[Clause]) -> Story:
    """The story that `lead` opens, whether or not the rules would take it for news, among the text's other clauses."""
    builder = _StoryBuilder(context)
    for clause in clauses:
        if clause.tokens.stop <= lead.tokens.start:
            builder.take(clause)
    story = builder.open(lead)
    builder.add(story, lead, Setting.of(context, lead))
    for clause in clauses:
        if clause.tokens.start >= lead.tokens.stop:
            builder.take(clause)
    return story


class _StoryBuilder:
    def __init__(self, context: RuleContext, least: float = LIKELY) -> None:
        self.context, self.text = context, context.text
        self.least = least  # the log-odds that a clause needs to open the first story
        self.stories: list[Story] = []
        self.recent: list[Story] = []  # the one last told of comes first
        self.waiting: list[Clause] = []  # those before the first event, such as "Three people died on Monday."
        self.is_dismissed = False  # the text opened by denying or recalling an event

    def take(self, clause: Clause) -> None:
        is_opening = self.text.sentence_of[clause.tokens.start] < _OPENING
        if clause.status is not Status.REAL:
            self.is_dismissed |= not self.stories and self.text.sentence_of[clause.tokens.start] < 2
            return
        if not (clause.hits or self.stories or is_opening):
            return
        setting = Setting.of(self.context, clause)
        if self._is_background(clause, setting.date):
            return
        if story := self._story_for(clause, setting):
            self.add(story, clause, setting)
        elif not self.stories and is_opening:
            self.waiting.append(Clause(clause.tokens))

    def _is_background(self, clause: Clause, date: DateRange | None) -> bool:
        context = self.context
        is_history = bool(date and context.is_history(date))
        today = context.day_at(clause.tokens.start)  # a live blog or a forwarded e-mail has a lead for each day
        first = next((story for story in self.stories if context.day_at(story.clauses[0].tokens.start) == today), None)
        if not first:
            is_recent = bool(date and not context.is_old(date))
            is_correction = context.has("but", range(max(clause.tokens.start - 1, 0), clause.anchor))
            is_news = self._is_stated(clause) and (
                is_recent or is_correction or bool(context.casualties(clause.tokens))
            )
            is_late = self.text.sentence_of[clause.tokens.start] > 1
            return (is_history and is_late) or (self.is_dismissed and not is_news)
        if not clause.hits and context.has_any(clause.tokens, "in general", "looking back"):
            return True
        if date and not first.setting.date:
            return today is not None and context.is_old(date) and (is_history or not first.is_heading)
        return bool(date and first.setting.date and self._is_before(clause, date, first.setting.date))

    def _is_before(self, clause: Clause, date: DateRange, lead: DateRange) -> bool:
        """Whether a date sets the clause in the past of the first event."""
        context = self.context
        if context.is_long(date) or share_a_day(date, lead):
            return context.is_long(date) and date != lead
        if context.is_old(date):
            return not context.is_old(lead)
        is_vague = bool(date.start and (date.end - date.start).days > 5)
        days_earlier = (lead.end - date.end).days
        return days_earlier > (0 if is_vague else 10 if clause.hits else 3) and not self._is_set_off(clause)

    def _story_for(self, clause: Clause, setting: Setting) -> Story | None:
        if not clause.hits:
            return self._followed_up(clause, setting)
        related = [story for story in self.recent if self._may_describe(story, clause)]
        related.sort(key=lambda story: clause.type not in {story.type, "attack"})
        if same := next((story for story in related if not self._is_another(story, clause, setting)), None):
            return same
        if clause.log_odds > (LIKELY if self.stories else self.least) and self._can_open(clause, setting):
            return self.open(clause)
        return None if related else self._followed_up(clause, setting)

    def _may_describe(self, story: Story, clause: Clause) -> bool:
        if story.is_mere_harm or clause.is_mere_harm:
            return HARMLESS.isdisjoint({story.type, clause.type}) and clause.type != "protest"
        return bool(common_type(story.type, clause.type))

    def _followed_up(self, clause: Clause, setting: Setting) -> Story | None:
        """The story that a sentence with no event of its own adds to."""
        has_toll = bool(self.context.tolls.within(clause.tokens))
        stories = [story for story in self.recent if not (has_toll and story.type in HARMLESS)]
        if there := [story for story in stories if setting.is_same_place(story.setting)]:
            return there[0]
        is_apart = bool(stories) and has_toll and setting.is_other_area(stories[0].setting) and self._is_set_off(clause)
        return stories[0] if stories and not is_apart else None

    def _is_another(self, story: Story, clause: Clause, setting: Setting) -> bool:
        known, is_set_off = story.setting, self._is_set_off(clause)
        is_elsewhere, is_new_town = setting.is_other_area(known), setting.is_other_town(known)
        is_new_type = clause.type != story.type and "attack" not in {clause.type, story.type}
        if clause.is_mere_harm and story.type in BLAMELESS and not is_set_off:  # a storm kills in many places
            return self.context.has("assailants", clause.tokens)
        if clause.is_parallel:
            return not setting.is_same_place(known)
        if story.is_heading:
            return is_elsewhere and is_set_off
        if is_set_off:
            is_apart = bool(setting.date) or self.context.has("apart", clause.tokens)
            return is_apart or is_elsewhere or is_new_town or is_new_type
        if is_definite(self.context, clause.hits[0]):  # "the blast" is one that has been told of
            return is_elsewhere and any(setting.is_same_place(other.setting) for other in self.recent)
        counts = {toll.count for toll in self.context.casualties(clause.tokens) if toll.is_firm}
        # Further down, a long report names the streets, homes and hospitals of the same event.
        is_prominent = bool(setting.date) or self._follows_closely(story, clause) or self._leads(setting, clause)
        if counts and counts <= story.counts:  # mostly the same toll, told again
            return is_elsewhere and is_prominent
        has_own_facts = bool(counts and story.counts) or (is_new_type and bool(setting.date or counts))
        is_own_scene = is_elsewhere and (is_prominent or (bool(counts) and is_new_town))
        is_own_story = is_new_town and has_own_facts and is_prominent and self._is_stated(clause)
        return is_own_scene or is_own_story or setting.is_other_day(known)

    def _follows_closely(self, story: Story, clause: Clause) -> bool:
        return self.text.sentence_of[clause.tokens.start] - self.text.sentence_of[story.clauses[0].tokens.start] <= 1

    def _leads(self, setting: Setting, clause: Clause) -> bool:
        """Whether the place opens the sentence: "In Rosario, ..."."""
        return (
            setting.place is not None and self.context.end_of("at", clause.tokens.start) == setting.place.tokens.start
        )

    def _is_set_off(self, clause: Clause) -> bool:
        """Whether "separately", "another" or the like marks the clause as a new event."""
        opening = max(self.text.sentence_around(clause.tokens.start).start, clause.anchor - 15)
        return self.context.has("new event", range(opening, clause.anchor if clause.hits else opening + 6))

    def _is_stated(self, clause: Clause) -> bool:
        is_counted = clause.type == "arrest" and number_at(self.text, clause.anchor - 1, self.context.language)
        return bool(is_counted) or any(is_finite(self.context, hit) for hit in clause.hits)

    def _can_open(self, clause: Clause, setting: Setting) -> bool:
        """Whether the clause may start a story. After the first, that takes more than a passing mention."""
        if not self.stories:
            return True
        context = self.context
        is_sited = bool(setting.place and setting.place.role == "site")
        has_toll = bool(context.casualties(clause.tokens))
        facts = bool(setting.date) + is_sited + has_toll + self._is_set_off(clause)
        if clause.trigger.is_weak and clause.type not in CIVIL:
            is_located = is_sited or (bool(setting.date) and (facts > 2 or not clause.is_mere_harm))
            return is_located and facts >= 2
        if self.stories[-1].is_heading and facts:
            return True
        if context.has("earlier", context.around(clause.hits[0].tokens, 3, 0)):  # "he had survived an ambush"
            return facts >= 2
        # An arrest or a protest that follows an event is told without a day or a place of its own.
        is_sequel = clause.type in CIVIL | {"kidnapping"} and self._is_stated(clause)
        is_first_harm = has_toll and all(story.type in HARMLESS for story in self.recent)
        is_slight = clause.trigger.is_weak or is_definite(context, clause.hits[0])
        return is_sequel or is_first_harm or facts >= (2 if is_slight else 1)

    def open(self, clause: Clause) -> Story:
        story = Story(clause.type, self.waiting, is_heading=self.context.is_heading(clause.tokens))
        story.previous, self.waiting = next(iter(self.recent), None), []
        self.stories.append(story)
        return story

    def add(self, story: Story, clause: Clause, setting: Setting) -> None:
        story.clauses.append(clause)
        story.counts.update(toll.count for toll in self.context.casualties(clause.tokens))
        self.recent = [story, *(other for other in self.recent if other is not story)][:_REMEMBERED]
        if not clause.hits:
            return
        if story.is_mere_harm:
            story.type, story.is_mere_harm = clause.type, clause.is_mere_harm
        elif story.type == "attack" or (clause.log_odds > LIKELY and not clause.trigger.is_weak):
            story.type = common_type(story.type, clause.type) or story.type
        is_body = story.is_heading and not self.context.is_heading(clause.tokens)
        story.setting = _refined(story.setting, setting, is_body)
        story.is_heading &= not is_body


def _refined(known: Setting, new: Setting, overrules: bool) -> Setting:
    """Merge two settings. The first stands, unless a heading gave it or the new place lies inside it."""
    date = (new.date or known.date) if overrules else (known.date or new.date)
    if not (known.place and new.place):
        return Setting(date, known.place or new.place)
    gain = granularity(new.place) - granularity(known.place)
    is_better = gain >= 0 if overrules else gain > 0 and is_same_area(new.place.place, known.place.place)
    return Setting(date, new.place if is_better else known.place)
