"""An archive through the product's own grouping jobs. Import it only once a scratch desk is open."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from benchmarks.corroborate.archive import ScratchArchive
from benchmarks.grouping.archives import JudgedArchive
from chainapp.events import Submission
from chainapp.incidents.suggestions import open_suggestions
from chainapp.jobs.queue import enqueue
from chainapp.jobs.running import run_due
from chainapp.models import Report

Pairs = set[frozenset[Submission]]


def grouped_pairs(judged: JudgedArchive) -> tuple[Pairs, Pairs]:
    """The pairs of documents that share an incident, and those whose incidents are a doubtful match."""
    ids = ScratchArchive(judged.extractions, judged.extractions).ids
    enqueue("group", ids.values())
    run_due("group")
    documents, members = {pk: one for one, pk in ids.items()}, defaultdict(set)
    for document, incident in Report.objects.values_list("document", "incident"):
        members[incident].add(documents[document])
    doubts = open_suggestions().values_list("report__incident", "other__incident")
    return _pairs(members.values()), _pairs(members[one] | members[other] for one, other in doubts)


def score(judged: JudgedArchive) -> dict[str, float | None]:
    """Pairwise precision and recall, and the recall with doubtful matches, for which totals carry a warning."""
    merged, doubtful = grouped_pairs(judged)
    same = {frozenset(pair) for pair in combinations(judged.extractions, 2) if judged.is_same(*pair)}
    wrong = sum(judged.is_same(*pair) is False for pair in merged)
    right = len(same & merged)
    return {
        "documents": len(judged.extractions),
        "same_pairs": len(same),
        "wrong_pairs": wrong,
        "precision": _percent(right, right + wrong) if same else None,
        "recall": _percent(right, len(same)),
        "merged_or_suggested": _percent(len(same & (merged | doubtful)), len(same)),
        "suggestions": open_suggestions().count(),
    }


def _pairs(groups: Iterable[set[Submission]]) -> Pairs:
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None
