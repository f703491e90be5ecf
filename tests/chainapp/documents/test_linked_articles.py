from datetime import timedelta

import pytest
from django.utils import timezone

from chainapp.documents import sites
from chainapp.documents.feeds import poll_soon
from chainapp.documents.receiving import original_file
from chainapp.jobs.running import run_due
from chainapp.models import Document, Feed, Job, Site
from tests.chainapp.intake.files import feed
from tests.servers import by_path, reply

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
HEADLINE, REPORT = "Blast at market", "A bomb killed three people in Quetta on 4 March 2024, police said."
PAGE = f"<html><nav>Home</nav><article><p>{REPORT}</p></article></html>"


@pytest.fixture
def site(secure_server, monkeypatch):
    """Call it with answers by path, to follow its feed over HTTPS."""
    monkeypatch.setenv("CHAINAPP_PRIVATE_HOSTS", "127.0.0.1")
    monkeypatch.setattr(sites, "PAUSE", 0.01)

    def follow(answers, links=("/1",), **settings):
        items = [{"title": f"{HEADLINE} {link[:2]}", "description": f"{REPORT[:26]}…", "link": link} for link in links]
        secure_server.answers = [by_path({"/rss": reply(feed(*items)), "/1": reply(PAGE), "/2": reply(PAGE)} | answers)]
        poll_soon(Feed.objects.create(url=f"{secure_server.url}/rss", **settings))
        run_due("poll_feed", "fetch_article", "process")
        return [request.path for request in secure_server.requests]

    return follow


def test_the_linked_article_is_read_once(site):
    assert site({}) == ["/rss", "/robots.txt", "/1"]
    poll_soon(Feed.objects.get())
    run_due("poll_feed")
    document = Document.objects.get()
    assert (document.text, document.entry.error) == (f"{HEADLINE} /1\n\n{REPORT}", "")
    assert document.events.get().value.date.end.isoformat() == "2024-03-04"
    assert original_file(document) == ("1.html", PAGE.encode())
    assert not Job.objects.filter(kind="fetch_article").exists()


@pytest.mark.parametrize(
    ("answers", "cause", "fetched"),
    [
        ({"/robots.txt": reply("User-agent: *\nDisallow: /1")}, "does not allow", []),
        ({"/robots.txt": reply(status=503)}, "robots.txt could not be read", []),
        (
            {"/robots.txt": reply("User-agent: chainapp\nDisallow: /2"), "/1": reply(status=302, Location="/2")},
            "not allow",
            ["/1"],
        ),
        ({"/1": reply(status=404)}, "status 404", ["/1"]),
        ({"/1": reply("<html>Redirecting…")}, "shows no article", ["/1"]),
        ({"/1": reply(status=302, Location="/"), "/": reply(PAGE)}, "leads to no article", ["/1", "/"]),
        ({"/1": reply(b"ID3", Content_Type="audio/mpeg")}, "does not read", ["/1"]),
    ],
)
def test_the_teaser_is_kept_when_the_article_cannot_be_had(site, answers, cause, fetched):
    assert site(answers)[2:] == fetched
    document = Document.objects.get()
    assert (document.events.get().killed, document.text.endswith("…")) == (3, True)
    assert cause in document.entry.error


def test_a_link_to_a_private_host_that_is_not_allowed_is_not_followed(site, server):
    site({}, [f"http://localhost:{server.server_port}/1"])
    assert "private" in Document.objects.get().entry.error
    assert server.requests == []


def test_a_feed_can_be_read_without_its_articles(site):
    assert site({}, fetches_articles=False) == ["/rss"]


def test_a_page_that_several_items_link_to_is_none_of_theirs(site):
    assert site({}, ["/1#first", "/1#second"]) == ["/rss"]


@pytest.mark.parametrize(
    "answers",
    [
        {"/robots.txt": reply("User-agent: *\nCrawl-delay: 120")},
        dict.fromkeys(("/1", "/2"), reply(status=429, Retry_After=120)),
    ],
)
def test_a_site_is_left_alone_for_as_long_as_it_asks(site, answers):
    assert len(site(answers, ["/1", "/2"])) == 3
    assert Job.objects.get(kind="fetch_article").due > timezone.now() + timedelta(seconds=60)
    Site.objects.update(next_visit=timezone.now())
    Job.objects.update(due=timezone.now())
    run_due("fetch_article", "process")
    assert [document.status for document in Document.objects.all()] == ["processed"] * 2


def test_a_certificate_that_is_not_trusted_is_refused(site, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert site({}) == []
    assert "certificate" in Feed.objects.get().error.lower()
