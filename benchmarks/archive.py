"""A synthetic archive of any size, on whichever database Django is set up with."""

import random
from datetime import date, timedelta
from itertools import accumulate, product
from string import ascii_lowercase

from django.db import connection, transaction
from django.db.models import Model

from chainapp.desk.hooks import events_changed
from chainapp.events import STARTING_TYPES, DateRange, Event, Participant, Place
from chainapp.models import Document, EventRecord, Mention
from chainapp.places.countries import countries

BLOCK = 10_000  # events
WORDS = ["".join(letters) + "x" for letters in product(ascii_lowercase, repeat=3)]
COUNTRIES = sorted(countries())[:60]
GROUPS = [f"group {number}" for number in range(500)]
SOURCES = [f"outlet{number}" for number in range(100)]


def _zipf(chance: random.Random, values: list, count: int) -> list:
    """The first of the values is drawn most, as words, places and actors are."""
    return chance.choices(values, cum_weights=list(accumulate(1 / (rank + 1) for rank in range(len(values)))), k=count)


@transaction.atomic
def seed() -> None:
    """Fill an empty desk with one BLOCK of events over ten years, two to a document of 60 words."""
    chance = random.Random(0)
    words = _zipf(chance, WORDS, 30 * BLOCK)
    documents = Document.objects.bulk_create(
        Document(pk=n + 1, name=str(n), fingerprint=f"{n:x}", source=source, text=" ".join(words[60 * n : 60 * n + 60]))
        for n, source in enumerate(_zipf(chance, SOURCES, BLOCK // 2))
    )
    towns = [
        Place(f"Town {n}", (), country, chance.uniform(-40, 60), chance.uniform(-120, 140), "town")
        for n, country in enumerate(_zipf(chance, COUNTRIES, 2000))
    ]
    drawn = [_zipf(chance, values, BLOCK) for values in (list(STARTING_TYPES.parents), towns, GROUPS)]
    records = []
    for n, (name, town, group) in enumerate(zip(*drawn, strict=True)):
        day = date(2016, 1, 1) + timedelta(chance.randrange(3650))
        when = DateRange(day - timedelta(chance.choice([0, 0, 0, 6, 30])), day)
        event = Event(name, when, town, (Participant("organization", group),), killed=chance.randrange(5))
        status = chance.choices(["accepted", "unreviewed", "rejected"], [30, 67, 3])[0]
        records.append(EventRecord.of(event, pk=n + 1, document=documents[n // 2], status=status))
    events_changed(EventRecord.objects.bulk_create(records))


def grow(events: int) -> None:
    """Copy the first block until there are this many events, so that every filter matches as many times more."""
    lot = "random()" if connection.vendor == "postgresql" else "abs(random() / 9223372036854775808.0)"
    for block in range(EventRecord.objects.count() // BLOCK, events // BLOCK):
        document, event = block * BLOCK // 2, block * BLOCK
        with transaction.atomic():
            _copy(Document, f"id <= {BLOCK // 2}", id=f"id + {document}", fingerprint=f"fingerprint || '-{block}'")
            _copy(EventRecord, f"id <= {BLOCK}", id=f"id + {event}", document_id=f"document_id + {document}", lot=lot)
            _copy(Mention, f"event_id <= {BLOCK}", id=f"id + {4 * event}", event_id=f"event_id + {event}")
    if connection.vendor == "postgresql":  # as autovacuum would have by now
        connection.cursor().execute("VACUUM ANALYZE")


def _copy(model: type[Model], where: str, **changed: str) -> None:
    table, columns = model._meta.db_table, [field.column for field in model._meta.concrete_fields]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(changed.get(column or "", f'"{column}"') for column in columns)
    connection.cursor().execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {where}")
