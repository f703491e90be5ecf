import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from chainapp import review
from chainapp.documents.storing import store
from chainapp.errors import UserError
from chainapp.events import Event, Field, Submission
from chainapp.incidents import decisions
from chainapp.jobs.running import run_due
from chainapp.models import Actor, CodedRow, Document, EventRecord, Job, Reward, SheetImport
from chainapp.operations.teaching import LabelImport
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.codebook import add_fields, amend
from chainapp.sheets import cells, uploads
from chainapp.sheets.register import import_register
from tests.archive import days
from tests.chainapp.sheets.coding import LOG, causes, csv_of, exported, imported, record
from tests.reviewing import seen

pytestmark = pytest.mark.django_db


def test_rows_become_reviewed_events_and_other_columns_text_fields():
    assert imported(LOG).counts == {"added": 2}
    bombing, flood = record("A1"), record("A2")
    event = bombing.value
    assert (event.type, event.date, event.killed, bombing.status) == ("bombing", days("2024-03-04"), 3, "accepted")
    assert (event.place.name, event.place.country, round(event.place.lat)) == ("Quetta", "PK", 30)
    assert [(one.role, one.name, one.attribution) for one in event.participants] == [("organization", "BLA", "claimed")]
    assert (event.fields, event.unlabelled) == ({"Checked by": "Desk 2"}, {"wounded"})
    assert current_knowledge().codebook.field("Checked by").kind == "text"
    assert (flood.type, flood.value.date, flood.country) == ("flash flood", days("2024-03-01", "2024-03-31"), "AF")
    assert set(Document.objects.values_list("status", "review")) == {("processed", "done")}


def test_a_row_without_text_teaches_nothing_even_once_it_is_edited(analyst):
    assert imported(LOG).textless == 1
    flood = record("A2")
    review.edit(analyst.user, flood.document, seen(flood.document)[0], flood.value.but(killed=9))
    run_due("process", "judge", "group")
    assert list(Reward.objects.values_list("document__name", "is_example")) == [("A1", True)]
    assert not Job.objects.exclude(error="").exists()
    assert analyst.get(f"/documents/{flood.document_id}").status_code == 200


def test_importing_again_updates_what_the_row_changed_and_keeps_other_edits(analyst):
    imported(LOG)
    first = record("A1")
    review.edit(analyst.user, first.document, seen(first.document)[0], first.value.but(type="shelling", wounded=7))
    assert imported(LOG).counts == {"unchanged": 2}
    again = imported(LOG.replace(",3,", ",4,").replace("three", "four"))
    assert again.counts == {"updated": 1, "unchanged": 1}
    now = record("A1")
    assert (now.pk, now.type, now.killed, now.wounded) == (first.pk, "shelling", 4, 7)
    assert "four people" in now.document.text
    assert Reward.objects.get().events[0].killed == 4
    assert (Document.objects.count(), EventRecord.objects.count()) == (2, 2)


def test_a_file_of_a_few_columns_changes_only_those():
    imported(LOG)
    assert imported("Ref,Country,Deaths\nA1,Pakistan,5\n", usual_type="riot").counts == {"updated": 1}
    now = record("A1")
    assert (now.type, now.place_name, now.killed, now.document.text[:6]) == ("bombing", "Quetta", 5, "A bomb")


def test_rows_with_one_text_share_a_document_until_one_changes():
    rows = [{"id": town, "type": "protest", "place": town, "text": "Nurses marched."} for town in ("Lyon", "Lille")]
    imported(csv_of(*rows))
    assert len(Reward.objects.get().events) == 2
    imported(csv_of(rows[0], rows[1] | {"text": "Doctors marched."}))
    taught = {one.document.text: [event.place.name for event in one.events] for one in Reward.objects.all()}
    assert taught == {"Nurses marched.": ["Lyon"], "Doctors marched.": ["Lille"]}
    imported(csv_of(rows[0] | {"text": "Doctors marched."}))
    assert (Document.objects.get().text, len(Reward.objects.get().events)) == ("Doctors marched.", 2)


def test_rows_without_ids_are_all_kept_and_never_doubled():
    content = "type,date\nriot,2024-03-04\nriot,2024-03-04\n"
    assert imported(content).counts == {"added": 2}
    assert imported(content).counts == {"unchanged": 2}


def test_another_files_row_with_the_same_number_overwrites_nothing():
    imported("id,type,date,place\n1,riot,2023-01-05,Lyon\n")
    assert "another date and place" in causes(imported("id,type,date,place\n1,fire,2024-06-01,Lille\n"))[0]
    assert record("1").place_name == "Lyon"


def test_labels_for_the_same_text_leave_the_row_its_event():
    imported(LOG)
    first = record("A1")
    LabelImport().add([Submission("x", first.document.text, events=(Event("bombing", killed=2),))], "labels")
    assert (record("A1").pk, record("A1").killed, record("A1").value.fields) == (first.pk, 2, {"Checked by": "Desk 2"})


def test_failed_rows_are_named_and_their_file_can_be_corrected_and_imported():
    bad = "A3,2024-03-05,Riot,,,many,,=1+1,\nA1,2024-03-06,Riot,,,,,,\nA4,03/04/2024,Riot,,,,,,\nTotal,,,,,3,,,\n"
    first = imported(LOG + bad)
    assert first.counts == {"added": 2, "failed": 4}
    expected = ("Deaths: “many”", "also that of row 2", "day or the month", "total")
    assert all(part in cause for part, cause in zip(expected, causes(first), strict=True))
    file = b"".join(uploads.failed_rows_file(first)).decode()
    assert next(csv.DictReader(io.StringIO(file)))["Report"] == "'=1+1"
    imported(file.replace(",many,", ",12,").replace(",A1,", ",A5,"), date_order="DMY")
    assert (record("A3").killed, record("A3").document.text) == (12, "=1+1")
    assert record("A4").value.date == days("2024-04-03")
    assert not current_knowledge().codebook.field("import_problem")


def test_an_import_goes_on_from_where_its_turn_ended(monkeypatch):
    monkeypatch.setattr(uploads, "TURN_SECONDS", 0)
    monkeypatch.setattr("chainapp.sheets.importing.BATCH", 2)
    done = imported("id,type,killed\n" + "".join(f"{key},riot,1\n" for key in "abcda"))
    assert (done.position, done.counts, bytes(done.content)) == (5, {"added": 4, "failed": 1}, b"")
    run_due("learn_sheets")
    assert SheetImport.objects.get().status == "done"


def test_the_saved_mapping_follows_a_renamed_field():
    add_fields([Field("cases", "number")])
    imported(
        "Nr;Was;Wie viele;Tag\n1;riot;1.234,5;13.03.2024\n",
        uses={"Nr": "id", "Was": "type", "Wie viele": "field:cases", "Tag": "date"},
    )
    amend(lambda book: book.but(fields=(*book.fields[:-1], Field("ill", "number", formerly=("cases",)))))
    again = imported("Nr;Was;Wie viele;Tag\n2;riot;2,5;14.03.2024\n3;riot;1.200;14.03.2024\n")
    assert (again.counts, record("2").value.fields, record("3").value.fields) == (
        {"added": 2},
        {"ill": 2.5},
        {"ill": 1200},
    )


def test_a_workbooks_sheets_with_the_same_headings_are_one_table():
    workbook, file = Workbook(), io.BytesIO()
    workbook.active.append(["About this file"])
    for year in (2023, 2024):
        sheet = workbook.create_sheet(str(year))
        for row in (
            ["Incident log"],
            [],
            ["ID", "Type", "Date", "Killed"],
            [year, "riot", datetime.date(year, 3, 4), 2.0],
        ):
            sheet.append(row)
    workbook.save(file)
    done = imported(file.getvalue(), "log.xlsx")
    assert uploads.stored_survey(done).layout.other_sheets == ("Sheet",)
    assert [(record(key).value.date, record(key).killed) for key in ("2023", "2024")] == [
        (days("2023-03-04"), 2),
        (days("2024-03-04"), 2),
    ]


def test_a_file_with_no_type_is_refused_and_changes_nothing():
    before = current_knowledge().codebook
    with pytest.raises(UserError, match="No column holds the type"):
        imported("id,text,author\n1,A bomb went off.,Desk 2\n")
    assert (current_knowledge().codebook, CodedRow.objects.count()) == (before, 0)


def alike():
    text = "A car bomb at the central market in Quetta killed 12 people on 4 March 2024, police said."
    row = {"type": "bombing", "date": "2024-03-04", "place": "Quetta", "killed": "12"}
    return [row | {"id": "1", "text": text}, row | {"id": "2", "text": f"{text} Shops closed."}]


@pytest.mark.parametrize("were_read_first", [False, True])
def test_coded_rows_are_never_one_incident(were_read_first, django_capture_on_commit_callbacks):
    if were_read_first:
        store([Submission(row["id"], row["text"]) for row in alike()], "wire")
        run_due("process", "group")
        assert len({one.incident_id for one in EventRecord.objects.all()}) == 1
    with django_capture_on_commit_callbacks(execute=True):
        imported(csv_of(*alike()))
    run_due("group")
    assert len({one.incident_id for one in EventRecord.objects.all()}) == EventRecord.objects.count() == 2
    assert not EventRecord.objects.exclude(lead=None).exists()


def test_an_analysts_merge_of_two_rows_outlasts_their_update(analyst, django_capture_on_commit_callbacks):
    imported(csv_of(*alike()))
    run_due("group")
    decisions.merge(analyst.user, record("2").report.pk, record("1").report.pk)
    with django_capture_on_commit_callbacks(execute=True):
        imported(csv_of(*(row | {"killed": "13"} for row in alike())))
    run_due("group")
    assert [(row["event_id_cnty"], row["fatalities"]) for row in exported()] == [("1", "13")]


def test_a_report_joins_a_coded_row_and_the_incident_has_the_rows_id(analyst):
    first, second = alike()
    ((news, _),) = store([Submission("news", second["text"])], "wire")
    run_due("process")
    review.accept(analyst.user, news, seen(news)[0])
    imported(csv_of(first))
    run_due("group")
    assert record("1").lead == news.events.get().pk
    assert [row["event_id_cnty"] for row in exported()] == ["1"]


@given(st.integers(-(10**9), 10**9), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_number_reads_the_same_in_any_locale(hundredths, marks):
    written = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert cells.number_in(written, None) == hundredths / 100


def test_a_number_that_could_mean_two_things_is_refused():
    with pytest.raises(UserError, match="decimals or thousands"):
        cells.number_in("1.234", None)


def test_the_register_gains_names_and_aliases_and_takes_none_from_another():
    actors.learn("Coast Guard", ["CG"])
    content = b"Name,Aliases,Seat\nRiver Front,RF; the Front,Lyon\nCity Guild,CG,\n,Nobody,\ncoast guard,Coastguard,\n"
    receipt = import_register("actors.csv", content)
    assert (receipt.added, receipt.known, receipt.aliases, receipt.unread) == (2, 1, 3, ["Seat"])
    assert [problem.name for problem in receipt.problems] == ["actors.csv, row 3", "actors.csv, row 4"]
    assert [actors.named(name).name for name in ("RF", "CG", "Coastguard")] == ["River Front", *["Coast Guard"] * 2]
    assert (import_register("actors.csv", content).added, Actor.objects.count()) == (0, 3)
