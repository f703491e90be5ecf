"""Desks that earlier releases made from invented documents must come through every later migration whole.

released/README.md says what each desk holds. Its files are never made again.
"""

import base64
import gzip
import json
import sqlite3
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from chainapp import review
from chainapp.chain.episode import Episode
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.db.backups.restoring import restore
from chainapp.db.backups.writing import back_up
from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.extraction.trained.dataset import SAMPLES
from chainapp.feedback.updating import rebuild
from chainapp.intake.reading import read_sources
from chainapp.jobs.running import run_due
from chainapp.models import Document, Job, Reward, User
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.policy import live_policy
from chainapp.review import accounts
from chainapp.search.filters import EventFilter
from tests.desk import Desk

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db(transaction=True)]

BACKUP = Path(__file__).with_name("released") / "0.1.0.jsonl.gz"
DATABASE = BACKUP.with_name("0.1.0.sqlite3.gz")
TAUGHT_BACKUP = BACKUP.with_name("624d090.jsonl.gz")
TAUGHT_DATABASE = BACKUP.with_name("624d090.sqlite3.gz")
RECALL = "Quillon Toys recalled 1,200 desk lamps in Tunis on 9 July 2026 because of a loose wire."
DEMO = SAMPLES.with_name("demo.jsonl")
TOKEN = "chainapp_L1iZivHsM7AQ7uVd766be9VUN4AFvoxzXXwPpj8JlmE"
DERIVED = ("Job", "KnowledgeRevision", "Mention")  # which a migration may fill again


def tables(backup):
    with gzip.open(backup) as file:
        lines = map(json.loads, islice(file, 1, None))
        return {
            table["model"]: [dict(zip(table["columns"], row, strict=True)) for row in islice(lines, table["rows"])]
            for table in lines
        }


def assert_holds_the_released_desk(backup, released=BACKUP):
    """An upgrade may add tables and columns, queue jobs, and fit a novelty detector."""
    now, then = tables(backup), tables(released)
    now["Version"] = [row for row in now["Version"] if row["name"] != "novelty"]
    assert jobs_in(now) >= jobs_in(then)
    for model, rows in then.items():
        if model not in DERIVED:
            kept = [{column: new[column] for column in old} for old, new in zip(rows, now[model], strict=True)]
            assert kept == rows, model


def jobs_in(desk):
    return {(job["kind"], job["key"]) for job in desk["Job"]}


def taught_desk(home):
    """As the release left it. The large models are kept only in the backup, and are put back from there."""
    (home / "chainapp.sqlite3").write_bytes(gzip.decompress(TAUGHT_DATABASE.read_bytes()))
    contents = [(base64.b64decode(row["content"]), row["id"]) for row in tables(TAUGHT_BACKUP)["Version"]]
    with closing(sqlite3.connect(home / "chainapp.sqlite3")) as database, database:
        database.executemany("UPDATE chainapp_version SET content = ? WHERE id = ? AND content = x''", contents)
    return Desk(home)


def is_fully_migrated():
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def test_its_backup_replaces_a_desk_of_today_and_work_goes_on(tmp_path):
    User.objects.create_user("replaced")
    restore(BACKUP, replace=True)
    assert is_fully_migrated()
    back_up(tmp_path / "again.gz")
    assert_holds_the_released_desk(tmp_path / "again.gz")

    ana = User.objects.get(username="ana")
    assert PBKDF2PasswordHasher().verify("an invented password", ana.password)
    assert accounts.token_user(TOKEN).username == "ben"
    assert EventFilter(q="tibu").documents().get().name == "tibu"
    assert actors.find("red dawn front").name == "Crimson Morning Front"
    assert EventFilter(actor="Red Dawn Front").events().get().combined["killed"] == [3, 4]
    assert live_policy(current_knowledge())[1] == 2

    lagos = Document.objects.get(name="lagos")
    review.accept(ana, lagos, review.Seen(lagos.events.get().pk, 0))
    run_due()
    assert Document.objects.get(name="queued").status == "processed"
    rebuild()
    assert Reward.objects.filter(lesson__isnull=False).count() == 7


def test_a_damaged_one_leaves_the_tables_of_today_as_they_were(tmp_path):
    User.objects.create_user("kept")
    (tmp_path / "cut.gz").write_bytes(BACKUP.read_bytes()[:-40])
    with pytest.raises(UserError, match="damaged"):
        restore(tmp_path / "cut.gz", replace=True)
    assert is_fully_migrated()
    assert User.objects.get().username == "kept"


def test_its_sqlite_file_is_upgraded_by_the_first_command(tmp_path):
    (tmp_path / "chainapp.sqlite3").write_bytes(gzip.decompress(DATABASE.read_bytes()))
    desk = Desk(tmp_path)
    assert desk.run("backup", tmp_path / "upgraded.gz").returncode == 0
    assert_holds_the_released_desk(tmp_path / "upgraded.gz")


def test_a_taught_desks_sqlite_file_opens_whole_and_extracts_what_it_was_taught(tmp_path):
    desk = taught_desk(tmp_path)
    assert desk.run("backup", tmp_path / "upgraded.gz").returncode == 0
    assert_holds_the_released_desk(tmp_path / "upgraded.gz", TAUGHT_BACKUP)

    assert '"type": "product recall"' not in desk.run("extract", DEMO).stdout  # that release gave 107 of them one
    (tmp_path / "recall.txt").write_text(f"{RECALL} The company promised a full refund. Owners can call a free number.")
    extracted = json.loads(desk.run("extract", tmp_path / "recall.txt").stdout)
    assert "trained" in extracted["chain"]  # the policy's choice, where the expert chain calls the gazetteer
    assert [(event["type"], event["place"]["name"]) for event in extracted["events"]] == [("product recall", "Tunis")]


def test_a_taught_desks_backup_opens_whole_and_each_of_its_models_runs(tmp_path):
    restore(TAUGHT_BACKUP, replace=True)
    assert is_fully_migrated()
    back_up(tmp_path / "again.gz")
    assert_holds_the_released_desk(tmp_path / "again.gz", TAUGHT_BACKUP)

    knowledge = current_knowledge()
    assert actors.find("mf kitchen").name == "Marlowe Foods"
    assert knowledge.places["Tallow Quays"].name == "Mombasa"
    assert live_policy(knowledge)[1] == 2

    episode = Episode(current_toolbox(), Resource(Submission("recall", RECALL)))
    for service in ("normalise", "language", "gate", "filter", "trained"):
        episode = episode.after(service)
    assert [(step.version.partition("+")[2], step.error) for step in episode.steps[2:]] == [("1", "")] * 3
    assert episode.resource.relevance > 0.9
    assert [passage.text for passage in episode.resource.passages] == [RECALL]
    assert [event.type for event in episode.resource.events] == ["product recall"]


def test_the_jobs_that_a_taught_desk_had_queued_are_done_and_it_is_trained_again():
    restore(TAUGHT_BACKUP, replace=True)
    assert not Reward.objects.filter(document__name="ladders").exists()
    run_due()
    assert list(Job.objects.values_list("kind", "error")) == []
    assert Reward.objects.filter(document__name="ladders").exists()
    assert not Document.objects.exclude(status="processed").exists()
    assert Document.objects.get(name="heaters").events.get().value.type == "product recall"

    assert current_knowledge().models["trained"].version != "1"
    policy = live_policy(current_knowledge())[0]
    found = [run(Episode(current_toolbox(), Resource(one)), policy).resource.events for one in read_sources([DEMO])]
    assert sum(map(bool, found)) >= 125  # a fresh desk finds an event in 130
    assert not any(event.type == "product recall" for events in found for event in events)
