"""A desk that release 0.1.0 made from invented documents must come through every later migration whole.

The two files in released/ are that desk's backup and its SQLite database. They are never made again.
"""

import gzip
import json
from itertools import islice
from pathlib import Path

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from chainapp import review
from chainapp.db.backups.restoring import restore
from chainapp.db.backups.writing import back_up
from chainapp.errors import UserError
from chainapp.feedback.updating import rebuild
from chainapp.jobs.running import run_due
from chainapp.models import Document, Reward, User
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.policy import live_policy
from chainapp.review import accounts
from chainapp.search.filters import EventFilter
from tests.desk import Desk

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db(transaction=True)]

BACKUP = Path(__file__).with_name("released") / "0.1.0.jsonl.gz"
DATABASE = BACKUP.with_name("0.1.0.sqlite3.gz")
TOKEN = "chainapp_L1iZivHsM7AQ7uVd766be9VUN4AFvoxzXXwPpj8JlmE"
DERIVED = ("Job", "KnowledgeRevision", "Mention")  # which a migration may fill again


def tables(backup):
    with gzip.open(backup) as file:
        lines = map(json.loads, islice(file, 1, None))
        return {
            table["model"]: [dict(zip(table["columns"], row, strict=True)) for row in islice(lines, table["rows"])]
            for table in lines
        }


def assert_holds_the_released_desk(backup):
    now = tables(backup)
    for model, rows in tables(BACKUP).items():
        if model not in DERIVED:
            kept = [{column: new[column] for column in old} for old, new in zip(rows, now[model], strict=True)]
            assert kept == rows, model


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
