import re
import textwrap
from pathlib import Path

import pytest

from tests.chainapp.extraction.rules.extracting import FRIDAY, extract


def reports():
    found = []
    files = sorted(Path(__file__).parent.glob("*.txt"))
    for line in (line for file in files for line in file.read_text(encoding="utf-8").splitlines()):
        if line.startswith(">"):
            found[-1][2].append(dict(pair.split("=") for pair in line[2:].split("; ")))
        elif line and not line.startswith("#"):
            published, _, text = line.rpartition(" | ")
            found.append(((published or FRIDAY).removeprefix("-"), text.replace("\\n", "\n"), []))
    return [pytest.param(*report, id=re.sub(r"\W+", "-", report[1][:50])) for report in found]


def fields(event):
    date, place = event.date, event.place
    values = {
        "type": event.type,
        "date": date and (date.end if date.start == date.end else f"{date.start or ''}..{date.end}"),
        "place": place and place.name,
        "country": place and place.country,
        "precision": place and place.precision,
        "killed": event.killed,
        "wounded": event.wounded,
    }
    return {key: "?" if value is None else str(value) for key, value in values.items()}


def assert_match(events, expected):
    found = [fields(event) for event in events]
    assert len(found) == len(expected), found
    assert [{key: got[key] for key in wanted} for got, wanted in zip(found, expected, strict=True)] == expected


@pytest.mark.parametrize(("published", "text", "expected"), reports())
def test_a_report_gives_its_events_however_its_lines_are_wrapped(published, text, expected):
    title, _, text = text.rpartition(" ## ")
    assert_match(extract(text, published, title=title), expected)
    wrapped = "\r\n\r\n".join(textwrap.fill(line, 45, break_on_hyphens=False) for line in text.split("\n"))
    assert_match(extract(wrapped, published, title=title), expected)
