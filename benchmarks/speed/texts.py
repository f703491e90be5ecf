"""The documents that are timed."""

import json
import random
from datetime import date, timedelta
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path
from typing import Any

Row = dict[str, Any]
NEWS = ("muc4/train.jsonl", "muc4/dev.jsonl", "shootings/pool.jsonl", "shootings/train.jsonl", "popcorn/train.jsonl")


def demo() -> list[Row]:
    return _read(files("chainapp").joinpath("data/demo.jsonl").read_text("utf-8"))


def news(corpora: Path | None, count: int) -> list[Row]:
    """Distinct texts, so that no cache helps: those of the corpora, or else the demo's much shorter ones."""
    rows = [row for name in NEWS for row in _read((corpora / name).read_text("utf-8"))] if corpora else demo()
    random.Random(0).shuffle(rows)
    return [
        {"id": f"news-{n}", "text": f"{row['text']}\n\nItem {n}.", "published": str(date(2026, 1, 1) - timedelta(n))}
        for n, row in enumerate(islice(cycle(rows), count))
    ]


def saved(rows: list[Row], path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def _read(lines: str) -> list[Row]:
    return [json.loads(line) for line in lines.split("\n") if line]
