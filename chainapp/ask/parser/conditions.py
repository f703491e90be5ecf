"""The filters in what is left of a question: types, places, dates and names, in lists and under negation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chainapp.ask.answer_types import ROLES_OF
from chainapp.ask.fields import DESCRIPTION, FIELDS
from chainapp.ask.names import mentions
from chainapp.ask.parser.own_words import own_rows, rows_naming, sides
from chainapp.ask.parser.tagging import TaggedQuestion, TaggedToken, phrases
from chainapp.ask.period import Period
from chainapp.ask.query import Condition, QueryError, as_range
from chainapp.ask.question import is_framing, is_name_at
from chainapp.ask.words import ATTACK, KILLING, Cue, listed_stems, words_for
from chainapp.events import ROLES
from chainapp.nlp.stems import stem, stems_of
from chainapp.nlp.tokens import word_set
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.filters import EventFilter

MAX_YEARS = 40  # in which a day with no year is looked for
_VALUE_TAGS = ("TYPE", "PLACE", "NAME", "DATE", "CHOICE", "PHRASE")
_NEGATIONS = ("NOT", "EXCEPT", "OUTSIDE", "without", "no")
_COORDINATORS = word_set("and or nor , /")
_IN_LIST = _COORDINATORS | word_set("in on at by the a an of from against during with either those")
_DETERMINERS = word_set("the a an any all some its their")
_AUXILIARIES = word_set("did do does has have had")
_PASSIVE = word_set("was were is are been being got get")


@dataclass
class _Item:
    """A value, or a list of them, with the positions of its tokens."""

    field: str
    values: list[str]
    at: range
    negated: bool = False
    words: tuple[str, ...] = ()  # that the reports must have too, as "flood" for a disaster


class ConditionReader:
    """Reads the unused tokens as conditions, and raises QueryError unless all that matter find a use."""

    def __init__(self, question: TaggedQuestion, is_lookup: bool, is_comparison: bool, claim: Condition | None) -> None:
        self.question, self.claim = question, claim
        self.is_lookup = is_lookup  # of who, where or when, which has more turns of phrase than a count has
        self.is_comparison = is_comparison

    def unknown_words(self) -> list[int]:
        """The positions of the words that are neither grammar nor a known value."""
        return [at for at in self.question.unused() if self._is_unknown(at)]

    def exact(self) -> list[tuple[int, Condition]]:
        """Conditions on fields, each with its position in the question."""
        question = self.question
        for run in _runs(self.unknown_words()):
            question.merge(run, "PHRASE")
        conditions = self._conditions(self._items(_VALUE_TAGS))
        for at in question.unused():
            token = question.tokens[at]
            if token.tag == "TOLL":  # "who was killed?", "attacks with injuries"
                is_outcome = self.is_lookup and token.value in FIELDS["outcome"].choices()
                bound = (
                    Condition("outcome", (token.value,))
                    if is_outcome
                    else Condition(token.value, (">0" if FIELDS[token.value].own else "1..",))
                )
                conditions.append((at, bound))
                question.used.add(at)
        self._check_used()
        return conditions

    def described(self) -> list[Condition]:
        """Conditions for places, dates, lists and negations. The other words describe the event."""
        question, text = self.question, self.question.question.text
        items = [item for item in self._items(("TYPE", "PLACE", "NAME", "DATE", "CHOICE")) if self._is_firm(item)]
        conditions = [condition for _, condition in self._conditions(items)]
        self._check_used(but=("TYPE", "PLACE", "NAME", "TOLL", "NUM", "DIM", "OUTSIDE"))
        letters = list(text.raw)
        for at in (question.tokens[at].at for at in question.used):
            start, end = text.starts[at.start], text.ends[at[-1]]
            letters[start:end] = " " * (end - start)
        return [Condition(DESCRIPTION, (" ".join("".join(letters).split()).strip(" ?.!,"),)), *conditions]

    def _is_unknown(self, at: int) -> bool:
        token, text = self.question.tokens[at], self.question.question.text
        if token.tag.isupper() and token.tag != "DIM":
            return False
        if is_name_at(text, token.at) and token.tag != "DIM":
            return True
        is_grammar = token.tag in phrases("filler") | phrases("operators") | _COORDINATORS
        return not (is_grammar or (self.is_lookup and is_framing(text, token.at.start)))

    def _check_used(self, but: tuple[str, ...] = ()) -> None:
        question = self.question
        unused = [
            token.words
            for at in question.unused()
            if (token := question.tokens[at]).tag not in ("EVENT", "PEOPLE", *but)
            and (token.tag.isupper() or token.tag in phrases("operators"))
            and not (token.words.lower() == "one" or (but and self._is_unknown(at)))
        ]
        if unused:
            raise QueryError(f"I could not work “{' '.join(unused)}” into a query.")

    def _is_firm(self, item: _Item) -> bool:
        """Whether a field has to say it. "The mayor of Pasto" may be shot elsewhere, in an event typed as an attack."""
        if item.negated or len(item.at) > 1:
            return True
        tag, before = self.question.tag(item.at.start), self.question.tag(item.at.start - 1)
        is_adjective = item.at.stop in self.unknown_words()
        return tag in ("DATE", "CHOICE") or (tag == "PLACE" and before in ("in", "near", ",") and not is_adjective)

    def _items(self, tags: tuple[str, ...]) -> list[_Item]:
        question, items = self.question, list[_Item]()
        for at in (at for at in question.unused() if question.tag(at) in tags):
            item = self._item(at)
            if items and self._continues(items[-1], item):
                items[-1] = _joined(items[-1], item)
            else:
                items.append(item)
        for item in list(items):
            if self._is_idle(item, items):
                items.remove(item)
                question.retag(item.at.start, "against")
        for item in items:
            if (start := self._negation(item)) is not None:
                is_part = question.tag(item.at.stop) in _VALUE_TAGS or item.at.stop in self.unknown_words()
                if is_part and question.tokens[start].words.lower() != "non":  # "except the Gao market bombing"
                    raise QueryError(f"I could not tell how far “{question.tokens[start].words}” reaches.")
                item.negated, item.at = True, range(start, item.at.stop)
        return items

    def _is_idle(self, item: _Item, items: list[_Item]) -> bool:
        """Whether it is an "attack" that adds nothing: "bomb attack", "a flood hit Peru", "did not target police"."""
        if item.values != [ATTACK] or item.words or len(item.at) > 1:
            return False
        is_noun, others = self.question.is_noun(item.at.start), [one for one in items if one is not item]
        if self._negation(item) is not None:
            return not is_noun and any(one.at.start > item.at.start for one in others)
        is_beside = (one for one in others if one.field == "type" and (not is_noun or self._negation(one) is None))
        return any(not is_noun or one.values != [ATTACK] or one.words for one in is_beside)

    def _item(self, at: int) -> _Item:
        token, here = self.question.tokens[at], range(at, at + 1)
        if token.tag in ("PLACE", "CHOICE"):
            return _Item(token.value[0], [token.value[1]], here)
        if token.tag == "DATE":
            return _Item("date", _ranges(token.value, self.is_lookup), here)
        if token.tag == "TYPE":
            return _Item("type", self._types(at), here, words=tuple(_particular(token)))
        role = self._role(at)
        if own := self._own_field(at, role):
            return _Item(own, [token.words], here)
        return _Item(role, self._spellings(at, role), here)

    def _types(self, at: int) -> list[str]:
        token, knowledge = self.question.tokens[at], current_knowledge()
        cue: Cue = token.value
        meanings = list(cue.meanings[:1])
        if meanings == [KILLING]:
            meanings = ["assassination" if token.words.lower().startswith("assassin") else ATTACK]
        elif len(cue.meanings) > 1 and token.words.lower() == "strike" and self._follows_auxiliary(at):
            meanings = list(cue.meanings)  # "Where did they strike?"
        names = [knowledge.former_types.get(name, name) for name in meanings]
        if stems_of(token.words) in (own := {stems_of(name): name for name in knowledge.types.parents}):
            names = list(dict.fromkeys([own[stems_of(token.words)], *names[1:]]))
        if not (known := [name for name in names if name in knowledge.types.parents]):
            raise QueryError(f"This desk has no type of event for “{token.words}”.")
        return known

    def _follows_auxiliary(self, at: int) -> bool:
        tags = [token.tag for token in self.question.tokens[:at]]
        return not _AUXILIARIES.isdisjoint(tags) and tags[-1] not in _DETERMINERS | {"on"}

    def _role(self, at: int) -> str:
        """The field for a name, by the words around it."""
        question, start = self.question, at
        while question.tag(start - 1) in _DETERMINERS:
            start -= 1
        before, after = question.tag(start - 1), question.tag(at + 1)
        is_blamed = question.tag(start - 2) in ("blamed", "attributed", "attributable", "linked")
        is_passive = after in _PASSIVE or (before in _PASSIVE and after in ("TYPE", "TOLL"))
        is_object = before == "TOLL" or (before == "TYPE" and not question.is_plural(start - 1))
        is_group = question.tokens[at].value == "organization"
        if before == "by" or is_blamed:
            return "participant" if mentions(["weapon"], question.tokens[at].words).exists() else "perpetrator"
        if before in ("on", "against", "at", "in", "near", "across") and not is_group:
            return "target"
        if (
            before in ("on", "against", "at")
            or is_object
            or (is_passive and question.find("TYPE|TOLL") and not is_group)
        ):
            return "target"
        if is_group or (before in _AUXILIARIES and after in ("TYPE", "TOLL", "_", "carry_out", "carried_out")):
            return "perpetrator"
        return "target" if question.tokens[at].value == "victim" else "participant"

    def _own_field(self, at: int, role: str) -> str | None:
        """The field for a name that the desk codes in its own."""
        question, words = self.question, self.question.tokens[at].words
        rows = [row for row in own_rows() if row.kind == "names"]
        if question.tag(at - 1) == "DIM" and (named := question.tokens[at - 1].value) in [row.name for row in rows]:
            return str(named)
        if not (holding := rows_naming(words)) or (role != "participant" and mentions(ROLES, words).exists()):
            return None
        is_either_side = any(question.tag(at - back).startswith("involv") for back in (1, 2))
        if role in (own := sides()) and not is_either_side and any(row.name in own.values() for row in holding):
            return own[role]
        return holding[0].name if len(holding) == 1 and not mentions(ROLES, words).exists() else "participant"

    def _spellings(self, at: int, role: str) -> list[str]:
        """The name, if some event has it. In "car bombings" it is the weapon's name and not the target's."""
        token = self.question.tokens[at]
        if token.tag == "NAME":
            return [token.words]
        names = [token.words]
        if self.question.tag(at + 1) == "TYPE":
            root = stem(self.question.tokens[at + 1].words.lower())
            names = [name for name in (f"{token.words} {root}", f"{token.words} {root}er") if _is_known(name)] or names
        if not _is_known(names[0], ROLES_OF["victim"] if role == "target" else ROLES):
            raise QueryError(f"No event has a place or a participant called “{token.words}”.")
        return names

    def _continues(self, item: _Item, following: _Item) -> bool:
        """Whether they are values of one list."""
        question = self.question
        between = {question.tag(at) for at in range(item.at.stop, following.at.start)}
        if not between <= _IN_LIST | {"EVENT"} or between.isdisjoint(_COORDINATORS):
            return False
        if _family(item.field) != _family(following.field):
            return False
        # "Gao, Mali" is one place, and "Gao, Mopti and Kidal" are three.
        is_nested = item.field == "place" and between == {","} and len(item.values) == 1
        return not is_nested or (following.field == "place" and question.tag(following.at.stop) in _COORDINATORS)

    def _negation(self, item: _Item) -> int | None:
        """The position of the word that negates it, if any."""
        question = self.question
        for at in range(item.at.start - 1, -1, -1):
            tag = question.tag(at)
            if at in question.used or not (tag in _NEGATIONS or tag in phrases("filler")):
                return None
            if tag == "OUTSIDE":  # "the bombing outside Gao" was near it
                is_near = question.is_noun(at - 1) and not question.is_plural(at - 1) and item.field == "place"
                return at if _family(item.field) == "place" and not is_near else None
            if tag in _NEGATIONS:
                # "Which countries had no bombing?" denies something of countries, and not of events.
                is_of_events = any(map(question.is_noun, range(at))) or question.tokens[at].words.lower() == "non"
                return at if tag == "EXCEPT" or is_of_events or question.find("TOLL", used_too=True) else None
        return None

    def _conditions(self, items: list[_Item]) -> list[tuple[int, Condition]]:
        question, claim, found = self.question, self.claim, list[tuple[int, Condition]]()
        for item in _without_repeats(items, self.is_comparison):
            condition = Condition(item.field, tuple(dict.fromkeys(item.values)), item.negated)
            if claim and item.field == "perpetrator":
                condition = condition.but(field=claim.field, negated=item.negated != claim.negated)
                claim = claim if item.negated else None
            if item.words:
                words = Condition("words", item.words, item.negated)
                found += [(item.at.start, one) for one in ([words] if item.negated else [condition, words])]
            else:
                found.append((item.at.start, condition))
        question.used.update(at for item in items for at in item.at)
        return found + ([(len(question.tokens), claim)] if claim else [])


def _family(name: str) -> str:
    return "names" if FIELDS[name].kind == "names" else "place" if name in ("country", "continent") else name


def _joined(item: _Item, other: _Item) -> _Item:
    if bool(item.words) != bool(other.words):
        raise QueryError(f"Ask about “{(item.words or other.words)[0]}” in a question of its own.")
    is_mixed = item.field != other.field and _family(item.field) == "place"
    if is_mixed and ("continent" in (item.field, other.field) or len(item.values) > 1):
        raise QueryError("Name the places in one way: all towns, all countries or all continents.")
    at, name = range(item.at.start, other.at.stop), "place" if is_mixed else item.field
    return replace(item, field=name, values=item.values + other.values, at=at, words=item.words + other.words)


def _without_repeats(items: list[_Item], is_comparison: bool) -> list[_Item]:
    """Two types apart from each other are the sides of a comparison, or else two events: "arrests after riots"."""
    kept: list[_Item] = []
    for item in items:
        same = next((one for one in kept if one.field == item.field and not (one.negated or item.negated)), None)
        if same and is_comparison:
            kept[kept.index(same)] = _joined(same, item)
        elif same and same.values == item.values and item.field == "type":
            same.words += item.words
        elif same and (
            item.field in ("type", "country") or (item.field == "place" and item.at.start > same.at.stop + 1)
        ):
            raise QueryError(f"I could not tell how “{same.values[0]}” and “{item.values[0]}” go together.")
        else:
            kept.append(item)
    return kept


def _particular(token: TaggedToken) -> list[str]:
    """The words that a report must have, for a cue that says more than its type."""
    words, stems = token.words.lower(), stems_of(token.words)
    if token.value.meanings[0] == KILLING and not words.startswith(("assassin", "massacre", "execut")):
        return words_for("outcomes", KILLING)
    if words.endswith(("quake", "quakes")):
        return ["earthquake", "quake"]
    is_particular = stems[0] in listed_stems("narrow cues") or stems in map(stems_of, words_for("particular cues"))
    return [words] if is_particular else []


def _is_known(name: str, roles: Sequence[str] = ROLES) -> bool:
    return mentions(roles, name).exists()


def _ranges(period: Period, in_any_year: bool) -> list[str]:
    """A period with no year is in the years that have events then: in the latest of them, unless `in_any_year`."""
    periods = [period]
    if not period.has_year and period.until:
        each = (period.in_year(year) for year in range(period.until.year, 2, -1)[:MAX_YEARS])
        found = (one for one in each if EventFilter(since=one.since, until=one.until).events().exists())
        periods = (list(found) if in_any_year else [next(found, period)]) or periods
    return [as_range(one.since, one.until) for one in periods]


def _runs(positions: list[int]) -> list[range]:
    """Runs of adjacent positions, the last first, so that merging one leaves the others in place."""
    starts = [at for at in positions if at - 1 not in positions]
    stops = [at + 1 for at in positions if at + 1 not in positions]
    return [range(start, stop) for start, stop in zip(reversed(starts), reversed(stops), strict=True)]
