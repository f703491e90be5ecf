"""Loading, renaming and retiring, through the commands."""

import io
import json

import pytest
from django.core.management import call_command

from chainapp.errors import UserError
from chainapp.events import Span
from chainapp.events.codebook_file import from_toml
from chainapp.jobs.running import run_due
from chainapp.models import EventRecord, EventType, FormerTypeName, Reward
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge
from chainapp.review import codebook_fields, event_types
from chainapp.review.triggers import TriggerList
from chainapp.search.filters import EventFilter
from tests.archive import event

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]

FIRST = """
[[types]]
name = "recall"
verbs = { en = ["recall"] }
[[fields]]
name = "units"
kind = "number"
[[fields]]
name = "hazard"
kind = "choice"
choices = ["Fire", "Choking"]
types = ["recall"]
[[fields]]
name = "maker"
kind = "actor"
"""
SECOND = """
[[types]]
name = "Withdrawal"
formerly = ["recall"]
[[fields]]
name = "items"
kind = "number"
formerly = ["units"]
[[fields]]
name = "hazard"
kind = "choice"
choices = ["Burns"]
former_choices = { Fire = "Burns" }
"""
SPAN = Span(0, 1, "A")


@pytest.fixture
def run(tmp_path):
    def run(command, content=None, name="file.toml", encoding="utf-8"):
        out, path = io.StringIO(), tmp_path / name
        path.write_text(content or "", encoding=encoding)
        call_command(command, *([str(path)] if content else []), stdout=out)
        return out.getvalue()

    return run


def stored():
    return [(record.type, dict(record.value.fields)) for record in EventRecord.objects.order_by("pk")]


def found(**params):
    return EventFilter.from_params(params).events().count()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_loaded_codebook_is_printed_back(run, encoding):
    assert "Retired fields, which stored events keep: date, place" in run("codebook", FIRST, encoding=encoding)
    assert from_toml(run("codebook")) == from_toml(FIRST)


def test_values_triggers_and_filters_follow_renames_and_outlast_retirement(run):
    run("codebook", FIRST)
    event("recall", fields={"units": 5, "hazard": "Fire", "maker": "Acme"}, field_spans={"units": (SPAN,)})
    event("recall", fields={"hazard": "Choking"})
    assert "Renamed fields: units to items." in run("codebook", SECOND)

    kept = [("withdrawal", {"items": 5, "hazard": "Burns", "maker": "Acme"}), ("withdrawal", {"hazard": "Choking"})]
    assert stored() == kept
    assert EventRecord.objects.earliest("pk").value.field_spans == {"items": (SPAN,)}
    assert [(one.phrase, one.type) for one in current_knowledge().added_triggers] == [("recall", "withdrawal")]
    assert found(type="recall", **{"field.units": "5", "field.hazard": "Fire"}) == 1

    call_command("codebook", "default", stdout=io.StringIO())
    assert stored() == kept
    assert found(type="recall") == 2


def test_a_field_can_take_its_former_name_back_but_no_other_field_can(run):
    run("codebook", FIRST)
    event("recall", fields={"units": 5})
    codebook_fields.edit("units", name="items")
    run_due("retype")
    with pytest.raises(UserError, match="units"):
        codebook_fields.edit("maker", name="units")
    run("codebook", FIRST)
    assert stored() == [("recall", {"units": 5})]


def test_a_choice_can_be_renamed_twice_before_its_events_follow(run):
    run("codebook", FIRST)
    event("recall", fields={"hazard": "Fire"})
    codebook_fields.rename_choice("hazard", "Fire", "Flames")
    codebook_fields.rename_choice("hazard", "Flames", "Burns")
    run_due("retype")
    assert stored() == [("recall", {"hazard": "Burns"})]


def test_a_kind_changes_only_if_every_value_fits_the_new_one(run):
    run("codebook", FIRST)
    event("recall", fields={"units": 5, "maker": "Acme"})
    with pytest.raises(UserError, match="not “Acme”"):
        codebook_fields.edit("maker", kind="number")
    codebook_fields.edit("maker", kind="names")
    codebook_fields.edit("units", kind="text")
    run_due("retype")
    assert stored() == [("recall", {"units": "5", "maker": ("Acme",)})]


def test_a_field_follows_its_type_and_is_retired_with_it(run):
    run("codebook", FIRST)
    event_types.add("fine")
    event_types.rename(EventType.objects.get(name="recall"), "withdrawal")
    assert current_knowledge().codebook.field("hazard").types == ("withdrawal",)
    event_types.remove(EventType.objects.get(name="withdrawal"), None)
    assert not current_knowledge().codebook.uses("hazard")


def test_a_retired_type_comes_back_with_its_triggers():
    TriggerList(EventType.objects.get(name="riot"), "en", "noun").add("fracas")
    event_types.remove(EventType.objects.get(name="riot"), None)
    assert not current_knowledge().added_triggers
    event_types.add("riot")
    assert [trigger.phrase for trigger in current_knowledge().added_triggers] == ["fracas"]


def test_a_type_that_is_also_anothers_former_name_stays_itself():
    """Earlier releases' `teach` could leave a desk so."""
    FormerTypeName.objects.create(name="riot", type=EventType.objects.get(name="protest"))
    event("riot")
    event_types.rename(EventType.objects.get(name="fire"), "blaze")
    run_due("retype")
    assert stored() == [("riot", {})]


def test_teach_makes_room_for_every_key_and_names_the_row_that_does_not_fit(run, capsys):
    run("codebook", FIRST)
    labels = [
        {"fields": {"Units": "1,200", "hazard": "Shock", "maker": "Acme Ltd"}, "voluntary": True},
        {"place": {"name": "Leeds", "ward": "Armley"}, "fields": {"hazard": "fire"}},
        {"fields": {"units": "many"}},
    ]
    rows = [
        {"id": f"r{n}", "text": f"Acme recalled toaster {n} in Leeds.", "events": [{"type": "recall", **label}]}
        for n, label in enumerate(labels)
    ]
    rows[0]["coder"] = "AB"
    said = run("teach", "\n".join(map(json.dumps, rows[:2])), "labels.jsonl")
    assert all(note in said for note in ("voluntary (flag)", "place.ward (text)", "New choices of hazard: Shock."))
    assert "Not kept: “coder”" in said
    with pytest.raises(UserError, match="1 of the"):
        run("teach", json.dumps(rows[2]), "labels.jsonl")
    assert "r2: One of its events is wrong: “units” is a number" in capsys.readouterr().err
    assert [fields for _, fields in stored()] == [
        {"units": 1200, "hazard": "Shock", "maker": "Acme Ltd", "voluntary": True},
        {"hazard": "Fire", "place.ward": "Armley"},
    ]
    assert Reward.objects.count() == 2
    assert actors.find("acme ltd")
