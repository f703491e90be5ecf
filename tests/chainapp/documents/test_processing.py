import pytest
from django.urls import reverse

from chainapp import review
from chainapp.documents.processing import SLOW_LENGTH, process, process_again
from chainapp.documents.second_reading import second_reading
from chainapp.documents.storing import store
from chainapp.events import Event, Submission
from chainapp.jobs.running import run_due
from chainapp.models import Document, Job, Reward
from tests.chainapp.intake.files import pdf, read, scan

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db]

REPORT = "A bomb killed three people at a market in Quetta on 4 March 2024."


def processed(*texts):
    documents = [document for document, _ in store([Submission("a", text) for text in texts], "test")]
    run_due("process")
    return list(Document.objects.filter(pk__in=[document.pk for document in documents]).order_by("pk"))


def test_a_run_records_every_step_and_its_events_wait_for_review():
    (document,) = processed(REPORT)
    run = document.runs.get()
    assert (document.status, document.review, document.language) == ("processed", "waiting", "en")
    assert [step.action for step in run.steps] == run.chain.split()
    assert (run.steps[0].action, run.steps[-1].action, run.policy_version) == ("normalise", "stop", 0)
    assert [record.value for record in document.events.all()] == list(run.extractions.get().events)
    assert document.events.get().killed == 3


def test_a_job_that_runs_twice_stores_one_run():
    (document,) = processed(REPORT)
    process([str(document.pk)])
    assert (document.runs.count(), document.events.count()) == (1, 1)


def test_processing_again_replaces_the_machines_events_but_never_an_edit(analyst):
    edited, untouched = processed(REPORT, REPORT.replace("Quetta", "Lahore"))
    record = edited.events.get()
    review.edit(analyst.user, edited, review.Seen(record.pk, 0), record.value.but(killed=9))
    process_again([edited.pk, untouched.pk])
    run_due("process")
    assert (edited.events.get().killed, edited.runs.count()) == (9, 2)
    assert untouched.events.get().extraction.run == untouched.runs.latest("pk")


def test_a_language_that_nothing_reads_waits_unread_for_an_analyst_to_code(analyst):
    (document,) = processed("انفجرت قنبلة في سوق مزدحم في بغداد يوم الاثنين مما أسفر عن مقتل ثلاثة أشخاص.")
    assert (document.review, "language (ar)" in document.unread) == ("waiting", True)
    page = analyst.get(reverse("document", args=[document.pk])).text
    assert ("<h2>Unread</h2>" in page, "No event" in page) == (True, False)
    review.add(analyst.user, document, Event("bombing", killed=3))
    run_due("judge")
    assert [event.killed for event in Reward.objects.get().events] == [3]


def test_a_part_that_was_not_read_is_named_and_is_read_on_a_retry(analyst, monkeypatch):
    monkeypatch.setattr("chainapp.intake.confinement._is_risky", lambda *_: False)
    monkeypatch.setenv("PATH", "")
    store(read("a.pdf", scan(pdf(REPORT))), "test")
    run_due("process", "process_slow")
    assert Document.objects.get().review == "waiting"
    assert "Page 2 was not read" in analyst.get(reverse("sources")).text
    monkeypatch.setattr("chainapp.intake.pdf.recognise", lambda _: REPORT)
    analyst.post(reverse("retry_unread"))
    run_due("process", "process_slow")
    assert (Document.objects.get().unread, Document.objects.get().events.get().killed) == ("", 3)


def test_a_few_documents_with_no_event_go_to_review():
    documents = processed(*(f"The council has approved a budget of {n} million for the library." for n in range(100)))
    assert 1 <= sum(document.review == "waiting" for document in documents) <= 12


def test_a_long_document_waits_in_the_slow_queue():
    long, short = processed("The council met. " * (SLOW_LENGTH // 15), REPORT)
    assert (long.status, short.status) == ("queued", "processed")
    assert Job.objects.filter(kind="process_slow", key=long.pk).exists()


def test_a_second_reading_comes_from_another_extractor_and_is_made_once():
    (document,) = processed(REPORT)
    second = second_reading(document)
    assert second.service != document.events.get().extraction.service
    assert second.events[0].place.country == "PK"
    assert second_reading(document) == second
