import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from chainapp.documents.storing import store
from chainapp.events import Submission
from chainapp.jobs.running import run_due
from chainapp.models import Document, Feed, Job

FEED = {"url": "https://news.example/rss", "minutes": 15}


def test_an_empty_desk_says_what_to_do_and_tells_an_admin_what_is_missing(analyst, admin):
    page = analyst.get(reverse("sources")).text
    assert "follow a feed below" in page
    assert "CHAINAPP_LLM_URL" not in page
    assert "CHAINAPP_LLM_URL" in admin.get(reverse("sources")).text


@pytest.mark.pipeline
def test_a_failed_document_is_listed_with_its_cause_and_can_be_retried(analyst):
    [(document, _)] = store([Submission("blank.html", b"<p>", "text/html")], "desk")
    run_due("process")
    assert all("It has no text." in analyst.get(reverse(page)).text for page in ("sources", "failed_documents"))
    page = analyst.post(reverse("retry", args=[document.pk]), follow=True).text
    assert "1 document is waiting" in page
    assert (Document.objects.get().error, Job.objects.filter(kind="process").count()) == ("", 1)


def test_progress_is_sent_only_when_it_has_changed(viewer):
    store([Submission("a", "Riot"), Submission("b", "Fire")], "desk")
    asked = {"state": viewer.get(reverse("sources")).context["state"], "most": 2}
    assert viewer.get(reverse("sources_live"), asked).status_code == 204
    Document.objects.filter(name="a").update(status=Document.Status.PROCESSED)
    assert 'max="2" value="1"' in viewer.get(reverse("sources_live"), asked).text


def test_a_feed_is_followed_paused_and_removed(analyst):
    analyst.post(reverse("sources"), FEED)
    assert "already follows" in analyst.post(reverse("sources"), FEED).text
    assert Job.objects.filter(kind="poll_feed").count() == 1
    change = reverse("change_feed", args=[Feed.objects.get().pk])
    assert "Resume" in analyst.post(change, {"action": "pause"}, follow=True).text
    remove = reverse("remove_feed", args=[Feed.objects.get().pk])
    assert "Stop following this feed?" in analyst.get(remove).text
    assert Feed.objects.get().fetches_articles
    analyst.post(remove)
    assert not Feed.objects.exists()


def test_a_feed_is_edited_and_checked_afresh(analyst):
    feed = Feed.objects.create(url="https://news.example/old", failures=3, validators={"If-None-Match": "1"})
    analyst.post(reverse("edit_feed", args=[feed.pk]), FEED | {"fetches_articles": False})
    assert Feed.objects.values_list("url", "fetches_articles", "failures", "validators").get() == (
        FEED["url"],
        False,
        0,
        {},
    )
    assert Job.objects.filter(kind="poll_feed").count() == 1


def test_a_list_of_feeds_is_imported(analyst):
    Feed.objects.create(url=FEED["url"])
    outlines = (
        f'<outline text="Café" xmlUrl="{url}"/>' for url in (FEED["url"], "https://b.example/?a=1&b=2", "ftp://c")
    )
    opml = (
        f'<?xml version="1.0" encoding="ISO-8859-1"?><opml><body><outline>{"".join(outlines)}</outline></body></opml>'
    )
    upload = SimpleUploadedFile("feeds.opml", opml.encode("latin-1"))
    page = analyst.post(reverse("import_feeds"), {"feeds": upload}, follow=True).text
    assert ("Following 1 new feed; 1 followed already." in page, "1 cannot be followed. Café" in page) == (True, True)
    assert Feed.objects.get(title="Café").url == "https://b.example/?a=1&b=2"


def test_only_web_addresses_are_followed(analyst):
    assert "not a web address" in analyst.post(reverse("sources"), FEED | {"url": "ftp://news.example/rss"}).text


def test_a_viewer_changes_nothing(viewer):
    targets = [reverse("sources"), reverse("retry_all"), reverse("change_feed", args=[1])]
    assert {viewer.post(target, FEED).status_code for target in targets} == {403}


def test_a_viewer_is_not_shown_the_key_in_a_feeds_address(viewer, analyst):
    Feed.objects.create(url="https://news.example/rss?key=s3cret")
    assert ["s3cret" in client.get(reverse("sources")).text for client in (viewer, analyst)] == [False, True]
