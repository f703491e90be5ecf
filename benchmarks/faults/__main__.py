"""Kill workers, the broker, the database and the web server while documents flow and analysts edit."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks import cli
from benchmarks.faults.setups import SETUPS
from benchmarks.faults.trial import KillPlan, trial


def main() -> None:
    parser = cli.parser(__doc__, needs_corpora=False)
    parser.add_argument("--setup", nargs="+", choices=SETUPS, default=list(SETUPS))
    parser.add_argument("--documents", type=int, default=5000)
    parser.add_argument("--kills", type=int, default=24, help="in each set-up")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the desks' homes and logs")
    given = parser.parse_args()
    plan = KillPlan(given.documents, given.kills, given.seed, given.keep)
    # Django can be set up for only one database in a process.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = {name: pool.submit(trial, name, plan).result() for name in given.setup}
    totals = {key: sum(result[key] for result in results.values()) for key in ("kills", "lost", "duplicated")}
    cli.report(totals | results)
    sys.exit(bool(totals["lost"] or totals["duplicated"]))


if __name__ == "__main__":
    main()
