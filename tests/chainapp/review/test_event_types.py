from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from chainapp.models import EventRecord, EventType, Trace, User
from chainapp.review import event_types
from chainapp.review.renaming import rewrite_events
from chainapp.review.tracing import perform
from tests.archive import event


@pytest.mark.pipeline
@pytest.mark.django_db(transaction=True)
def test_a_review_during_a_rename_does_not_bring_the_former_type_back():
    record, user = event("riot"), User.objects.create(username="analyst")
    event_types.rename(EventType.objects.get(name="riot"), "unrest")

    def retype():
        try:
            rewrite_events()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:

        def accept_slowly(draft):
            wait([pool.submit(retype)], timeout=0.3)
            draft.accept(draft.records[0])

        perform(user, record.document_id, Trace.Action.ACCEPT, accept_slowly, None)
    assert list(EventRecord.objects.values_list("type", "status")) == [("unrest", "accepted")]
