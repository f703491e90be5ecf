"""Candidates for an `actor`: names in the register, names that follow its patterns, and new names in the text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chainapp.events import Field
from chainapp.events.comparison import name_key
from chainapp.extraction.fields.candidates import Candidates, hashes
from chainapp.extraction.fields.cues import role_fits
from chainapp.extraction.fields.history import FieldHistory, votes
from chainapp.extraction.fields.matching import Matches, NameIndex
from chainapp.extraction.fields.names import proper_names
from chainapp.extraction.fields.patterns import NamingPatterns, parsed
from chainapp.extraction.fields.scopes import Scope
from chainapp.extraction.trained.features import Floats, Ints, paired
from chainapp.nlp.places.vocabulary import demonyms

L2 = 1.0
SHORTLIST = 24
_MOST_PATTERNS, _MOST_NEW = 10, 5


class ActorIndex:
    """Every actor that the desk knows, shared by its `actor` fields."""

    def __init__(self, register: Mapping[str, str], histories: Sequence[FieldHistory]) -> None:
        self._register = register
        labels = [self.current(label) for history in histories for label in history.labels]
        wordings = defaultdict(set, {name: {name} for name in sorted({*register.values(), *labels} - {""})})
        for alias, name in register.items():
            wordings[name].add(alias)
        self.names = list(wordings)
        self.number_of = {name: at for at, name in enumerate(self.names)}
        self.keys = {name_key(wording) for several in wordings.values() for wording in several}
        self.index = NameIndex([_forms(several) for several in wordings.values()])
        self.patterns = NamingPatterns(self.names)
        self.countries = np.array([parsed(name).country for name in self.names], str)
        families = [parsed(name).family for name in self.names]
        self.family_numbers = {family: at for at, family in enumerate(dict.fromkeys(families))}
        self.families = np.array([*map(self.family_numbers.get, families), len(self.family_numbers)], int)
        self.events = np.concatenate([np.zeros(0, int), *(history.events for history in histories)])
        self.labels = self.numbers(labels)

    def current(self, name: str) -> str:
        """An actor's name today, since it may have been renamed or merged."""
        return self._register.get(name, name)

    def numbers(self, names: Sequence[str]) -> Ints:
        """Unknown and new names have the number after the last."""
        return np.array([self.number_of.get(name, len(self.names)) for name in names], int)


class ActorOptions:
    def __init__(self, field: Field, history: FieldHistory, actors: ActorIndex) -> None:
        self.field, self.actors = field, actors
        current = list(map(actors.current, history.labels))
        self._events, self._labels = history.events, actors.numbers(current)
        self._learned_as = dict(zip(current, history.labels, strict=True))

    def candidates(self, scope: Scope, similarities: Floats, earlier: Sequence[str]) -> Candidates:
        """`earlier` are the event's values in the `actor` fields before this one."""
        actors, size = self.actors, len(self.actors.names) + 1
        own = votes(self._events, self._labels, size, similarities)
        anywhere = votes(actors.events, actors.labels, size, similarities)
        family = votes(self._events, actors.families[self._labels], len(actors.family_numbers) + 1, similarities)
        matches, nations = _matches(actors, scope), _nations(scope)
        home = (scope.event.place and scope.event.place.country) or ""
        is_home, is_named = (actors.countries == home) & bool(home), np.isin(actors.countries, [*nations])
        by_family = family.share + np.log1p(family.uses) / 30
        fit = (own.share + own.nearest + anywhere.share + anywhere.nearest)[:-1] + matches.coverage
        fit += (0.3 + by_family[actors.families[:-1]]) * (is_home + 0.6 * is_named)
        names = [actors.names[at] for at in np.argsort(-fit, kind="stable")[:SHORTLIST]]
        patterned = (
            name for country in {home, *list(nations)[:1]} - {""} for name in actors.patterns.names_in(country)
        )
        unlisted = sorted(set(patterned) - set(names))
        unlisted.sort(key=lambda name: -by_family[self._family(name)] - (parsed(name).country == home))
        names += unlisted[:_MOST_PATTERNS]
        new = _new_names(scope, actors)
        listed, names = len(names), [*names, *new]
        if not names:
            return Candidates([], [])

        rows, parts = actors.numbers(names), [parsed(name) for name in names]
        is_new = np.arange(len(names)) >= listed
        is_known = rows < size - 1
        families = np.array([self._family(name) for name in names])
        coverage, early, frequency, evidence = (np.append(one, 0)[rows] for one in matches[:4])
        nation_tokens = np.array([nations.get(part.country, -1) for part in parts])
        tokens = np.where(coverage >= 0.5, np.append(matches.tokens, -1)[rows], -1)
        mentions = [actors.index.extent(scope, *pair) for pair in zip(rows[:listed], tokens, strict=False)]
        mentions += new.values()
        found = Candidates(names, mentions, null_prior=6)
        is_mentioned = np.array([mention is not None for mention in mentions])
        firsts, lasts = (np.array([one[end] if one else scope.own_tokens[0] for one in mentions]) for end in (0, -1))
        before, after = scope.window(firsts, lasts)
        fits = role_fits(scope, self.field, firsts, lasts)
        found.measure(1, **{key: (is_mentioned * column, 0.7 * weight) for key, (column, weight) in fits.items()})
        is_whole = coverage > 0.9
        is_taken = np.isin(names, earlier)
        found.measure(
            2,
            coverage=(coverage, 2),
            whole=(is_whole, 3),
            early=(early, 1),
            frequency=(frequency, 0),
            evidence=(np.minimum(evidence, 2), 0),
            first=(is_whole & ~is_taken & (firsts == firsts[is_whole & ~is_taken].min(initial=10**9)), 1),
            new=(is_new, 2.5),
            taken=(is_taken, -3),
            share=(own.share[rows] * is_known, 0),
            nearest=(own.nearest[rows] * is_known, 0),
            common=(np.log1p(own.uses[rows]) * is_known / 3, 0),
            share_anywhere=(anywhere.share[rows] * is_known, 0),
            nearest_anywhere=(anywhere.nearest[rows] * is_known, 0),
            family_share=(family.share[families] * ~is_new, 0),
            family_nearest=(family.nearest[families] * ~is_new, 0),
            family_common=(np.log1p(family.uses[families]) * ~is_new / 3, 0),
            home=([part.country == home != "" for part in parts], 0),
            abroad=([part.country not in (home, "", *nations) for part in parts], -1),
            nation=((nation_tokens >= 0) * scope.earliness(nation_tokens), 0),
        )
        self._add_crosses(found, scope, is_new, home, earlier)
        stems = np.append(scope.words.stems, 0).astype(np.uint32)
        for salt, window in enumerate((before, after)):
            found.add(paired(stems[window[:, :2]], 2 * salt + np.arange(2)), is_mentioned[:, None] * 0.7)
            found.add(paired(stems[window[:, :5]], 10 + salt), is_mentioned[:, None] * 0.4)
        # "Israeli gunboats": the words around a nationality say which of that country's actors it is, and its part.
        sorts = hashes(part.family.partition(" ")[0] for part in parts)[:, None]
        before, after = scope.window(*[np.where(nation_tokens >= 0, nation_tokens, scope.own_tokens[0])] * 2)
        around = paired(stems[np.hstack([before[:, :2], after[:, :3]])], np.array([20, 21, 22, 23, 23]))
        found.add(around, (nation_tokens >= 0)[:, None] * 0.7)
        found.add(paired(sorts, around), (nation_tokens >= 0)[:, None] * 0.7)
        return found

    def _add_crosses(
        self, found: Candidates, scope: Scope, is_new: NDArray[np.bool_], home: str, earlier: Sequence[str]
    ) -> None:
        names = ["" if new else str(name) for name, new in zip(found.values, is_new, strict=True)]
        parts = [parsed(name) for name in names]
        selves = hashes(f"is {self._learned_as.get(name, name)}" for name in names)[:, None]
        families = hashes(f"family {part.family}" for part in parts)[:, None]
        sorts = hashes(f"sort {part.family.partition(' ')[0] if part.country else None}" for part in parts)[:, None]
        relations = hashes(f"home {part.country == home}" for part in parts)[:, None]
        (stems, weights), others = scope.terms, ["", *earlier][-1]
        facts = np.append(scope.facts, hashes(["bias", f"with {others}", f"with a {parsed(others).family}"]))
        for codes in (selves, families, sorts):
            found.add(paired(codes, facts), 0.7, is_crossed=True)
        for codes in (families, sorts):
            found.add(paired(codes, stems), 2.5 * weights, is_crossed=True)
        found.add(paired(sorts, relations), 1)
        found.add_to_null(stems, 2.5 * weights)
        found.add_to_null(facts)

    def _family(self, name: str) -> int:
        return self.actors.family_numbers.get(parsed(name).family, len(self.actors.family_numbers))


def _forms(wordings: set[str]) -> list[str]:
    """The ways to write an actor. "PKK: Kurdistan Workers Party" is two, and what is in brackets may be left out."""
    halves = (half for wording in sorted(wordings) for half in wording.split(": "))
    return [half.partition(" (")[0] if not parsed(half).country else half for half in halves]


@lru_cache(maxsize=1)
def _matches(actors: ActorIndex, scope: Scope) -> Matches:
    return actors.index.matches(scope)


def _nations(scope: Scope) -> dict[str, int]:
    """The countries that the scope names or gives as a nationality, in order, each with its first token."""
    words, found = scope.text.words, dict[str, int]()
    named = [(at, demonyms()[words[at]]) for at in scope.own_tokens.tolist() if words[at] in demonyms()]
    named += [(one.tokens[-1], one.place.country or "") for one in scope.places if one.place.precision == "country"]
    for token, country in named:
        found.setdefault(country, token)
    return found


def _new_names(scope: Scope, actors: ActorIndex) -> dict[str, range]:
    found: dict[str, range] = {}
    for tokens in proper_names(scope):
        wording = " ".join(scope.text.span(tokens.start, tokens.stop).text.split())
        if name_key(wording) not in actors.keys and len(found) < _MOST_NEW:
            found.setdefault(wording, tokens)
    return found
