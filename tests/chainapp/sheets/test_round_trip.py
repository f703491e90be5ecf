import pytest
from django.core.management import call_command

from chainapp import review
from chainapp.events import Place
from chainapp.events.shipped_codebooks import shipped_codebook
from chainapp.jobs.running import run_due
from chainapp.models import EventRecord
from chainapp.registry import actors
from chainapp.review.codebook import adopt
from tests.archive import QUETTA, days, document, event
from tests.chainapp.sheets.coding import ACLED_ROW, causes, csv_of, exported, imported, record
from tests.reviewing import seen

pytestmark = pytest.mark.django_db

ACCEPTED = {"status": "accepted", "reviewed": "true"}
TEXT = "Police fired on a march in Quetta."


@pytest.fixture
def acled():
    adopt(shipped_codebook("acled"))


def new_event():
    fields = {"actor1": "Police Forces of Pakistan (2018-)", "actor2": "Civilians (Pakistan)"}
    return event("attack", of=document(TEXT), place=QUETTA, date=days("2024-03-01", "2024-03-05"), fields=fields)


@pytest.mark.parametrize("codebook", ["acled", "default"])
def test_teach_and_export_give_back_every_cell(codebook, tmp_path):
    adopt(shipped_codebook(codebook))
    rows = [ACLED_ROW, ACLED_ROW | {"event_id_cnty": "KEN902", "notes": "", "fatalities": "2", "latitude": "-2"}]
    (path := tmp_path / "acled.csv").write_text(csv_of(*rows))
    call_command("teach", path)
    assert len(ACLED_ROW) == 31
    assert exported() == [row | ACCEPTED for row in rows]
    assert (record("KEN901").killed, record("KEN902").killed) == (None, 2)


def test_an_uploads_actors_join_the_register_and_a_merge_shows_in_the_export(acled):
    imported(csv_of(ACLED_ROW))
    run_due("learn_sheets")
    actors.merge(actors.named(ACLED_ROW["actor1"]), actors.add("Coast Militia"))
    assert exported() == [ACLED_ROW | {"actor1": "Coast Militia"} | ACCEPTED]


def test_an_edit_changes_the_cells_that_state_it_and_no_others(acled, analyst):
    imported(csv_of(ACLED_ROW))
    first = record("KEN901")
    value = first.value.but(killed=4, date=days("2022-12-30")).with_field("actor1", "Rioters (Kenya)")
    review.edit(analyst.user, first.document, seen(first.document)[0], value)
    dates = {"event_date": "2022-12-30", "year": "2022", "time_precision": "1"}
    changed = dates | {"fatalities": "4", "actor1": "Rioters (Kenya)", "inter1": "5", "interaction": "57"}
    assert exported() == [ACLED_ROW | changed | ACCEPTED]


def test_a_new_event_has_its_columns_filled(acled):
    new_event()
    expected = {
        "event_date": "2024-03-03",
        "disorder_type": "Political violence",
        "event_type": "Violence against civilians",
        "sub_event_type": "Attack",
        "actor1": "Police Forces of Pakistan (2018-)",
        "interaction": "17",
        "civilian_targeting": "Civilian targeting",
        "iso": "586",
        "region": "South Asia",
        "notes": TEXT,
        "fatalities": "",
        "reviewed": "false",
    }
    assert expected.items() <= exported()[0].items()


def test_a_new_events_id_outlasts_an_edit_and_a_new_reading(acled, analyst):
    first = new_event()
    (row,) = exported()
    first.delete()
    again = event("attack", of=first.document, place=QUETTA)
    assert exported()[0]["event_id_cnty"] == row["event_id_cnty"]
    review.edit(analyst.user, again.document, seen(again.document)[0], again.value.but(place=Place("Lyon", (), "FR")))
    assert [(one["event_id_cnty"], one["iso"]) for one in exported()] == [(row["event_id_cnty"], "250")]


def test_an_export_that_was_corrected_in_a_spreadsheet_updates_its_events(acled):
    first = new_event()
    (row,) = exported()
    assert "unreviewed" in causes(imported(csv_of(row)))[0]
    assert imported(csv_of(row | {"fatalities": "3", "status": "accepted"})).counts == {"updated": 1}
    now = EventRecord.objects.get()
    assert (now.status, now.value.but(killed=None)) == ("accepted", first.value)
    assert exported() == [row | {"fatalities": "3"} | ACCEPTED]
