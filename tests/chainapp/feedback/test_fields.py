"""A new field learns from the reviews as they come."""

import pytest

from chainapp import review
from chainapp.chain.fixed import FIELDS
from chainapp.events import Event, Field, Place, Submission
from chainapp.feedback.fields import train_fields
from chainapp.jobs.running import run_due
from chainapp.models import Job, Version
from chainapp.operations.teaching import teach
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.versions import freeze
from chainapp.review.codebook import add_fields
from tests.chainapp.feedback.conftest import ToyDesk

pytestmark = pytest.mark.pipeline

TOWNS = ["Peshawar", "Quetta", "Kabul", "Mosul", "Aleppo", "Cali", "Gao", "Kano", "Herat", "Basra"]


@pytest.fixture
def desk(db, monkeypatch):
    monkeypatch.setattr("chainapp.feedback.rewards.store_replay", lambda *_, **__: None)  # slow, and for the policy
    return ToyDesk()


def fill_in(desk, number):
    text = f"A bomb exploded in {TOWNS[number]} near {number + 2} schools. It wrecked {30 + 7 * number} stalls."
    document = desk.receive(Submission(str(number), text))
    event = document.events.get().value.with_field("q7", 30 + 7 * number)
    review.edit(desk.ann, document, desk.seen(document)[0], event)
    review.accept(desk.ann, document, desk.seen(document)[0])
    run_due("judge")
    run_due("train_fields")


def test_after_ten_reviews_the_next_report_arrives_filled_and_with_its_evidence(desk):
    add_fields([Field("q7", "number")])
    for number in range(10):
        fill_in(desk, number)
    document = desk.receive(Submission("next", "A car bomb killed 3 people in Lahore, and wrecked 12 stalls."))
    event = document.events.get().value
    assert (event.fields, [span.text for span in event.field_spans["q7"]]) == ({"q7": 12}, ["12"])
    assert train_fields() is None


def test_a_frozen_model_stays_until_it_is_thawed(desk):
    add_fields([Field("q7", "number")])
    freeze(FIELDS)
    fill_in(desk, 0)
    assert not Version.objects.filter(name=FIELDS).exists()
    freeze(FIELDS, False)
    run_due("train_fields")
    assert Version.objects.get(name=FIELDS).live


def test_a_desk_without_fields_of_its_own_has_no_such_job(desk):
    document = desk.receive(Submission("a", "A bomb exploded in Kabul."))
    review.accept(desk.ann, document, desk.seen(document)[0])
    run_due("judge")
    assert not Job.objects.filter(kind="train_fields").exists()


@pytest.mark.parametrize(("name", "is_kept"), [("Qorvanta", True), ("Market", False), ("Kabul", False)])
def test_a_taught_place_that_the_index_lacks_is_remembered_unless_its_name_would_mislead(desk, name, is_kept):
    place = Place(name, ("Kandahar",), "AF", 31.6, 65.7)
    teach([Submission("a", f"A bomb exploded in {name}.", events=(Event("bombing", place=place),))], "test")
    assert current_knowledge().places == ({name: place} if is_kept else {})
