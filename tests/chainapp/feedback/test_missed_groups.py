import pytest

from chainapp import review
from chainapp.documents.storing import store
from chainapp.events import Event, Participant, Submission
from chainapp.feedback.aliases import learn_from
from chainapp.feedback.rewards import current_verdict
from chainapp.jobs.running import run_due
from chainapp.models import Document, User
from chainapp.operations.teaching import teach
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from tests.chainapp.extraction.trained.reading import events

pytestmark = [pytest.mark.pipeline, pytest.mark.django_db]

NAME = "Sons of the Soil"
TEXT = f"A bomb killed four people in Herat on Monday. The {NAME} operate there, and the group is feared."
LATER = f"Gunmen killed two farmers in Farah on Sunday. Residents fear the {NAME}."


def labelled(text, name):
    return Submission("a", text, events=(Event("bombing", participants=(Participant("organization", name),)),))


def groups_found_later():
    services = (current_toolbox()[name] for name in ("gazetteer", "trained"))
    return [[one.name for one in events(service, LATER)[0].named("organization")] for service in services]


def test_a_group_that_an_analyst_added_is_found_later_until_the_review_is_undone():
    ann = User.objects.create_user("ann")
    [(document, _)] = store([Submission("a", TEXT)], "test")
    run_due("process")
    document.refresh_from_db()

    def seen():
        return review.Seen(*document.events.values_list("pk", "revision").get())

    review.edit(ann, document, seen(), labelled(TEXT, NAME).events[0])
    review.accept(ann, document, seen())
    run_due("judge")
    assert groups_found_later() == [[NAME], [NAME]]
    for _ in range(2):
        review.undo_latest(ann)
    run_due("judge")
    assert current_knowledge().actors == {}


def test_a_taught_group_is_found_later_and_outlasts_being_judged_again():
    teach([labelled(TEXT, NAME)], "test")
    document = Document.objects.get()
    learn_from(document, current_verdict(document))
    assert groups_found_later() == [[NAME], [NAME]]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (TEXT.upper(), NAME.upper()),
        (TEXT, "the group"),
        ("A bomb killed four people in Herat on Monday. Some suspect Iran.", "Iran"),
        ("A bomb killed four people in Herat on Monday. The town is held by the Army.", "Army"),
        ("A bomb killed four people in Herat on Monday. Rebels were seen there.", "Rebels"),
        ("A bomb killed four people in Herat on Monday. The Iron Front claimed responsibility.", "Iron Front"),
    ],
)
def test_only_a_proper_name_that_was_missed_is_registered(text, name):
    teach([labelled(text, name)], "test")
    assert current_knowledge().actors == {}
