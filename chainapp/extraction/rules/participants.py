"""Who did it, to whom and with what, from the nouns and names around the triggers."""

from collections.abc import Iterator
from typing import Literal

from chainapp.events import Participant, Role
from chainapp.events.comparison import compatible_participants
from chainapp.extraction.rules.arguments import Arguments, Noun
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.culprits import culprit_of
from chainapp.extraction.rules.names import Name, Register, is_shaped_as_a_group, names_in
from chainapp.extraction.rules.stories import Story
from chainapp.extraction.rules.type_compatibility import BLAMELESS, COLLECTIVE
from chainapp.nlp.periods import ORDINALS

_UNARMED = BLAMELESS | {"protest", "strike", "arrest", "trafficking"}
_NO_TARGET = frozenset({"protest", "strike", "arrest", "trafficking", "epidemic", "clash"})
_NO_NOUNS = frozenset({*ORDINALS, "old"})  # "a third was hurt", "a 17-year-old died"
_MAX_PER_ROLE = {"perpetrator": 2, "organization": 2, "target": 3, "victim": 6, "affected": 4, "weapon": 2}
_CLAUSES_READ = 12  # of one story. Later ones only repeat them
_REACH = 60  # tokens on either side of a trigger


def participants_of(context: RuleContext, story: Story, register: Register) -> tuple[Participant, ...]:
    participants: list[Participant] = []
    for clause in sorted(story.clauses[:_CLAUSES_READ], key=lambda clause: context.is_heading(clause.tokens)):
        # A later sentence that says "the attackers" or "the building" means the same ones again.
        settled = {participant.role for participant in participants} & {"perpetrator", "target"}
        labeller = _RoleLabeller(context, clause, story.type, register)
        for participant in [*(found for found in labeller.described() if found.role not in settled), *labeller.named()]:
            _admit(participants, participant)
    name = story.type not in BLAMELESS | COLLECTIVE | {"arrest"} and culprit_of(context, story)
    # "Boko Haram" has the shape of a person's name.
    if name and all(known != name for known, _ in register.find(context.text, name)):
        span = context.text.span(name.start, name.stop)
        culprit = Participant("perpetrator", " ".join(span.text.split()), span, attribution="suspected")
        participants = [culprit, *(other for other in participants if not compatible_participants(other, culprit))]
    return tuple(participants)


def _admit(participants: list[Participant], new: Participant) -> None:
    """Add a participant, unless it repeats one that is there or its role is full."""
    for number, known in enumerate(participants):
        if known.role == new.role and compatible_participants(known, new):
            worded = new if new.actor and not known.actor else known  # analysts have vouched for a registered name
            participants[number] = worded.but(
                attribution=known.attribution or new.attribution, actor=known.actor or new.actor
            )
            return
    if sum(known.role == new.role for known in participants) < _MAX_PER_ROLE[new.role]:
        participants.append(new)


class _RoleLabeller:
    """Assigns roles to the noun phrases and names of one clause."""

    def __init__(self, context: RuleContext, clause: Clause, type_: str, register: Register) -> None:
        self.context, self.text, self.clause, self.type = context, context.text, clause, type_
        tokens = range(
            max(clause.tokens.start, clause.anchor - _REACH), min(clause.tokens.stop, clause.anchor + _REACH)
        )
        self.arguments = Arguments(context, clause, tokens)
        self.names = list(names_in(context, tokens, register))
        self.tolls = context.casualties(tokens)
        self.casualties = [self.text.tokens_in(toll.people) for toll in self.tolls if toll.people]
        self.roles: dict[int, Role] = {}  # by token, for the names that stand beside a noun

    def described(self) -> Iterator[Participant]:
        named = {index for name in self.names for index in name.tokens}
        for noun in self.arguments.nouns:
            if noun.tokens[-1] not in named and (role := self._role_of_noun(noun)):
                self.roles.update(dict.fromkeys(noun.tokens, role))
                if not (len(noun.tokens) == 1 and self.context.starts("anybody", noun.tokens.start)):
                    yield self._participant(role, noun.tokens)
        agent = self.arguments.unlisted_agent() if self.type not in BLAMELESS | {"arrest"} else None
        if agent and named.isdisjoint(agent):
            yield self._participant("perpetrator", agent)
        taken = named | self.roles.keys()
        unlisted = (
            tokens for tokens in self.casualties if _NO_NOUNS.isdisjoint(self.text.words[tokens.start : tokens.stop])
        )
        yield from (self._participant("affected", tokens) for tokens in unlisted if taken.isdisjoint(tokens))

    def named(self) -> Iterator[Participant]:
        glossed = {name.tokens.stop + 1: name for name in self.names if self.text.word(name.tokens.stop) == "("}
        for name in self.names:
            in_full = glossed.get(name.tokens.start)  # "Iron Front (IFR)"
            if in_full and len(name.tokens) == 1 and name.actor in (None, in_full.actor):
                continue
            if role := self._role_of_group(name) if name.is_group else self._role_of_person(name):
                yield self._participant(role, name.tokens).but(actor=name.actor)

    def _role_of_noun(self, noun: Noun) -> Role | None:
        if noun.kind == "weapons":
            return None if self.type in _UNARMED else "weapon"
        if noun.kind == "things":
            return "target" if self.type not in _NO_TARGET and self.arguments.is_target(noun) else None
        if any(tokens.start in noun.tokens for tokens in self.casualties):
            return "affected"
        if self.arguments.is_source(noun.tokens):
            return None
        return self._role_of_people(noun)

    def _role_of_people(self, noun: Noun) -> Role | None:
        side, is_assailant, is_force = (
            self.arguments.side(noun.tokens),
            noun.kind == "assailants",
            noun.kind == "forces",
        )
        if self.type == "arrest":
            return "affected" if side == "patient" and not is_force else None
        if self.type in BLAMELESS:
            return "affected" if side == "patient" else None
        if self.type == "clash":
            return "perpetrator" if is_assailant or side or (is_force and self.clause.hits) else None
        if is_assailant or (
            side == "agent" and self.type != "trafficking" and not (is_force and self.type in COLLECTIVE)
        ):
            return "perpetrator"
        return "affected" if side == "patient" and self.type not in COLLECTIVE | {"trafficking"} else None

    def _beside(self, name: Name) -> Role | None:
        """The role of the noun that the name is in apposition to: "the mayor, Ana Ruiz", "Hamas gunmen"."""
        first, stop = name.tokens.start, name.tokens.stop
        opening = self.context.skip_back(first, "articles", "of", "titles")
        neighbours = [opening - 1 - (self.text.word(opening - 1) == ","), opening, stop]
        if self.text.word(stop) == ",":
            neighbours += range(stop + 1, stop + 5)
        return next((self.roles[index] for index in neighbours if index in self.roles), None)

    def _role_of_group(self, name: Name) -> Role | None:
        side, beside = self.arguments.side(name.tokens), self._beside(name)
        if self.type in BLAMELESS:
            return None
        if self._attribution(name.tokens) or side == "agent" or beside == "perpetrator":
            return "organization"
        if self.type not in COLLECTIVE and (side == "patient" or beside == "affected"):
            return "victim" if name.actor and not is_shaped_as_a_group(self.context, name.tokens) else None
        is_involved = (
            name.is_known or self.type in COLLECTIVE or self.context.precedes("pronouns", self.clause.anchor - 1)
        )
        return (
            "organization"
            if is_involved and not (self.arguments.is_source(name.tokens) and not name.is_known)
            else None
        )

    def _role_of_person(self, name: Name) -> Role | None:
        context, first, stop = self.context, name.tokens.start, name.tokens.stop
        if context.starts("claim", context.skip(stop, "adverbs")):
            return "organization"
        is_place = context.precedes("at", context.skip_back(first, "articles")) or context.starts("not places", stop)
        is_place |= context.starts("things", stop) or context.has_any(name.tokens, "things", "not places")
        is_full_name = len(name.tokens) > 1 and len(self.text.words[name.tokens[-1]]) > 1  # not "U.N."
        if not is_full_name or is_place or self.arguments.is_source(name.tokens):
            return None
        if context.precedes("naming", first) and context.has("the dead", context.around(name.tokens, 8, 0)):
            return "victim"
        side, beside = self.arguments.side(name.tokens), self._beside(name)
        if self.type not in BLAMELESS and (beside == "perpetrator" or side == "agent"):
            is_band = stop in self.roles or context.precedes("of", context.skip_back(first, "articles"))
            return "organization" if is_band and beside else "perpetrator"
        is_casualty = any(0 <= toll.cue - stop <= 6 or 0 < first - toll.cue <= 3 for toll in self.tolls)
        return (
            "victim"
            if beside == "affected" or (side == "patient" and self.type not in BLAMELESS) or is_casualty
            else None
        )

    def _attribution(self, tokens: range) -> Literal["suspected", "claimed"] | None:
        context = self.context
        near = context.around(tokens, 6, 8)
        if context.has("claim", near) and not context.has("negation", near):
            return "claimed"
        return "suspected" if context.has("suspicion", range(near.start, min(tokens.stop + 3, near.stop))) else None

    def _participant(self, role: Role, tokens: range) -> Participant:
        span = self.text.span(tokens.start, tokens.stop)
        attribution = self._attribution(tokens) if role in {"perpetrator", "organization"} else None
        return Participant(role, " ".join(span.text.split()), span, attribution=attribution)
