import json

import pytest
from django.apps import apps
from django.utils import timezone

from chainapp.events import Event, Participant, Submission
from chainapp.jobs.running import run_due
from chainapp.models import Actor, Document, Job, Version
from chainapp.operations.deleting import delete_document
from chainapp.operations.teaching import teach
from chainapp.registry import actors
from chainapp.registry.versions import freeze, frozen_names
from chainapp.search.filters import EventFilter
from tests.toys import Pupil, report

pytestmark = pytest.mark.pipeline


def delete(name):
    delete_document(Document.objects.get(name=name).pk)
    Job.objects.update(due=timezone.now())
    run_due()
    assert not Job.objects.filter(error__gt="").exists()


def tables_that_hold(word):
    rows = {model.__name__: model._base_manager.values_list() for model in apps.get_app_config("chainapp").get_models()}
    return {name for name, table in rows.items() if word.lower() in repr(list(table)).lower()}


def claimed(name, text, *aliases):
    group = Participant("organization", "Zorvan Front", aliases=aliases)
    return Submission(name, text, events=(Event("kidnapping", participants=(group,)),))


@pytest.mark.parametrize("frozen", [False, True])
def test_no_table_or_model_keeps_a_deleted_documents_words(desk, frozen):
    teach([*map(report, range(8)), claimed("secret", "The Zorvan Front (Zorvanists) seized Ala.", "Zorvanists")], "t")
    freeze("pupil", frozen)
    assert tables_that_hold("Zorvan") >= {"Document", "Trace", "Reward", "ActorAlias", "Version"}
    delete("secret")
    assert tables_that_hold("Zorvan") == set()
    assert not EventFilter(q="Zorvan").documents().exists()
    assert len(json.loads(bytes(Version.objects.get(name="pupil", live=True).content))["seen"]) == 8
    assert ("pupil" in frozen_names()) == frozen


def test_with_too_few_reviews_left_the_shipped_model_returns(desk):
    teach(map(report, range(4)), "test")
    delete("report-0")
    assert not Version.objects.filter(name="pupil").exists()


def test_a_model_that_this_host_cannot_train_gives_way_to_the_shipped_one(desk, monkeypatch):
    teach(map(report, range(8)), "test")
    monkeypatch.setattr(Pupil, "missing", lambda self: "Its files are on another host.")
    delete("report-0")
    assert not Version.objects.filter(name="pupil").exists()
    assert "pupil" not in frozen_names()


def test_a_model_older_than_the_review_stays(desk):
    teach(map(report, range(8)), "test")
    before = list(Version.objects.filter(name="pupil").values())
    desk.correct(report(9))
    delete("report-9")
    assert list(Version.objects.filter(name="pupil").values()) == before


def test_the_policy_is_learned_again_without_it(desk):
    for number in range(6):
        desk.correct(report(number))
    run_due()
    assert "reader" in desk.extract(report(20)).chain
    for number in range(6):
        delete(f"report-{number}")
    assert "reader" not in desk.extract(report(20)).chain


def test_aliases_that_others_taught_or_typed_stay(desk):
    teach([claimed("first", "The Zorvan Front took Ala.", "ZF", "Zorvanists")], "test")
    teach([claimed("second", "Again the Zorvan Front took Bero.", "ZF")], "test")
    actors.add_alias(Actor.objects.get(), "Typed")
    delete("first")
    assert {alias.wording for alias in Actor.objects.get().aliases.all()} == {"Zorvan Front", "ZF", "Typed"}
