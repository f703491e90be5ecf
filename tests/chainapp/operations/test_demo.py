import pytest

from chainapp.feedback.updating import update_policy
from chainapp.jobs.running import run_due
from chainapp.models import Document, EventRecord, Job
from chainapp.operations.demo import load_demo


@pytest.mark.django_db
def test_the_demo_arrives_in_order_with_some_documents_reviewed_and_on_the_map():
    load_demo()
    published = list(Document.objects.order_by("pk").values_list("published", flat=True))
    assert published == sorted(published)
    reviewed = Document.objects.filter(review=Document.Review.DONE).count()
    assert (reviewed, Job.objects.filter(kind="process").count()) == (38, 112)
    assert not EventRecord.objects.exclude(country="").filter(lat=None).exists()


@pytest.mark.django_db
def test_the_demos_reviews_are_enough_for_a_policy_to_go_live():
    load_demo()
    run_due("judge")
    assert update_policy().live
