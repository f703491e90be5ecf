"""The walker: filtered tail prediction on Kinship and UMLS, and the hidden groups behind MUC-4's events."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import cli, corpora, link_embedding
from chainapp.ask import event_graph
from chainapp.ask.event_graph import Canonical, EventGraph, unclaimed
from chainapp.events import Event
from chainapp.events.comparison import name_key
from learning import walker
from learning.graph import Graph
from learning.network import Array

GRAPHS = ("kinship", "umls")
FOLDS = 5  # `--split train` reports on one fold of the training data, for tuning


def main() -> None:
    arguments = cli.parser(__doc__).parse_args()
    figures = {name: tail_prediction(arguments.corpora / "graphs" / name, arguments.split) for name in GRAPHS}
    known, asked = corpora.load(arguments.corpora, "muc4", "train"), None
    if arguments.split == "train":
        known, asked = [one for n, one in enumerate(known) if n % FOLDS], known[::FOLDS]
    asked = asked or corpora.load(arguments.corpora, "muc4", arguments.split)
    events = ([event for one in documents for event in one.events or ()] for documents in (known, asked))
    cli.report(figures | {"muc4": hidden_groups(*events)})


def tail_prediction(folder: Path, split: str) -> dict[str, Any]:
    """Filtered MRR and Hits@k: the true triples of every split in the folder are left out of the rankings."""
    splits, entities, relations = read_graph(folder)
    known, asked = splits["train"], splits[split]
    if split == "train":
        known, asked = np.delete(known, np.s_[::FOLDS], axis=0), known[::FOLDS]
    graph, rng, started = Graph(known, entities, relations), np.random.default_rng(0), time.process_time()

    config, reranking = walker.WalkerConfig(), link_embedding.ComplExConfig()
    weights = walker.untrained(relations, entities, config, rng)
    walker.train(weights, graph, known, config, rng)
    embedding = link_embedding.train(graph, reranking, rng)
    walks = [walker.walk(weights, graph, head, relation, config) for head, relation, _ in asked]
    reranked = np.array(
        [link_embedding.rerank(embedding, h, r, one, reranking) for (h, r, _), one in zip(asked, walks, strict=True)]
    )

    true = np.zeros((entities, relations, entities), bool)
    true[tuple(np.concatenate([*splits.values()]).T)] = True
    filtered = true[asked[:, 0], asked[:, 1]]
    has_path = [int(scores.argmax()) in one.paths for scores, one in zip(reranked, walks, strict=True)]
    return ranking_metrics(ranks(reranked, asked[:, 2], filtered)) | {
        "walker": ranking_metrics(ranks(np.array([one.probabilities for one in walks]), asked[:, 2], filtered)),
        "with_path": _percent(has_path),
        "ceiling": 100.0 if "test" in splits else ceiling(asked, splits["dev"]),
        "cpu_s": round(time.process_time() - started),
    }


def read_graph(folder: Path) -> tuple[dict[str, Array], int, int]:
    """The triples of each split as numbers, and how many entities and relations there are."""
    entities: dict[str, int] = {}
    relations: dict[str, int] = {}
    splits = {
        path.stem: np.array(
            [
                [
                    names.setdefault(name, len(names))
                    for names, name in zip((entities, relations, entities), line.split("\t"), strict=True)
                ]
                for line in path.read_text().splitlines()
            ]
        )
        for path in sorted(folder.glob("*.tsv"))
    }
    return splits, len(entities), len(relations)


def ranks(scores: Array, tails: Array, filtered: Array) -> Array:
    """The filtered rank of each true tail. A tie takes the mean of its positions."""
    own = scores[np.arange(len(tails)), tails, None]
    return 1 + ((scores > own) & ~filtered).sum(axis=1) + ((scores == own) & ~filtered).sum(axis=1) / 2


def ranking_metrics(positions: Array) -> dict[str, Any]:
    return {"mrr": _percent(1 / positions)} | {f"hits@{k}": _percent(positions <= k) for k in (1, 3, 10)}


def ceiling(asked: Array, dev: Array) -> float:
    """The MRR of a model that knows every true triple, when those of an absent test split count as mistakes.

    The test split is as large as dev, so a query's other dev triples stand in for its test triples.
    """
    other_answers = [((dev[:, :2] == triple[:2]).all(axis=1) & (dev[:, 2] != triple[2])).sum() for triple in asked]
    return _percent([np.mean(1 / np.arange(1, count + 2)) for count in other_answers])


def hidden_groups(known: Sequence[Event], asked: Sequence[Event]) -> dict[str, Any]:
    """Rank groups for events whose group is hidden, as is any perpetrator whose name would give it away."""
    claimed = [event for event in known if event.named("organization")]
    canonical = _by_aliases(claimed)
    weights = event_graph.trained(claimed, canonical)
    alone = weights | {event_graph.TRUST: np.ones(1)}
    positions: dict[str, list[float]] = {"suggestions": [], "walker_alone": [], "most_active": []}
    for event in asked:
        wordings = [name for one in event.named("organization") for name in (one.name, *one.aliases)]
        if not (wordings and event.place):
            continue
        near = [other for other in claimed if other.place and other.place.country == event.place.country]
        graph = EventGraph([unclaimed(event), *near], canonical)
        activity = Counter(canonical(one.name) for other in near for one in other.named("organization"))
        rankings = {
            "suggestions": [canonical(prediction.group) for prediction in graph.predictions(weights, 0)],
            "walker_alone": [canonical(prediction.group) for prediction in graph.predictions(alone, 0)],
            "most_active": [group for group, _ in activity.most_common()],
        }
        right = set(map(canonical, wordings))
        for name, groups in rankings.items():
            positions[name].append(next((place for place, group in enumerate(groups, 1) if group in right), np.inf))
    return {"events": len(positions["suggestions"]), "trust": float(weights[event_graph.TRUST][0])} | {
        name: ranking_metrics(np.array(found)) for name, found in positions.items()
    }


def _by_aliases(events: Sequence[Event]) -> Canonical:
    """Map wordings to names as the register of actors learns them: the first name to use an alias keeps it."""
    names: dict[str, str] = {}
    for one in (one for event in events for one in event.named("organization")):
        name = names.setdefault(name_key(one.name), name_key(one.name))
        names = {name_key(alias): name for alias in one.aliases} | names
    return lambda wording: names.get(name_key(wording), name_key(wording))


def _percent(values: Any) -> float:
    return round(100 * float(np.mean(values)), 1)


if __name__ == "__main__":
    main()
