"""What kind of natural disaster a report tells of. The type alone would let a week's quake and floods be one."""

import re
from functools import cache
from pathlib import Path

from chainapp.incidents.report_text import OPENING, ReportText
from chainapp.incidents.words import content_words
from chainapp.nlp.word_lists import read_lists

WEATHER = "weather"
_STORM = re.compile(r"\b(?:Typhoon|Hurricane|Cyclone|Storm) ([A-Z][a-z]+)")


def hazards_of(report: ReportText) -> set[str]:
    return {hazard for hazard, stems in _stems().items() if not stems.isdisjoint(report.gist_idf)}


def are_different(one: ReportText, other: ReportText) -> bool:
    """Whether they tell of different kinds of disaster, or of storms with different names."""
    kinds, storms = (hazards_of(one), hazards_of(other)), (_storms(one), _storms(other))
    return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in (kinds, storms))


def _storms(report: ReportText) -> set[str]:
    """The names of storms. A title is left out, as it may have "Typhoon Kills"."""
    return set(_STORM.findall(report.text.removeprefix(report.title)[:OPENING]))


@cache
def _stems() -> dict[str, set[str]]:
    lists = read_lists(Path(__file__).with_suffix(".ini"))["hazards"]
    return {hazard: {word.stem for word in content_words(" ".join(words))} for hazard, words in lists.items()}
