"""Every kind of background work."""

from dataclasses import dataclass
from typing import Literal, get_args

Queue = Literal["documents", "slow", "learning", "training"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
# Queued jobs are stored under these names, so changing one needs a migration.
KindName = Literal[
    "process",
    "due_feeds",
    "poll_feed",
    "fetch_article",
    "group",
    "corroborate",
    "search_web",
    "train_corroborator",
    "train_matcher",
    "judge",
    "learn",
    "train",
    "train_fields",
    "train_ask",
    "retype",
    "forget",
    "rebuild",
    "relearn",
    "rank",
    "import_sheet",
    "learn_sheets",
    "process_slow",
]


@dataclass(frozen=True)
class Kind:
    """A kind of job and how it is run. Its handler takes a list of keys, and must be idempotent."""

    handler: str  # a dotted path, so that a process imports only the work that it does
    queue: Queue
    batch: int = 1  # the most keys that the handler is given at once
    seconds: int = 600  # a handler that takes longer is killed
    every: int | None = None  # seconds between runs, for work that the scheduler asks for, with the key ""
    gave_up: str | None = None  # a dotted path, called with a key and the cause when its job is set aside
    retry_queue: Queue | None = None  # where a job that may hang is tried again, out of the way of fresh ones
    after: KindName | None = None  # a kind whose waiting jobs it lets go first, for a while

    @property
    def queues(self) -> tuple[Queue, Queue]:
        """The queue for a first attempt, and the queue for later ones."""
        return self.queue, self.retry_queue or self.queue


KINDS: dict[KindName, Kind] = {
    "process": Kind(
        "chainapp.documents.processing.process_quick",
        "documents",
        batch=32,
        seconds=120,
        gave_up="chainapp.documents.processing.fail",
        retry_queue="slow",
    ),
    "due_feeds": Kind("chainapp.documents.feeds.queue_due_feeds", "documents", every=60),
    "poll_feed": Kind("chainapp.documents.feeds.poll", "slow", seconds=120, gave_up="chainapp.documents.feeds.failed"),
    "fetch_article": Kind(
        "chainapp.documents.linked_articles.fetch_articles",
        "slow",
        gave_up="chainapp.documents.linked_articles.gave_up",
    ),
    "group": Kind("chainapp.incidents.grouping.group", "slow", batch=256, after="process"),
    "corroborate": Kind("chainapp.incidents.corroborating.corroborate", "learning", batch=32),
    "search_web": Kind("chainapp.incidents.searxng.search_web", "slow", seconds=300),
    "train_corroborator": Kind("chainapp.incidents.training.train_agent", "training", seconds=1800),
    "train_matcher": Kind("chainapp.incidents.training.train_matcher", "training"),
    "judge": Kind("chainapp.feedback.rewards.judge_documents", "learning", batch=16),
    "learn": Kind("chainapp.feedback.updating.update_policy", "learning"),
    "train": Kind("chainapp.feedback.training.train_if_due", "training", seconds=4 * 3600),
    "train_fields": Kind("chainapp.feedback.fields.train_fields", "learning", seconds=1800),
    "train_ask": Kind("chainapp.ask.training.train", "training", seconds=1800),
    "retype": Kind("chainapp.review.renaming.rewrite_events", "slow", seconds=3600),
    "forget": Kind("chainapp.feedback.forgetting.forget", "training", batch=500, seconds=4 * 3600),
    "rebuild": Kind("chainapp.feedback.updating.rebuild", "learning", seconds=4 * 3600),
    "relearn": Kind("chainapp.feedback.relearning.relearn", "training", seconds=4 * 3600),
    "import_sheet": Kind(
        "chainapp.sheets.uploads.import_sheets", "slow", seconds=3600, gave_up="chainapp.sheets.uploads.import_failed"
    ),
    "learn_sheets": Kind(
        "chainapp.sheets.uploads.learn_from_sheets",
        "training",
        batch=50,
        seconds=4 * 3600,
        gave_up="chainapp.sheets.uploads.learning_failed",
    ),
    "rank": Kind("chainapp.feedback.novelty.rank_queue", "learning"),
    "process_slow": Kind("chainapp.documents.processing.process", "slow", gave_up="chainapp.documents.processing.fail"),
}
