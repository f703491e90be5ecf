"""Fictional documents for trying the product out."""

from importlib.resources import files

from chainapp.documents.storing import store
from chainapp.events import Submission
from chainapp.intake.reading import read_sources
from chainapp.jobs.queue import enqueue
from chainapp.models import Document
from chainapp.operations.teaching import LabelImport
from chainapp.review.correcting.corrections import located

REVIEWED_ONE_IN = 4  # so that the pages about learning have something to show


def load_demo() -> None:
    """Store the demo's documents, for workers to process and learn from. Loading it again changes nothing."""
    rows = read_sources([str(files("chainapp") / "data" / "demo.jsonl")], labelled=True)
    documents = sorted((row for row in rows if isinstance(row, Submission)), key=lambda row: row.published)
    store([document.but(events=None) for document in documents], "demo")  # first, so that they arrive in order
    reviewed = [one.but(events=tuple(map(located, one.events or ()))) for one in documents[::REVIEWED_ONE_IN]]
    LabelImport().add(reviewed, "demo")
    enqueue("judge", Document.objects.filter(name__in=[row.id for row in reviewed]).values_list("pk", flat=True))
