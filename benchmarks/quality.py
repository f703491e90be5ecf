"""Extraction quality, through the real commands: `teach` on each corpus's train split, then `extract`."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import cli, corpora, desk_scoring, scoring
from chainapp.events import Event, Submission

MEASURES = {"muc4": scoring.muc4, "shootings": scoring.shootings, "popcorn": scoring.types}
SIZES = {"outbreaks": (0, 30, 100, 1000), "conflict": (100, 1000, 3000)}  # of the first documents of train


def _unwrapped(text: str) -> str:
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def _wrapped(text: str) -> str:
    paragraphs = _unwrapped(text).split("\n\n")
    return "\n\n".join(textwrap.fill(one, 50, break_long_words=False, break_on_hyphens=False) for one in paragraphs)


def _sentence_case(text: str) -> str:
    return ".  ".join(sentence.capitalize() for sentence in text.split(".  "))


RETYPINGS: dict[str, Callable[[str], str]] = {
    "lower_case": str.lower,
    "sentence_case": _sentence_case,
    "title_case": str.title,
    "unwrapped": _unwrapped,
    "wrapped_at_50": _wrapped,
}


@dataclass(frozen=True)
class CommandResult:
    output: str
    cpu_seconds: float
    megabytes: float

    def events(self) -> dict[str, list[Event]]:
        rows = map(json.loads, filter(None, self.output.split("\n")))
        return {row["id"]: [Event.from_json(event) for event in row["events"]] for row in rows}


@dataclass(frozen=True)
class FreshInstall:
    """A fresh install in a folder of its own."""

    folder: Path

    def run(self, *arguments: str, documents: Sequence[Submission]) -> CommandResult:
        path = self.folder / "documents.jsonl"
        path.write_text("".join(map(_line, documents)), encoding="utf-8")
        return self.run_on(path, *arguments)

    def run_on(self, path: Path, *arguments: str) -> CommandResult:
        shared = {"CHAINAPP_DATABASE_URL": "", "CHAINAPP_BROKER_URL": ""}  # never a real desk's servers
        environment = os.environ | shared | {"CHAINAPP_HOME": str(self.folder / "home")}
        command = [sys.executable, str(Path(__file__).parents[1] / "manage.py"), *arguments, str(path)]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
            output = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"chainapp {arguments[0]} failed.")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return CommandResult(output, usage.ru_utime + usage.ru_stime, megabytes)


def _line(document: Submission) -> str:
    row = {"id": document.id, "text": document.content, "title": document.title, "published": document.published}
    return json.dumps(row | {"events": [event.to_json() for event in document.events or ()]}) + "\n"


def measure(desk: FreshInstall, corpus: str, train: Sequence[Submission], test: Sequence[Submission]) -> dict[str, Any]:
    def scores(chain: str, documents: Sequence[Submission] = test) -> dict[str, float]:
        predicted = desk.run("extract", "--chain", chain, documents=documents).events()
        return MEASURES[corpus](corpora.labels(test), predicted)

    figures: dict[str, Any] = {"fresh": scores("learned")}
    teaching = desk.run("teach", documents=train)
    figures |= {chain: scores(chain) for chain in ("learned", "full")}
    if corpus == "muc4":
        figures["retyped_template_f1"] = {
            name: scores("learned", [one.but(content=retype(str(one.content))) for one in test])["template_f1"]
            for name, retype in RETYPINGS.items()
        }
        extracting = desk.run("extract", "--chain", "full", documents=train)
        figures["teach_seconds"] = round(teaching.cpu_seconds)
        figures["teach_over_extract"] = round(teaching.cpu_seconds / extracting.cpu_seconds, 1)
        figures["teach_megabytes"] = round(teaching.megabytes)
    return figures


def measure_codebook(codebook: Path, train: Sequence[Submission], test: Sequence[Submission]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        desk = FreshInstall(Path(folder))
        desk.run_on(codebook, "codebook")
        seconds = desk.run("teach", documents=train).cpu_seconds if train else 0
        scores = desk_scoring.desk(corpora.labels(test), desk.run("extract", documents=test).events())
    return scores | {"teach_seconds": round(seconds)}


def main() -> None:
    parser = cli.parser(__doc__)
    names = (*corpora.CORPORA, *corpora.CODED)
    parser.add_argument("--only", choices=names, action="append", help="a corpus to measure; all by default")
    parser.add_argument("--taught", type=int, nargs="+", help="how many documents to teach, where there is a codebook")
    arguments = parser.parse_args()
    figures: dict[str, dict[str, Any]] = {}
    for corpus in arguments.only or names:
        train, test = (corpora.load(arguments.corpora, corpus, split) for split in ("train", arguments.split))
        if corpus in corpora.CODED:
            codebook, sizes = corpora.codebook_path(arguments.corpora, corpus), arguments.taught or SIZES[corpus]
            figures[corpus] = {str(size): measure_codebook(codebook, train[:size], test) for size in sizes}
        else:
            with tempfile.TemporaryDirectory() as folder:
                figures[corpus] = measure(FreshInstall(Path(folder)), corpus, train, test)
    cli.report(figures)


if __name__ == "__main__":
    main()
