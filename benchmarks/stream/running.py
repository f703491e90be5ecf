"""Running one stream on a new desk. Django and the services keep state, so each needs a process of its own."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from django.core.management import call_command

from benchmarks.scratch import scratch_desk
from benchmarks.stream.figures import DocumentScore
from benchmarks.stream.streams import Arrival


class Played(NamedTuple):
    scores: list[DocumentScore]
    versions: dict[str, dict[str, int]]  # for the policy and each model: how many were made, and how many passed
    cpu_seconds: float


def on_a_new_desk(stream: Sequence[Arrival], jobs_every: int, codebook: Path | None = None) -> Played:
    with scratch_desk():
        from benchmarks.stream.playing import play
        from chainapp.models import Version

        if codebook:
            call_command("codebook", str(codebook))
        scores = play(stream, jobs_every)
        versions: dict[str, dict[str, int]] = {}
        for name, test in Version.objects.order_by("name").values_list("name", "gate"):
            counts = versions.setdefault(name, {"made": 0, "passed": 0})
            counts["made"] += 1
            counts["passed"] += test["passed"]
    return Played(scores, versions, round(time.process_time(), 1))
