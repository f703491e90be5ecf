"""Headlines and the archive through the product's own grouping jobs."""

import time
from collections import defaultdict
from collections.abc import Sequence

from benchmarks.corroborate.reading import Readings, SplitArticle, is_one_shooting
from benchmarks.corroborate.shelf import Shelf
from chainapp.events import Submission
from chainapp.jobs.queue import enqueue
from chainapp.jobs.running import run_due
from chainapp.models import Report


def grouping(
    tested: Sequence[SplitArticle], known: Sequence[SplitArticle], pool: Sequence[Submission], readings: Readings
) -> dict[str, float]:
    """`known` are the stories whose bodies are in the archive. The pool has no labels, so its pairs are not judged."""
    shelf = Shelf([*(story.headline for story in tested), *(story.body for story in known), *pool], readings)
    started = time.process_time()
    enqueue("group", shelf.ids.values())
    run_due("group")
    seconds = time.process_time() - started
    incidents = defaultdict(set)
    for document, incident in Report.objects.values_list("document", "incident"):
        incidents[document].add(incident)
    story_of = {story.body: story for story in known}
    pairs = [
        (story, other)
        for story in tested
        for body, other in story_of.items()
        if incidents[shelf.ids[story.headline]] & incidents[shelf.ids[body]]
    ]
    own = sum(story.body == other.body for story, other in pairs)
    return {
        "precision": round(100 * sum(is_one_shooting(*pair) for pair in pairs) / max(len(pairs), 1), 1),
        "recall": round(100 * own / len(tested), 1),
        "pairs": len(pairs),
        "own_pairs": own,
        "ms_an_event": round(1000 * seconds / Report.objects.count(), 1),
    }
