"""How fast each interface is, and how that changes with the size of documents, of the archive and of the team."""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from benchmarks import cli
from benchmarks.speed.analysts import analysts
from benchmarks.speed.bench import SpeedPlan
from benchmarks.speed.extracting import length, start
from benchmarks.speed.growing import export, learning, pages
from benchmarks.speed.ingesting import ingest, memory

PARTS = {part.__name__: part for part in (start, length, ingest, memory, pages, export, learning, analysts)}
DATABASES = ("sqlite", "postgresql")


def main() -> None:
    parser = cli.parser(__doc__, needs_corpora=False)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--database", choices=DATABASES, default="sqlite", help="PostgreSQL comes with Redis")
    parser.add_argument("--documents", type=int, help="for ingest (3000), memory (20000) and analysts (5000)")
    parser.add_argument("--events", type=int, help="for export (100000) and pages (the same; PostgreSQL: 1000000)")
    parser.add_argument("--analysts", type=int, default=20)
    given = parser.parse_args()
    plan = SpeedPlan(given.database, given.corpora, given.documents, given.events, given.analysts)
    figures = {}
    # Django can be set up for only one database in a process.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in given.only:
            figures[name] = _rounded(pool.submit(PARTS[name], plan).result())
            print(f"{name}: {json.dumps(figures[name])}", file=sys.stderr)
    cli.report({"database": plan.database} | figures)


def _rounded(figure: Any) -> Any:
    if isinstance(figure, dict):
        return {name: _rounded(value) for name, value in figure.items()}
    if isinstance(figure, list):
        return list(map(_rounded, figure))
    return round(figure, 2) if isinstance(figure, float) else figure


if __name__ == "__main__":
    main()
