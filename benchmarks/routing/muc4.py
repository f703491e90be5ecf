"""Quality and CPU on MUC-4. Every chain really runs, and its time includes the policy's own."""

import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import scoring
from benchmarks.corpora import labels, load
from benchmarks.curves import spread
from benchmarks.routing.resampling import resampled_policies
from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert, full
from chainapp.chain.resource import Resource
from chainapp.chain.runner import Policy, run
from chainapp.events import Submission
from chainapp.operations.teaching import teach
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.policy import live_policy

WARM_UP = 30  # documents, so that loading models is not timed

_SPACY = f"""
import json, sys, time, en_core_web_sm
texts, nlp = json.load(sys.stdin), en_core_web_sm.load()
list(nlp.pipe(texts[:{WARM_UP}]))
start = time.process_time()
for _ in nlp.pipe(texts, batch_size=8):
    pass
print(1000 * (time.process_time() - start) / len(texts))
"""


def on_muc4(corpora: Path, split: str, seeds: int, spacy_python: Path | None) -> dict[str, Any]:
    train, documents = load(corpora, "muc4", "train"), load(corpora, "muc4", split)
    start = time.process_time()
    teach(train, "benchmark")
    teach_ms = 1000 * (time.process_time() - start) / len(train)
    chains: dict[str, Policy] = {"learned": live_policy(current_knowledge())[0], "full": full, "expert": expert}
    figures = {name: _measured(policy, documents, train) for name, policy in chains.items()}
    learned, everything, spacy_ms = figures["learned"], figures["full"], _spacy_ms(documents, spacy_python)
    resampled = [_measured(policy, documents, train) for policy in resampled_policies(seeds)]
    return figures | {
        "services": list(current_toolbox()),
        "spacy_cpu_ms": spacy_ms,
        "template_f1_lost": round(everything["template_f1"] - learned["template_f1"], 1),
        "cpu_share_of_full": round(learned["cpu_ms"] / everything["cpu_ms"], 3),
        "cpu_share_of_spacy": spacy_ms and round(learned["cpu_ms"] / spacy_ms, 3),
        "teach_over_full": round(teach_ms / everything["cpu_ms"], 1),
        "over_seeds": {
            "template_f1_lost": spread(everything["template_f1"] - one["template_f1"] for one in resampled),
            "cpu_share_of_full": spread(one["cpu_ms"] / everything["cpu_ms"] for one in resampled),
        },
    }


def _measured(policy: Policy, documents: Sequence[Submission], others: Sequence[Submission]) -> dict[str, Any]:
    toolbox = current_toolbox()
    for document in others[:WARM_UP]:
        run(Episode(toolbox, Resource(document)), policy)
    start = time.process_time()
    episodes = {document.id: run(Episode(toolbox, Resource(document)), policy) for document in documents}
    cpu_ms = 1000 * (time.process_time() - start) / len(documents)
    scores = scoring.muc4(labels(documents), {id_: episode.resource.events for id_, episode in episodes.items()})
    chains = Counter(" ".join(episode.chain) for episode in episodes.values())
    return {"template_f1": scores["template_f1"], "cpu_ms": round(cpu_ms, 2), "chains": dict(chains.most_common())}


def _spacy_ms(documents: Sequence[Submission], python: Path | None) -> float | None:
    texts = json.dumps([document.content for document in documents])
    done = subprocess.run([python or sys.executable, "-c", _SPACY], input=texts, capture_output=True, text=True)
    if done.returncode:
        print("spaCy was not timed (see --spacy-python):", done.stderr.splitlines()[-1], file=sys.stderr)
        return None
    return round(float(done.stdout), 2)
