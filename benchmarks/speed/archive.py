"""A synthetic archive of any size, on whichever database Django is set up with."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from datetime import date, timedelta
from itertools import accumulate, cycle, product
from string import ascii_lowercase

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from benchmarks.speed.texts import demo
from chainapp import review
from chainapp.documents.storing import store
from chainapp.events import STARTING_TYPES, DateRange, Event, Participant, Place, Submission
from chainapp.incidents.settling import seat
from chainapp.jobs.running import run_due
from chainapp.models import (
    Anchor,
    Document,
    EventRecord,
    Extraction,
    Incident,
    Job,
    Mention,
    Report,
    Reward,
    Run,
    Trace,
    User,
)
from chainapp.nlp.places.countries import countries
from chainapp.registry.memory import remember
from chainapp.search.name_index import index_mentions

BLOCK = 10_000  # events
FIRST_DAY = date(2016, 1, 1)
REVIEWS = 2000  # in a block
REVIEWED_BLOCKS = 10  # so that the largest archives have 20,000 reviews
WORDS = ["".join(letters) + "x" for letters in product(ascii_lowercase, repeat=3)]
COUNTRIES = sorted(countries())[:60]
GROUPS = [f"group {number}" for number in range(500)]
SOURCES = [f"outlet{number}" for number in range(100)]
_TABLES: tuple[type[Model], ...] = (Document, Run, Extraction, EventRecord, Mention, Incident, Report)
_REVIEW_TABLES: tuple[type[Model], ...] = (Trace, Reward, Anchor)


class SyntheticArchive:
    """A large invented archive.

    It starts with one BLOCK over ten years, and grows by copies, so every filter matches as many times more.
    """

    def __init__(self, user: User) -> None:
        _review_the_demo(user)
        with transaction.atomic():
            documents = _invent(random.Random(0))
            _imitate_history(documents, user)
        Job.objects.all().delete()
        self._last = {model: _last_id(model) for model in (*_TABLES, *_REVIEW_TABLES)}
        self._blocks = 1
        _settle()

    def grow(self, events: int) -> None:
        """Enlarge the archive with copies, which take ids above all that were used meanwhile."""
        first = max(_last_id(model) // last for model, last in self._last.items()) + 1
        blocks = range(self._blocks, events // BLOCK)
        tables = [_TABLES + (_REVIEW_TABLES if block < REVIEWED_BLOCKS else ()) for block in blocks]
        with ThreadPoolExecutor(os.cpu_count() if connection.vendor == "postgresql" else 1) as pool:
            list(pool.map(self._copy_block, range(first, first + len(blocks)), tables))
        self._blocks += len(blocks)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(self._last)):
            connection.cursor().execute(statement)
        _settle()

    @transaction.atomic
    def _copy_block(self, place: int, models: tuple[type[Model], ...]) -> None:
        shift = {model: place * last for model, last in self._last.items()}
        on_postgresql = connection.vendor == "postgresql"
        own = {
            "fingerprint": f"substr(fingerprint, 1, 40) || '-{place}'",
            "lead": f"lead + {shift[EventRecord]}",
            "lot": "random()" if on_postgresql else "abs(random() / 9223372036854775808.0)",
        }
        cursor = connection.cursor()
        if on_postgresql:  # checking keys and parsing the same texts again would take most of the time
            cursor.execute("SET LOCAL session_replication_role = replica")
            copies = f"SELECT rowid + {shift[Document]}, words, spellings FROM chainapp_textindex"
            cursor.execute(f"INSERT INTO chainapp_textindex {copies} WHERE rowid <= {self._last[Document]}")
        for model in models:
            values = {}
            for field in model._meta.concrete_fields:
                subject = field.related_model or (model if field.primary_key else None)
                column = f'"{field.column}"'
                values[column] = f"{column} + {shift[subject]}" if subject in shift else own.get(field.name, column)
            if model is Trace:
                values['"key"'] = "gen_random_uuid()" if on_postgresql else "lower(hex(randomblob(16)))"
            table, pk = model._meta.db_table, model._meta.pk.column
            originals = f"SELECT {', '.join(values.values())} FROM {table} WHERE {pk} <= {self._last[model]}"
            cursor.execute(f"INSERT INTO {table} ({', '.join(values)}) {originals}")


def _review_the_demo(user: User) -> None:
    days = (str(FIRST_DAY + timedelta(24 * n)) for n in range(len(demo())))
    store([Submission(day, row["text"], published=day) for row, day in zip(demo(), days, strict=True)], "demo")
    run_due("process")
    for record in EventRecord.objects.all():
        review.accept(user, record.document, review.Seen(record.pk, record.revision))
    run_due("judge")
    Reward.objects.update(trained_on=True)  # or the next review would start a training


def _invent(chance: random.Random) -> list[Document]:
    """Invent documents with their events.

    Two events to a document of 60 words. One event in ten reports the same incident as an earlier one.
    """
    count = BLOCK - EventRecord.objects.count()
    towns = [
        Place(f"Town {n}", (), country, chance.uniform(-40, 60), chance.uniform(-120, 140), "town")
        for n, country in enumerate(_zipf(chance, COUNTRIES, 2000))
    ]
    records = []
    drawn = [_zipf(chance, values, count) for values in (list(STARTING_TYPES.parents), towns, GROUPS)]
    for name, town, group in zip(*drawn, strict=True):
        day = FIRST_DAY + timedelta(chance.randrange(3650))
        when = DateRange(day - timedelta(chance.choice([0, 0, 0, 6, 30])), day)
        event = Event(name, when, town, (Participant("organization", group),), killed=chance.randrange(5))
        status = chance.choices(["accepted", "unreviewed", "rejected"], [30, 67, 3])[0]
        records.append(EventRecord.of(event, status=status))
    sources = _zipf(chance, SOURCES, (count + 1) // 2)
    words = _zipf(chance, WORDS, 60 * len(sources))
    documents = Document.objects.bulk_create(
        Document(
            name=str(n),
            fingerprint=f"{n:x}",
            source=source,
            text=" ".join(words[60 * n : 60 * n + 60]),
            status=Document.Status.PROCESSED,
            review=Document.Review.DONE if n < REVIEWS else Document.Review.WAITING,
            doubt=chance.random(),
        )
        for n, source in enumerate(sources)
    )
    for n, record in enumerate(records):
        record.document = documents[n // 2]
    firsts = EventRecord.objects.bulk_create(records[: count * 9 // 10])
    for record in records[len(firsts) :]:
        record.lead = chance.choice(firsts).pk
    EventRecord.objects.bulk_create(records[len(firsts) :])
    index_mentions(records)
    seat(list(Document.objects.values_list("pk", flat=True)))
    return documents


def _imitate_history(documents: list[Document], user: User) -> None:
    """The runs, extractions and rewards of the demo's documents, over and over."""
    runs = _imitate(Run, [{"document_id": document.pk} for document in documents])
    _imitate(Extraction, [{"run_id": run.pk} for run in runs])
    reviewed, now = documents[: REVIEWS - Reward.objects.count()], timezone.now()
    _imitate(Reward, [{"document_id": one.pk, "judged": now - timedelta(hours=n)} for n, one in enumerate(reviewed)])
    Trace.objects.bulk_create(Trace(document=one, user=user, action=Trace.Action.ACCEPT) for one in reviewed)
    for document in reviewed:
        remember(document)


def _imitate(model: type[Model], changes: list[dict[str, object]]) -> list[Model]:
    rows = [copy(row) for row, _ in zip(cycle(model._base_manager.all()), changes)]
    for row, changed in zip(rows, changes, strict=True):
        row.pk = None
        vars(row).update(changed)
    return model._base_manager.bulk_create(rows)


def _last_id(model: type[Model]) -> int:
    return model._base_manager.aggregate(last=Max("pk"))["last"]


def _zipf(chance: random.Random, values: list, count: int) -> list:
    """Sample by Zipf's law: the first of the values is drawn most, as words, places and actors are."""
    return chance.choices(values, cum_weights=list(accumulate(1 / (rank + 1) for rank in range(len(values)))), k=count)


def _settle() -> None:
    if connection.vendor == "postgresql":  # as autovacuum would have by now
        connection.cursor().execute("VACUUM ANALYZE")
