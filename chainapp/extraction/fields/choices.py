"""Candidates for a `choice` or a `flag`: the values that the codebook lists."""

import numpy as np

from chainapp.events import Field, FieldValue
from chainapp.extraction.fields.candidates import Candidates, hashes
from chainapp.extraction.fields.cues import description_cues, name_cues
from chainapp.extraction.fields.history import FieldHistory, votes
from chainapp.extraction.fields.matching import NameIndex
from chainapp.extraction.fields.scopes import Scope
from chainapp.extraction.trained.doc import unit_length
from chainapp.extraction.trained.features import Floats, Ints, paired
from chainapp.nlp.tokens import word_set

L2 = 0.5
SHORTLIST = 24
_NEGATIONS = word_set("no not never without nor neither t denied denies refused ni sin sans pas aucun aucune")
_NEGATED = 4  # tokens after a negation


class ChoiceOptions:
    def __init__(self, field: Field, history: FieldHistory) -> None:
        self.field = field
        self.values: list[FieldValue] = [True, False] if field.kind == "flag" else [*field.choices]
        self._index = NameIndex([[choice] for choice in field.choices])
        number_of = {str(value): at for at, value in enumerate(self.values)}
        current = [label if label in number_of else field.former_choices.get(label, label) for label in history.labels]
        self._events = history.events
        self._labels = np.array([number_of.get(label, len(self.values)) for label in current], int)
        # Weights go by the name that a choice had when they were learned.
        learned_as = dict(zip(current, history.labels, strict=True))
        self._codes = hashes(f"is {learned_as.get(name, name)}" for name in number_of)

    def candidates(self, scope: Scope, similarities: Floats) -> Candidates:
        count, share, nearest = (
            one[:-1] for one in votes(self._events, self._labels, len(self.values) + 1, similarities)
        )
        likelihood = 2 * share + nearest + np.log1p(count) / 20
        is_flag = self.field.kind == "flag"
        found, rows = (self._flag(scope), np.arange(2)) if is_flag else self._choices(scope, likelihood)
        found.measure(2, share=(share[rows], 0), nearest=(nearest[rows], 0), common=(np.log1p(count[rows]) / 3, 0))
        (stems, weights), codes = scope.terms, self._codes[rows, None]
        found.add(paired(codes, stems), 2 * weights, is_crossed=True)
        found.add(paired(codes, np.append(scope.facts, 0)), 0.5, is_crossed=True)
        if len(self.values) <= SHORTLIST:
            meaning = unit_length(
                scope.words.rarity[scope.own_tokens] @ scope.vectors[scope.own_tokens - scope.tokens[0]]
            )
            found.add(paired(codes, np.arange(1, len(meaning) + 1)), meaning)
        found.add_to_null(stems, 2 * weights)
        found.add_to_null(np.append(scope.facts[:1], hashes(["bias"])), [0.5, 2])
        return found

    def _choices(self, scope: Scope, likelihood: Floats) -> tuple[Candidates, Ints]:
        matches, meanings = self._index.matches(scope), self._index.meanings(scope)
        rows = np.argsort(-(likelihood + matches.coverage + meanings), kind="stable")[:SHORTLIST]
        tokens = matches.tokens[rows]
        is_cited = matches.coverage[rows] >= 0.5
        mentions = [self._index.extent(scope, *pair) for pair in zip(rows, np.where(is_cited, tokens, -1), strict=True)]
        found = Candidates([self.values[row] for row in rows], mentions, null_prior=5.5)
        found.measure(
            2,
            coverage=(matches.coverage[rows], 3),
            early=(matches.earliness[rows], 2),
            frequency=(matches.frequency[rows], 1),
            evidence=(np.minimum(matches.evidence[rows], 2), 1),
            meaning=(np.maximum(meanings[rows] - 0.4, 0) / 0.6, 2.5),
            negated=([token >= 0 and _is_negated(scope, token) for token in tokens], -2),
        )
        return found, rows

    def _flag(self, scope: Scope) -> Candidates:
        """Before any review it is set only where the text has most of the words of its name."""
        own = scope.own_tokens - scope.tokens[0]
        cues = name_cues(self.field)
        named, described = (one.strengths(scope)[own] for one in (cues, description_cues(self.field)))
        strongest = int(scope.own_tokens[(named + 0.3 * described).argmax()])
        present = np.mean([np.isin(scope.positions_of.get(cue, []), own).any() for cue in cues.stems] or 0)
        is_negated = _is_negated(scope, strongest)
        mention = range(strongest, strongest + 1) if named.max() > 0.5 else None
        found = Candidates(self.values, [mention, mention], null_prior=5)
        signs = np.array([not is_negated, is_negated])
        found.measure(
            named=(signs * named.max(initial=0), 3),
            present=(signs * present, 3),
            described=(signs * described.max(initial=0), 0.5),
            contradicted=(~signs * named.max(initial=0), 0),
            unnamed=([0, 1 - named.max(initial=0)], 0),
        )
        return found


def _is_negated(scope: Scope, token: int) -> bool:
    return not _NEGATIONS.isdisjoint([*scope.text.before(token, _NEGATED), *scope.text.after(token, 2)[1:]])
