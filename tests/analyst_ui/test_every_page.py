"""What has to hold on every page, checked on a desk that gives each something to show."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analyst_ui.review.commands import COMMANDS
from chainapp import review
from chainapp.models import EventType, Feed, Job, User
from chainapp.registry import actors
from chainapp.review.accounts import create_token
from tests.accessibility import serious_issues
from tests.archive import QUETTA, by, days, document
from tests.reports import alert, grouped, incident, report, wire
from tests.reviewing import seen
from tests.routes import address, routes

MARKUP = '"><xmp>'
QUERIES = {"ask": "?q=Who+bombed+Quetta", "search_documents": "?q=bomb", "codebook_field": "?name=killed"}
# They would end the session, or take away what the other routes are given.
DESTRUCTIVE = {"logout", "delete_document", "remove_actor", "remove_type"}
ODD = {"NUL": "a\0b", "long": "9" * 5000, "huge": "9" * 30}


def add_rows(user, number):
    """One more row in each list, with markup wherever people or documents choose the words."""
    name = f"{MARKUP} {number}"
    source = document(f"A bomb in Quetta killed {number}. {name}", title=name, source=name, name=name)
    record = report(source.text, of=source, killed=number, place=QUETTA.but(within=(name,)), participants=by(name))
    review.comment(user, source, name)
    review.edit(user, source, seen(source)[0], record.value.but(wounded=number))
    wire(date=days(f"2024-03-0{number + 4}"))
    document(status="failed", review="none", error=name, title=name)
    actors.learn(name, [f"{name} too"])
    create_token(user, name)
    user.saved_filters.create(name=name, query="type=riot")
    User.objects.create(username=name)
    Feed.objects.create(url=f"https://news.example/{number}", title=name, error=name)
    Job.objects.create(kind="judge", key=name, due=None, attempts=4, error=name)
    grouped()
    return record


@pytest.fixture
def addresses(admin):
    alert(), wire()
    record = add_rows(admin.user, 1)
    keys = {
        "documents": record.document_id,
        "add": record.document_id,
        "events": record.pk,
        "ask": record.pk,
        "incidents": incident(record),
        "actors": actors.named(f"{MARKUP} 1").pk,
        "types": EventType.objects.get(name="riot").pk,
        "users": User.objects.get(username=f"{MARKUP} 1").pk,
    }
    found = {}
    for name, route in routes():
        values = {"field": "place", "name": "csv" if name == "export" else "policy", "action": "edit"}
        found[name] = address(route, pk=keys.get(route.split("/")[1], 0), **values)
    return found


@pytest.fixture
def pages(admin, addresses):
    urls = [url + QUERIES.get(name, "") for name, url in addresses.items()]
    answers = {url: admin.get(url) for url in urls}
    whole = [url for url, answer in answers.items() if answer.status_code == 200 and b"<html" in answer.getvalue()]
    assert len(whole) > 25
    return whole


def test_markup_stays_text(admin, pages):
    texts = {url: admin.get(url).text for url in pages}
    assert [url for url, text in texts.items() if "<xmp" in text] == []
    assert sum("&lt;xmp&gt;" in text for text in texts.values()) > 12


def test_queries_do_not_grow_with_rows(admin, pages):
    def queries(url):
        admin.get(url)  # which loads what is cached
        with CaptureQueriesContext(connection) as captured:
            admin.get(url)
        return len(captured)

    few = {url: queries(url) for url in pages}
    for number in range(2, 5):
        add_rows(admin.user, number)
    assert {url: count for url in few if (count := queries(url)) > few[url]} == {}


@pytest.mark.pipeline
@pytest.mark.parametrize("odd", ODD.values(), ids=ODD)
def test_odd_input_is_no_server_error(admin, addresses, pages, odd):
    fields = {field for url in pages for field in re.findall(r' name="(\w+)"', admin.get(url).text)}
    everything = dict.fromkeys({*fields, "after", "page", "start", "most", "open", "list"}, odd)
    urls = [url for name, url in addresses.items() if name not in DESTRUCTIVE]
    answers = [send(url, everything) for url in urls for send in (admin.get, admin.post)]
    # One at a time as well, where the first bad value would hide the others.
    answers += [admin.get(addresses["events"], {field: odd}) for field in ("q", "place", "actor", "source", "after")]
    answers += [admin.post(addresses["change_actor"], {field: odd}) for field in ("name", "alias", "merge", "unmerge")]
    answers += [admin.post(addresses["change_type"], {field: odd}) for field in ("name", "parent", "verb")]
    event = admin.get(addresses["document"]).context["sheet"].seen()["active"]
    for action in COMMANDS.keys() - {"accept", "reject", "ignore", "split"}:
        posted = {"event": event, "field": "place", "value": odd, "prefer": odd, "remove": odd}
        answers.append(admin.post(f"{addresses['document']}/do/{action}", posted))
    assert max(answer.status_code for answer in answers) < 500


@pytest.mark.pipeline
def test_an_id_past_the_databases_range_is_no_server_error(admin):
    huge = dict.fromkeys(("pk", "before", "number"), 10**30)
    urls = [address(route, name="policy", action="accept", **huge) for _, route in routes() if "<int:" in route]
    assert max(send(url).status_code for url in urls for send in (admin.get, admin.post)) < 500


@pytest.mark.browser
def test_pages_are_accessible_and_fit_a_phone(transactional_db, admin, pages, page, sign_in, live_server):
    sign_in(page, admin.user)
    faults = {}
    for url in pages:
        page.goto(live_server.url + url)
        for scheme, width in (("dark", 360), ("light", 1366)):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            page.set_viewport_size({"width": width, "height": 800})
            too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
            faults[url, scheme] = serious_issues(page) + ["scrolls sideways"] * too_wide
    assert {where: found for where, found in faults.items() if found} == {}
