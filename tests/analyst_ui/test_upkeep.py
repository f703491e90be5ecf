from chainapp.documents.storing import store
from chainapp.events import Submission
from chainapp.jobs.running import run_due
from chainapp.models import Document, EventRecord, Job


def stored(text):
    return store([Submission("a", text)], "test")[0][0]


def test_deleting_asks_first(admin):
    document = stored("A bomb killed 3 people in Quetta on 4 March 2024.")
    run_due()
    url = f"/documents/{document.pk}/delete"
    assert url in admin.get(f"/documents/{document.pk}").text
    assert "1 event," in admin.get(url).text
    assert Document.objects.exists()
    assert "The document is deleted." in admin.post(url, follow=True).text
    assert not Document.objects.exists()
    assert not EventRecord.objects.exists()


def test_deleting_a_queued_document_leaves_no_work_behind(admin):
    admin.post(f"/documents/{stored('Words.').pk}/delete")
    run_due()
    assert not Job.objects.exists()


def test_a_job_that_was_set_aside_is_listed_and_can_be_retried(admin):
    jobs = [Job.objects.create(kind="judge", key=key, due=None, attempts=4, error="KeyError: <b>") for key in "12"]
    assert "KeyError: &lt;b&gt;" in admin.get("/jobs/").text
    admin.post(f"/jobs/{jobs[0].pk}/retry")
    run_due("judge")
    assert list(Job.objects.filter(kind="judge")) == jobs[1:]
    assert "Trying 1 job again." in admin.post("/jobs/retry", follow=True).text
