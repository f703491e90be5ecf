"""Which of an incident's reports are independent of one another."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from chainapp.incidents.copies import shares_story
from chainapp.incidents.report_text import ReportText
from chainapp.intake.media import SUFFIXES

_WAYS_IN = frozenset({"API", "Pasted text"})
_FILE_SUFFIXES = frozenset(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)


def outlet_of(source: str) -> str:
    """The outlet that a document's source names. Empty if it only says how the document came, as a file's name does."""
    is_way_in = source in _WAYS_IN or PurePath(source).suffix.lower() in _FILE_SUFFIXES
    return "" if is_way_in else source.casefold().removeprefix("www.")


class Provenance:
    """Reports by story and by source. Near copies are one story, and its source is the outlet that had it first."""

    def __init__(self, reports: Sequence[ReportText]) -> None:
        self.stories = _stories(reports)
        self.story_of = {report.id: number for number, story in enumerate(self.stories) for report in story}
        origins = [outlet_of(story[0].source) or number for number, story in enumerate(self.stories)]
        self.source_of = {pk: origins[number] for pk, number in self.story_of.items()}

    def count(self, reports: Iterable[ReportText]) -> int:
        """The number of independent sources behind some of the reports."""
        return len({self.source_of[report.id] for report in reports})


def _stories(reports: Sequence[ReportText]) -> list[list[ReportText]]:
    """Leader clustering by bigram containment. Each story has its reports in the order of their publication."""
    stories: list[list[ReportText]] = []
    for report in sorted(reports, key=lambda one: one.fullness, reverse=True):
        if story := next((one for one in stories if shares_story(report.body_bigrams, one[0].body_bigrams)), None):
            story.append(report)
        else:
            stories.append([report])
    return [sorted(story, key=lambda one: (not one.time, one.time, one.id)) for story in stories]
