import pytest

from chainapp.desk import actors, review
from chainapp.desk.knowledge import current_knowledge
from chainapp.events import Event, Participant, Place, Span, Submission
from chainapp.jobs.running import run_due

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
