"""The paper's decision process (section V), over cached outputs of the real services."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

from chainapp.chain.episode import STOP, Episode, setting
from chainapp.chain.resource import Resource
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Submission
from chainapp.events.similarity import Weights, document_similarity
from learning.experience import Move, Outcome

MIXED, DUMMY = "all", "none"
GAZETTEERS = ("bombing", "shooting", "kidnapping", DUMMY, MIXED)
VERBS, NOUNS = ({setting("gazetteer", kind, name): name for name in GAZETTEERS} for kind in ("verbs", "nouns"))
ACTIONS = ("normalise", "language", "gazetteer", "geocode", *VERBS, *NOUNS, STOP)
EXPERT = (
    "normalise",
    "language",
    *(setting("gazetteer", kind, MIXED) for kind in ("verbs", "nouns")),
    "gazetteer",
    STOP,
)

# A millisecond here stands for one of the paper's seconds, or its 5 s margin could tell no chains apart. Each action
# has a fixed time, 1 unless it is listed, so that runs repeat. The expert chain takes 10.
SECONDS = {"gazetteer": 5, "geocode": 5}
TIME_INTERVAL = 10
STEP_BUDGET = 30
INTERESTING = "bombing"
WEIGHTS = Weights(type=20)

Chooser = Callable[[str], Move]


class ExtractorResult(NamedTuple):
    found: int = 0
    interesting: bool = False
    quality: float = 0.0


class ChainState(NamedTuple):
    """What the actions so far have done, whatever the document."""

    has_text: bool = False
    has_language: bool = False
    verbs: str = ""
    nouns: str = ""
    seconds: int = 0
    services: int = 0


class CachedDocument:
    """A labelled document. Each service runs on it once for each choice of gazetteers."""

    def __init__(self, toolbox: Toolbox, document: Submission) -> None:
        identified = Episode(toolbox, Resource(document)).after("normalise").after("language")
        self.wanted, self.language = len(document.events or ()), identified.resource.language
        self.readings = {choice: _read(identified, *choice) for choice in product(GAZETTEERS, repeat=2)}

    def play(self, choose: Chooser) -> tuple[list[Move], Outcome]:
        """Play one episode, with any action allowed in any state. A run that never stops returns nothing."""
        progress, reading, moves = ChainState(), ExtractorResult(), []
        for _ in range(STEP_BUDGET):
            moves.append(move := choose(_state(progress, self.language, reading.found > 0, reading.interesting)))
            progress = _after(progress, move.action)
            if move.action == STOP:
                return moves, Outcome(reading.quality, progress.seconds, reading.found, self.wanted)
            if move.action == "gazetteer" and progress.has_language:
                reading = self.readings[progress.verbs or DUMMY, progress.nouns or DUMMY]
        return moves, Outcome(0, progress.seconds, 0, self.wanted)

    def play_expert(self) -> Outcome:
        actions = iter(EXPERT)
        return self.play(lambda state: Move(state, next(actions), ACTIONS))[1]


def _read(identified: Episode, verbs: str, nouns: str) -> ExtractorResult:
    episode = identified.after(setting("gazetteer", "verbs", verbs)).after(setting("gazetteer", "nouns", nouns))
    if not (events := episode.after("gazetteer").resource.events):
        return ExtractorResult()
    quality = document_similarity(events, episode.resource.document.events or (), weights=WEIGHTS)
    return ExtractorResult(len(events), any(event.type == INTERESTING for event in events), quality)


@cache
def _after(progress: ChainState, action: str) -> ChainState:
    """The state after an action.

    The geocoder is the paper's useless service: it takes its time, and nothing that it adds is scored.
    """
    return ChainState(
        has_text=progress.has_text or action == "normalise",
        has_language=progress.has_language or (progress.has_text and action == "language"),
        verbs=VERBS.get(action, progress.verbs),
        nouns=NOUNS.get(action, progress.nouns),
        seconds=progress.seconds + SECONDS.get(action, 1),
        services=progress.services + (action not in (*VERBS, *NOUNS)),
    )


@cache
def _state(progress: ChainState, language: str | None, found: bool, interesting: bool) -> str:
    descriptors = {
        "format": "text/plain" if progress.has_text else "",
        "language": language if progress.has_language else "",
        "any": found,
        "interesting": interesting,
        "verbs": progress.verbs,
        "nouns": progress.nouns,
        "time": progress.seconds // TIME_INTERVAL,
        "services": "0-5" if progress.services <= 5 else "6-20" if progress.services <= 20 else "21+",
    }
    return " ".join(f"{name}={value}" for name, value in descriptors.items())
