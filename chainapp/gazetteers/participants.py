"""Who did it, to whom and with what, from the nouns and names around the triggers."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from chainapp.events import Participant, Role
from chainapp.gazetteers.clauses import Clause
from chainapp.gazetteers.names import Name, names_in
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.stories import Story
from chainapp.text.lexicon import listed
from chainapp.text.phrases import Phrases
from chainapp.text.tokens import key_of

_CLASSES = ("things", "people", "forces", "weapons", "assailants")  # the later wins a word that two lists have
_COLLECTIVE = frozenset({"protest", "strike", "riot", "clash"})  # whoever takes part counts as a perpetrator
_BLAMELESS = frozenset({"fire", "accident", "epidemic", "natural disaster"})
_UNARMED = _BLAMELESS | {"protest", "strike", "arrest", "trafficking"}
_NO_TARGET = frozenset({"protest", "strike", "arrest", "trafficking", "epidemic", "clash"})
_MOST = {"perpetrator": 2, "organization": 2, "target": 3, "victim": 6, "affected": 4, "weapon": 2}
_CLAUSES_READ = 12  # of one story. Later ones only repeat them

Side = Literal["agent", "patient"]


class Noun(NamedTuple):
    tokens: range  # with its modifiers
    kind: str


@cache
def _nouns(language: str) -> Phrases[str]:
    return Phrases((words, kind) for kind in _CLASSES for words in listed(kind, language))


class Casting:
    def __init__(self, reading: Reading, register: Phrases[str | None]) -> None:
        self.reading, self.register, self.text = reading, register, reading.text

    def of(self, story: Story, type_: str) -> tuple[Participant, ...]:
        cast: list[Participant] = []
        clauses = sorted(story.clauses[:_CLAUSES_READ], key=lambda clause: self.reading.is_heading(clause.tokens))
        for clause in clauses:
            earlier = {participant.role for participant in cast}
            for participant in self._in_clause(clause, type_):
                # A later sentence that says "the attackers" or "the building" means the same ones again.
                is_echo = participant.role in earlier & {"perpetrator", "target"} and not participant.name.istitle()
                if not is_echo:
                    _admit(cast, participant)
        return tuple(cast)

    def _in_clause(self, clause: Clause, type_: str) -> Iterator[Participant]:
        names = list(names_in(self.reading, clause.tokens, self.register))
        named = {index for name in names for index in name.tokens}
        nouns = [noun for noun in self._noun_phrases(clause.tokens) if noun.tokens[-1] not in named]
        roles: dict[int, Role] = {}  # by token, for the names that stand beside a noun
        for noun in nouns:
            if role := self._role_of_noun(noun, clause, type_, nouns):
                roles.update(dict.fromkeys(noun.tokens, role))
                yield self._participant(role, noun.tokens, clause)
        for name in names:
            if role := self._role_of_name(name, clause, type_, roles):
                yield self._participant(role, name.tokens, clause).but(actor=name.actor)
        for toll in self.reading.casualties(clause.tokens):
            if toll.people and self.text.token_at(toll.people.start) not in roles:
                yield self._participant("affected", self.text.tokens_in(toll.people), clause)

    def _noun_phrases(self, tokens: range) -> list[Noun]:
        """English puts the head of a run of nouns last ("police station"), and the others first."""
        reading, nouns = self.reading, list[Noun]()
        for found, kind in _nouns(reading.language).find(self.text, tokens):
            if reading.language == "en":
                first = max(reading.skip_back(found.start, "modifiers"), tokens.start)
                while nouns and nouns[-1].tokens.stop >= first:
                    first = min(first, nouns.pop().tokens.start)
                nouns.append(Noun(range(first, found.stop), kind))
            elif not (nouns and nouns[-1].tokens.stop > found.start):
                stop = listed("modifiers", reading.language).end_of(self.text, found.stop)
                nouns.append(Noun(range(found.start, stop), kind))
        return nouns

    def _role_of_noun(self, noun: Noun, clause: Clause, type_: str, nouns: list[Noun]) -> Role | None:
        reading = self.reading
        if noun.kind == "weapons":
            return None if type_ in _UNARMED else "weapon"
        if noun.kind == "things":
            return "target" if type_ not in _NO_TARGET and self._is_target(noun, clause, nouns) else None
        if self._is_speaking(noun.tokens) or (not clause.hits and noun.kind == "forces"):
            return None
        side = self._side(noun.tokens, clause, nouns)
        is_casualty = any(
            toll.people and self.text.token_at(toll.people.start) in noun.tokens
            for toll in reading.casualties(clause.tokens)
        )
        if type_ == "arrest":
            return "affected" if side == "patient" and noun.kind != "forces" else None
        if type_ in _COLLECTIVE and not is_casualty:
            is_party = noun.kind == "assailants" or (type_ == "clash" and noun.kind == "forces" and bool(clause.hits))
            return (
                "perpetrator"
                if is_party or (side and (noun.kind != "forces" and (side == "agent" or type_ == "clash")))
                else None
            )
        if noun.kind == "assailants" and type_ not in _BLAMELESS and not is_casualty:
            return "perpetrator"
        if is_casualty or (side == "patient" and type_ != "trafficking"):
            return "affected"
        return "perpetrator" if side == "agent" and type_ not in _BLAMELESS and type_ != "trafficking" else None

    def _role_of_name(self, name: Name, clause: Clause, type_: str, roles: dict[int, Role]) -> Role | None:
        reading, first, stop = self.reading, name.tokens.start, name.tokens.stop
        opening = reading.skip_back(first, "articles", "of", "titles")
        beside = roles.get(opening - 1 - (self.text.word(opening - 1) == ",")) or roles.get(opening) or roles.get(stop)
        if self.text.word(stop) == "," and not beside:
            beside = next((roles[i] for i in range(stop + 1, stop + 4) if i in roles), None)
        side = self._side(name.tokens, clause, [])
        is_blamed = self._attribution(name.tokens, clause, "organization") is not None
        if name.is_group:
            is_involved = (
                is_blamed
                or side == "agent"
                or beside == "perpetrator"
                or (type_ in _COLLECTIVE and not self._is_speaking(name.tokens))
            )
            is_involved = is_involved or (
                name.is_known and side != "patient" and beside != "affected" and not self._is_speaking(name.tokens)
            )
            if name.actor and (side == "patient" or beside == "affected") and type_ not in _COLLECTIVE:
                return "victim"
            return "organization" if is_involved and type_ not in _BLAMELESS else None
        if reading.starts("claim", reading.skip_back(stop, "adverbs")) or reading.starts("claim", stop + 1):
            return "organization"
        if (
            len(name.tokens) < 2
            or self._is_speaking(name.tokens)
            or reading.precedes("at", opening)
            or reading.has("things", name.tokens)
            or reading.has("not places", name.tokens)
        ):
            return None
        if beside == "perpetrator" or side == "agent":
            is_band = beside == "perpetrator" and (
                stop in roles or reading.precedes("of", reading.skip_back(first, "articles"))
            )
            return None if type_ in _BLAMELESS else "organization" if is_band else "perpetrator"
        is_casualty = any(0 <= toll - stop <= 6 or 0 < first - toll <= 3 for toll in self._harm_cues(clause))
        return "victim" if beside == "affected" or side == "patient" or is_casualty else None

    def _harm_cues(self, clause: Clause) -> list[int]:
        lists = ("killed after", "killed before", "wounded after")
        return [tokens.start for name in lists for tokens in self.reading.found(name, clause.tokens)]

    def _side(self, tokens: range, clause: Clause, nouns: list[Noun]) -> Side | None:
        """Whether the words are the subject or the object of one of the clause's triggers."""
        reading = self.reading
        opening = reading.skip_back(tokens.start, "articles", "modifiers")
        if clause.hits and reading.precedes("by", opening) and tokens.start > clause.hits[0].tokens.start:
            return "agent"
        for hit in clause.hits:
            verb = reading.skip_back(hit.tokens.start, "adverbs")
            is_passive = hit.kind == "verb" and (
                reading.precedes("passive", verb)
                or reading.starts("passive", hit.tokens.start)
                or reading.starts("by", hit.tokens.stop)
            )
            if tokens.stop <= hit.tokens.start:
                between = range(tokens.stop, verb)
                is_nearest = not any(
                    noun.tokens.start in between
                    and noun.kind != "things"
                    and not reading.precedes("and", noun.tokens.start)
                    for noun in nouns
                )
                is_subject = hit.kind == "verb" or hit.type in _COLLECTIVE
                if (
                    is_subject
                    and is_nearest
                    and len(between) <= 10
                    and not reading.has("clause", between)
                    and not reading.has("speech", between)
                ):
                    return "patient" if is_passive or self._is_headline_passive(hit.tokens, hit.type) else "agent"
            elif tokens.start - hit.tokens.start <= len(hit.tokens) + 5 and not is_passive:
                between = range(min(hit.tokens.stop, tokens.start), tokens.start)
                if "," not in self.text.words[between.start : between.stop] and not reading.has("clause", between):
                    return "agent" if hit.kind == "noun" and hit.type in _COLLECTIVE else "patient"
        return None

    def _is_headline_passive(self, verb: range, type_: str) -> bool:
        """ "Mayor kidnapped in Cali"."""
        is_participle = self.reading.language == "en" and self.text.words[verb.start].endswith(("ed", "shot"))
        has_no_object = self.text.word(verb.stop) in {"in", "near", "at", "on", "outside", "after", "over", ",", ""}
        return (
            is_participle
            and has_no_object
            and len(verb) <= 2
            and type_ not in _COLLECTIVE
            and self.text.words[verb[-1]] != "fire"
            and self.text.words[verb.start] != "fired"
        )

    def _is_target(self, noun: Noun, clause: Clause, nouns: list[Noun]) -> bool:
        reading, first = self.reading, noun.tokens.start
        if self.text.words[noun.tokens[-1]] in listed("settlements", reading.language) and reading.starts(
            "of", noun.tokens.stop
        ):
            return False
        verbs = [hit.tokens for hit in clause.hits] + reading.found("harm", clause.tokens)
        for verb in verbs:
            between = range(min(verb.stop, first), first)
            is_first = not any(
                other.kind == "things"
                and other.tokens.start in between
                and not reading.has("and", range(other.tokens.stop, first))
                for other in nouns
            )
            if (
                verb.start < first
                and len(between) <= 7
                and is_first
                and not reading.has("clause", between)
                and not reading.has("elsewhere", between)
            ):
                return True
            is_subject = 0 <= verb.start - noun.tokens.stop <= 4
            if is_subject and (
                reading.precedes("passive", reading.skip_back(verb.start, "adverbs"))
                or clause.type in {"accident", "fire"}
            ):
                return True
        return False

    def _is_speaking(self, tokens: range) -> bool:
        reading = self.reading
        opening = reading.skip_back(tokens.start, "articles", "modifiers", "titles")
        is_quoted = reading.precedes("speech", opening) and not self.text.word(tokens.stop).isalpha()
        return is_quoted or (reading.starts("speech", tokens.stop) and not reading.starts("claim", tokens.stop))

    def _attribution(self, tokens: range, clause: Clause, role: Role) -> Literal["suspected", "claimed"] | None:
        reading = self.reading
        if role not in {"perpetrator", "organization"}:
            return None
        near = reading.around(tokens, 6, 8)
        if reading.has("claim", near) and not reading.has("negation", near):
            return "claimed"
        return "suspected" if reading.has("suspicion", range(near.start, min(tokens.stop + 3, near.stop))) else None

    def _participant(self, role: Role, tokens: range, clause: Clause) -> Participant:
        span = self.text.span(tokens.start, tokens.stop)
        return Participant(role, " ".join(span.text.split()), span, attribution=self._attribution(tokens, clause, role))


def _admit(cast: list[Participant], newcomer: Participant) -> None:
    """Adds it, unless it repeats one that is there or its role is full."""
    words = set(key_of(newcomer.name).split())
    peers = [number for number, known in enumerate(cast) if known.role == newcomer.role]
    for number in peers:
        known = cast[number]
        others = set(key_of(known.name).split())
        is_initials = key_of(newcomer.name) == "".join(word[0] for word in key_of(known.name).split() if len(word) > 3)
        if words <= others or others <= words or is_initials or (known.actor and known.actor == newcomer.actor):
            cast[number] = known.but(
                attribution=known.attribution or newcomer.attribution, actor=known.actor or newcomer.actor
            )
            return
    if len(peers) < _MOST[newcomer.role]:
        cast.append(newcomer)
