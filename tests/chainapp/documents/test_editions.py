import pytest
from django.urls import reverse

from chainapp.documents.storing import store
from chainapp.jobs.running import run_due
from chainapp.models import Document, EventRecord
from tests.chainapp.intake.files import feed, read

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
LINK = "https://news.example/latest"


def rss(title, day=4):
    return feed({"title": title, "link": LINK, "pubDate": f"{day} Mar 2024 18:00:00 +0000"})


def atom(title, day=4):
    entry = f'<id>1</id><link href="{LINK}"/><title>{title}</title><updated>2024-03-0{day}T18:00:00Z</updated>'
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'


def after(*polls, is_polled=True):
    for xml in polls:
        store([item.but(is_polled=is_polled, link="") for item in read("a.xml", xml)], "wire")
        run_due("process")
    found = [record.value for record in EventRecord.objects.order_by("pk")]
    return [(event.place.name, event.date.end.day, event.killed) for event in found]


def shelling(toll, place="Kherson", when="today"):
    return f"Russian shelling killed {toll} people in {place} {when}, the regional governor said"


@pytest.mark.parametrize(("form", "place"), [(rss, "Nikopol"), (atom, "Nikopol"), (rss, "Kherson")])
def test_a_link_that_is_used_again_for_the_next_days_report_keeps_both(form, place):
    assert after(form(shelling(2)), form(shelling(5, place), 5)) == [("Kherson", 4, 2), (place, 5, 5)]


def test_an_edit_that_is_published_again_the_next_day_replaces_its_earlier_version():
    assert after(rss(shelling(2, when="on Monday")), rss(shelling(5, when="on Monday"), 5)) == [("Kherson", 4, 5)]


def test_an_entry_that_is_dated_only_by_its_last_edit_keeps_its_first_day():
    assert after(atom(shelling(2)), atom(shelling(3), 5), atom(shelling(3), 6)) == [("Kherson", 4, 3)]
    assert Document.objects.count() == 2


@pytest.mark.parametrize("tolls", [(2, 20, 2), (2, 20, 2, 20), (2, 3, 20, 3)])
def test_an_item_that_is_changed_back_has_its_latest_toll(tolls):
    assert after(*(rss(shelling(toll)) for toll in tolls)) == [("Kherson", 4, tolls[-1])]


def test_saved_copies_count_by_their_times_and_not_by_their_order():
    copies = [atom(shelling(toll, when="on 4 March 2024"), day) for toll, day in ((20, 6), (2, 5))]
    assert after(*copies, is_polled=False) == [("Kherson", 4, 20)]


def test_versions_that_arrive_together_count_once():
    store([item for toll in (2, 3, 4) for item in read("a.xml", rss(shelling(toll)))], "wire")
    run_due("process")
    assert EventRecord.objects.get().killed == 4


def test_deleting_a_version_says_that_the_earlier_ones_go_too(admin):
    after(*(rss(shelling(toll)) for toll in (2, 3, 4)))
    address = reverse("delete_document", args=[Document.objects.latest("pk").pk])
    assert "earlier versions go too" in admin.get(address).text
    admin.post(address)
    assert not Document.objects.exists()
