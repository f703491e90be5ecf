"""Headlines and the archive through the product's own grouping jobs."""

import time
from collections import defaultdict
from collections.abc import Sequence

from benchmarks.corroborate.archive import ScratchArchive
from benchmarks.corroborate.corpus import Extractions, SplitArticle, is_one_shooting
from chainapp.events import Submission
from chainapp.jobs.queue import enqueue
from chainapp.jobs.running import run_due
from chainapp.models import Report


def grouping(
    tested: Sequence[SplitArticle], known: Sequence[SplitArticle], pool: Sequence[Submission], extractions: Extractions
) -> dict[str, float]:
    """Pairwise precision and recall of grouping. `known` have their bodies in the archive; the pool is not scored."""
    archive = ScratchArchive(
        [*(story.headline for story in tested), *(story.body for story in known), *pool], extractions
    )
    started = time.process_time()
    enqueue("group", archive.ids.values())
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
        if incidents[archive.ids[story.headline]] & incidents[archive.ids[body]]
    ]
    own = sum(story.body == other.body for story, other in pairs)
    return {
        "precision": round(100 * sum(is_one_shooting(*pair) for pair in pairs) / max(len(pairs), 1), 1),
        "recall": round(100 * own / len(tested), 1),
        "pairs": len(pairs),
        "own_pairs": own,
        "ms_an_event": round(1000 * seconds / Report.objects.count(), 1),
    }
