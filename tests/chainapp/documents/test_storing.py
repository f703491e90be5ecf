from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from chainapp.documents.storing import store
from chainapp.events import Submission
from chainapp.jobs.running import run_due
from chainapp.models import Document, EventRecord, Job
from tests.chainapp.intake.files import CASES, feed, read

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
TEXT = "A bomb killed 3 people in Quetta."


def poll(name):
    return [document for document, _ in store(read(name, (CASES / name).read_bytes()), "wire")]


def tolls():
    run_due("process")
    return list(EventRecord.objects.order_by("pk").values_list("killed", flat=True))


def test_the_same_document_twice_is_one():
    copies = [
        Submission("a", TEXT),
        Submission("b", TEXT.replace(" ", "\n")),
        Submission("c.txt", TEXT.encode("utf-16")),
    ]
    assert [is_new for _, is_new in store(copies, "desk")] == [True, False, False]
    assert store(copies[:1], "desk") == [(Document.objects.get(), False)]
    assert Job.objects.filter(kind="process").count() == 1


def test_the_same_words_on_another_day_are_another_document():
    store([Submission("a", TEXT, published=day) for day in ("2024-03-04", "2024-03-04T09:00", "2024-03-05")], "desk")
    assert Document.objects.count() == 2


def test_a_page_fetched_twice_is_one_though_its_scripts_differ():
    pages = (f"<script>token={token}</script><p>{TEXT}".encode() for token in "12")
    store([Submission("page", page, "text/html", url="https://news.example/1") for page in pages], "desk")
    assert Document.objects.get().source == "news.example"


def test_queries_do_not_grow_with_documents(django_assert_max_num_queries):
    with django_assert_max_num_queries(12):
        store([Submission(f"{number}.txt", f"Report {number}".encode()) for number in range(100)], "desk")


def test_an_edited_item_replaces_its_earlier_version():
    [old] = poll("feed-first-poll.xml")
    assert tolls() == [4]
    [new] = poll("feed-second-poll.xml")
    poll("feed-first-poll.xml")  # a stale copy changes nothing
    old.refresh_from_db()
    assert (tolls(), old.replaced_by, old.review) == ([7], new, Document.Review.NOT_NEEDED)


def test_an_item_edited_before_it_was_processed_counts_once():
    poll("feed-first-poll.xml")
    poll("feed-second-poll.xml")
    assert tolls() == [7]


@pytest.mark.parametrize("work", [{"status": EventRecord.Status.ACCEPTED}, {"revision": 1}])
def test_an_analysts_work_outlives_an_edit(work):
    poll("feed-first-poll.xml")
    tolls()
    EventRecord.objects.update(**work)
    poll("feed-second-poll.xml")
    assert tolls() == [4, 7]


def test_two_items_that_share_a_guid_are_two_documents():
    poll("feed-shared-guid.xml")
    assert Document.objects.filter(replaced_by=None).count() == 2


@pytest.mark.parametrize("shared", [{"guid": "news"}, {"link": "https://news.example/latest"}])
def test_other_news_under_the_same_name_is_not_an_edit(shared):
    for title in ("Rebels shelled Goma on 4 March 2024", "Gunmen attacked Beni on 4 March 2024"):
        store(read("a.rss", feed(shared | {"title": title})), "wire")
    assert Document.objects.filter(replaced_by=None).count() == 2


@pytest.mark.django_db(transaction=True)
def test_the_same_documents_can_arrive_twice_at_once_in_any_order():
    def count_new(submissions):
        try:
            return sum(is_new for _, is_new in store(submissions, "test"))
        finally:
            connection.close()

    submissions = [Submission(str(number), f"{TEXT * 100} {number}") for number in range(100)]
    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(count_new, (submissions, submissions[::-1]))) == 100
