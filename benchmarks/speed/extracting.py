"""`chainapp extract` on a short file, and on longer and longer ones. Times are CPU times."""

import json
import subprocess
import sys
from itertools import pairwise

from benchmarks.desks.desk import Desk
from benchmarks.speed.bench import Figures, SpeedPlan, childrens_cpu, command, new_desk, seconds
from benchmarks.speed.texts import demo, news, saved

LENGTHS = (2000, 20_000, 200_000)  # characters
_SETUPS = {
    "django_setup": "import django; django.setup()",
    "django_setup_with_no_apps": "import django.conf; django.conf.settings.configure(); django.setup()",
}


def start(plan: SpeedPlan) -> Figures:
    with new_desk(plan.database) as desk:
        short = saved(demo()[:1], desk.home / "short.jsonl")
        extract = seconds(lambda: command(desk, "extract", short), 5, childrens_cpu)
        setups = {name: _python(code) for name, code in _SETUPS.items()}
    return {"extract_seconds": extract} | {f"times_{name}": extract / setup for name, setup in setups.items()}


def length(plan: SpeedPlan) -> Figures:
    """Time extraction by document length. The same words are cut up each time, so only the length differs."""
    text = "\n\n".join(row["text"] for row in news(plan.corpora, 3000))[: 2 * LENGTHS[-1]]
    with new_desk(plan.database) as desk:
        times = {chain: _milliseconds_by_length(desk, chain, text) for chain in ("learned", "full")}
    ratios = {chain: [longer / shorter for shorter, longer in pairwise(each)] for chain, each in times.items()}
    return {"characters": LENGTHS, "ms": times, "times_for_ten_times_the_text": ratios}


def _python(code: str) -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True), 5, childrens_cpu)


def _milliseconds_by_length(desk: Desk, chain: str, text: str) -> list[float]:
    means = []
    for size in LENGTHS:
        rows = [{"id": str(at), "text": text[at : at + size]} for at in range(0, len(text), size)]
        lines = command(desk, "extract", "--chain", chain, saved(demo() + rows, desk.home / "cut.jsonl")).splitlines()
        means.append(sum(json.loads(line)["cpu_ms"] for line in lines[-len(rows) :]) / len(rows))  # the demo warms up
    return means
