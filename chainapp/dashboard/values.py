"""The live policy's values, sorted into the states that its first choices lead to, and the rest."""

from collections import defaultdict
from dataclasses import dataclass, field

from chainapp.chain.policy.learned import CONDITIONS
from chainapp.dashboard.insight import StateValue


@dataclass
class LanguageValues:
    reached: list[StateValue] = field(default_factory=list)
    passed_over: list[StateValue] = field(default_factory=list)


def by_language(states: list[StateValue]) -> dict[str, LanguageValues]:
    chosen: dict[tuple[str, str], set[str]] = defaultdict(set)
    for state in states:
        chosen[_language(state), state.after.rstrip("∅")].add(state.best)
    languages: dict[str, LanguageValues] = defaultdict(LanguageValues)
    for state in states:
        language, way = _language(state), state.after.split()
        # A state without values offers no choice.
        turns = ((action, chosen.get((language, " ".join(way[:step])))) for step, action in enumerate(way))
        is_reached = all(not choices or action.rstrip("!∅") in choices for action, choices in turns)
        (languages[language].reached if is_reached else languages[language].passed_over).append(state)
    return dict(languages)


def _language(state: StateValue) -> str:
    return state.kind.split(CONDITIONS)[0]
