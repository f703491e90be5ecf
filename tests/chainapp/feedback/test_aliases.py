import pytest

from chainapp import review
from chainapp.events import Event, Participant, Place, Span, Submission
from chainapp.jobs.running import run_due
from chainapp.models import Actor, ActorAlias
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge

pytestmark = pytest.mark.pipeline

TEXT = "The Reds left Kabul and stormed Qorvanta with Amara."
KANDAHAR = Place("Kandahar", country="AF", lat=31.6, lon=65.7, precision="town")


def span(words):
    return Span.of(TEXT, TEXT.index(words), TEXT.index(words) + len(words))


@pytest.mark.parametrize(("wording", "aliases"), [("Qorvanta", {"Qorvanta": KANDAHAR}), ("Kabul", {})])
def test_only_wording_that_names_no_other_place_becomes_an_alias_and_undo_removes_it(desk, wording, aliases):
    desk.correct(Submission("a", TEXT, events=(Event("attack", place=KANDAHAR.but(span=span(wording))),)))
    run_due("judge")
    assert current_knowledge().places == aliases
    for _ in range(2):
        review.undo_latest(desk.ann)
    run_due("judge")
    assert current_knowledge().places == {}


def test_highlighted_words_that_an_analyst_names_become_an_alias_of_that_actor(desk):
    group = Participant("organization", "Red Army Front", span("Reds"))
    desk.correct(Submission("a", TEXT, events=(Event("attack", participants=(group,)),)))
    run_due("judge")
    assert actors.find("Reds").name == "Red Army Front"


def name_the_reds(desk, name, text=TEXT):
    group = Participant("organization", name, span("Reds"))
    document = desk.correct(Submission("a", text, events=(Event("attack", participants=(group,)),)))
    run_due("judge")
    return document


def undo_the_review(user):
    for _ in range(2):
        review.undo_latest(user)
    run_due("judge")


def test_undo_withdraws_the_actor_and_the_alias_that_a_review_taught(desk):
    name_the_reds(desk, "Red Army Front")
    undo_the_review(desk.ann)
    assert current_knowledge().actors == {}
    assert not Actor.objects.exists()


def test_a_second_thought_gives_the_alias_to_the_other_actor(desk):
    document = name_the_reds(desk, "Red Army Front")
    group = Participant("organization", "Red Guard", span("Reds"))
    review.edit(desk.ann, document, desk.seen(document)[0], Event("attack", participants=(group,)))
    run_due("judge")
    assert current_knowledge().actors == {"Reds": "Red Guard", "Red Guard": "Red Guard"}


def test_judging_again_keeps_the_same_actor(desk):
    document = name_the_reds(desk, "Red Army Front")
    actor = actors.find("Reds")
    review.open_source(desk.ann, document)
    run_due("judge")
    assert actors.find("Reds") == actor


def test_undo_leaves_an_alias_that_someone_has_typed_since(desk):
    name_the_reds(desk, "Red Army Front")
    actors.add_alias(actors.find("Reds"), "Reds")
    undo_the_review(desk.ann)
    assert actors.find("Reds").name == "Red Army Front"


def test_undo_leaves_an_alias_that_another_review_teaches(desk):
    actors.add("Red Army Front")
    name_the_reds(desk, "Red Army Front")
    first_analyst, desk.ann = desk.ann, desk.bob
    other = name_the_reds(desk, "Red Army Front", f"{TEXT} It rained.")
    undo_the_review(first_analyst)
    assert ActorAlias.objects.get(wording="Reds").taught_by == other
