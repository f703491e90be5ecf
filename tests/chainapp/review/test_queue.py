import pytest

from chainapp import review
from chainapp.models import Document, ReviewRules
from chainapp.review import queue
from chainapp.review.queue import Queue
from tests.reviewing import BOMBING, seen, waiting

pytestmark = pytest.mark.pipeline


@pytest.mark.parametrize(("order", "expected"), [("newest", [6, 5, 4, 3, 2, 1, 0]), ("teach", [1, 6, 4, 2, 0, 5, 3])])
def test_pages_list_each_document_once_in_both_directions(ana, monkeypatch, order, expected):
    monkeypatch.setattr(queue, "PAGE_SIZE", 3)
    ids = [waiting(doubt=doubt).pk for doubt in (0.5, 0.9, 0.5, 0.1, 0.5, 0.1, 0.5)]
    pages = [Queue(ana, order=order).page(None)]
    while pages[-1].following:
        pages.append(Queue(ana, order=order).page(Document.objects.get(pk=pages[-1].following)))
    assert [ids.index(document.pk) for page in pages for document in page.documents] == expected
    assert [page.previous for page in pages] == [None, *(page.documents[0].pk for page in pages[:-1])]


def test_no_one_is_asked_to_approve_their_own_work(ana, ben):
    ReviewRules.objects.create(pk=1, second_approval=True)
    document = waiting(BOMBING)
    review.accept(ana, document, seen(document)[0])
    assert [Queue(user, "approval").count() for user in (ana, ben)] == [0, 1]
