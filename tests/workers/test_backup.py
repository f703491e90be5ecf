import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.db import connection

from chainapp import review
from chainapp.db.backups.restoring import restore
from chainapp.db.backups.writing import back_up
from chainapp.documents.storing import store
from chainapp.errors import UserError
from chainapp.events import Event, Submission
from chainapp.jobs.running import run_due
from chainapp.models import Document, EventRecord, Reward, User
from chainapp.search.filters import EventFilter
from tests.desk import Desk

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db(transaction=True)]


def everything():
    models = apps.get_app_config("chainapp").get_models()
    return {model.__name__: list(model._base_manager.order_by("pk").values()) for model in models}


def empty_the_desk():
    Document.objects.all().delete()
    User.objects.all().delete()


@pytest.fixture
def used_desk():
    """Gives the id of an event that was added and then undone."""
    user = User.objects.create_user("ana")
    ((document, _),) = store([Submission("a.txt", "A bomb killed 3 people in Tibú 🔥 on 4 March 2024.".encode())], "a")
    run_due()
    record = document.events.get()
    review.accept(user, document, review.Seen(record.pk, record.revision))
    added = review.add(user, document, Event("riot"))
    review.undo(user, added)
    run_due()
    assert Reward.objects.exists()
    return added.changes[0]["event"]


def test_a_desk_goes_through_another_database_and_comes_back_whole(used_desk, tmp_path):
    before, other = everything(), Desk(tmp_path / "other")
    back_up(tmp_path / "there.gz")
    assert other.run("restore", tmp_path / "there.gz").returncode == 0
    assert other.run("backup", tmp_path / "back.gz").returncode == 0
    empty_the_desk()
    restore(tmp_path / "back.gz")
    assert everything() == before
    document = EventFilter(q="tibu").documents().get()
    fresh = EventRecord.of(Event("fire"), document=document)
    fresh.save()
    assert fresh.pk > used_desk


def test_a_desk_in_use_is_not_overwritten(used_desk, tmp_path):
    back_up(tmp_path / "desk.gz")
    with pytest.raises(UserError, match="has documents or users"):
        restore(tmp_path / "desk.gz")


@pytest.mark.parametrize("damage", [lambda data: data[:-40], lambda data: b"text", lambda data: gzip.compress(b"{}")])
def test_a_damaged_backup_loads_nothing(used_desk, tmp_path, damage):
    path = tmp_path / "desk.gz"
    back_up(path)
    path.write_bytes(damage(path.read_bytes()))
    empty_the_desk()
    with pytest.raises(UserError, match="damaged"):
        restore(path)
    assert not Document.objects.exists()


def test_a_backup_is_of_one_moment_and_keeps_nobody_waiting(used_desk, tmp_path):
    def go_on_working(number):
        store([Submission("later", f"A bomb killed {number} people in Quetta.")], "test")
        run_due("process")
        connection.close()

    def between_tables(tables, doing):
        for number, table in enumerate(tables):
            yield table
            if number % 8 == 0:
                others.submit(go_on_working, number).result(timeout=30)

    before = everything()
    with ThreadPoolExecutor(1) as others:
        back_up(tmp_path / "desk.gz", between_tables)
    latest = Document.objects.latest("pk")
    assert latest.name == "later"
    restore(tmp_path / "desk.gz", replace=True)
    assert everything() == before
    assert not EventFilter(q="quetta").documents().exists()
    assert store([Submission("new", "Words.")], "test")[0][0].pk > latest.pk


def test_a_backup_needs_a_file_in_a_folder_that_exists(tmp_path):
    with pytest.raises(UserError, match="is a folder"):
        back_up(tmp_path)
    with pytest.raises(UserError, match="no folder"):
        back_up(tmp_path / "missing" / "desk.jsonl.gz")
