"""The accuracy of the rule-based chain on the demo's short reports, which its rules were not written from."""

from collections import Counter
from collections.abc import Callable, Sequence
from importlib.resources import files

import msgspec

from benchmarks import cli
from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Event, Submission
from chainapp.events.comparison import spelling_key

FIELDS: dict[str, Callable[[Event], object]] = {
    "type": lambda event: event.type,
    "date": lambda event: event.date and (event.date.start, event.date.end),
    "place": lambda event: event.place and (spelling_key(event.place.name), event.place.country),
    "killed": lambda event: event.killed,
    "wounded": lambda event: event.wounded,
}


def agreement(found: Event, wanted: Event) -> list[str]:
    return [name for name, value in FIELDS.items() if value(found) == value(wanted)]


def tally(found: Sequence[Event], wanted: Sequence[Event]) -> Counter[str]:
    """Count agreements by greedy matching: each labelled event takes the extracted one that agrees with it most."""
    counts = Counter(documents=1, count=len(found) == len(wanted), found=len(found), wanted=len(wanted))
    left = list(found)
    for label in wanted[: len(found)]:
        event = left.pop(max(range(len(left)), key=lambda at: len(agreement(left[at], label))))
        said, meant = ({(one.role, spelling_key(one.name)) for one in side.participants} for side in (event, label))
        counts.update(["pairs", *agreement(event, label)])
        counts.update(said=len(said), meant=len(meant), shared=len(said & meant))
    return counts


def figures(case: Callable[[str], str]) -> dict[str, float]:
    toolbox, counts = Toolbox.installed(Knowledge()), Counter[str]()
    for line in (files("chainapp") / "data" / "demo.jsonl").read_bytes().splitlines():
        row = msgspec.json.decode(line)
        document = Submission(
            row["id"], case(row["text"]), title=row.get("title", ""), published=row.get("published", "")
        )
        found = run(Episode(toolbox, Resource(document)), expert).resource.events
        counts += tally(found, [Event.from_json(label) for label in row["events"]])
    shares = {
        "right_number_of_events": counts["count"] / counts["documents"],
        "event_precision": counts["pairs"] / counts["found"],
        "event_recall": counts["pairs"] / counts["wanted"],
        **{name: counts[name] / counts["pairs"] for name in FIELDS},
        "participant_f1": 2 * counts["shared"] / (counts["said"] + counts["meant"]),
    }
    return {name: round(100 * share, 1) for name, share in shares.items()}


if __name__ == "__main__":
    cli.parser(__doc__, needs_corpora=False).parse_args()
    cli.report({"as_written": figures(str), "upper_case": figures(str.upper)})
