"""What an answer has to admit: suspicion, rejection, analysts' marks, weak links and double counting."""

import datetime

import pytest

from chainapp.ask import event_graph, link_prediction, ratings
from chainapp.ask.answering import ask
from chainapp.events import Event, Participant, Place
from chainapp.models import EventRecord, Incident, Match, Report
from chainapp.search.name_index import index_mentions
from tests.archive import by, days, document, event
from tests.chainapp.ask.desk import LIMA, PASTO, TUNJA, report

pytestmark = pytest.mark.pipeline


def test_an_added_suggestion_is_a_suspicion_and_has_no_quotation(records, analyst):
    link_prediction.accept(analyst.user, records["pylon"], 0, "Red Dawn")
    (answer,) = ask("Who bombed the pylon?").answers
    assert (answer.answer, answer.attribution) == ("Red Dawn (suspected)", "suspected")
    assert [(one.event, one.text) for one in answer.evidence] == [(records["pylon"].pk, "")]
    page = analyst.get("/ask", {"q": "Who bombed the pylon?"}).text
    assert "badge good" not in page
    assert "its document does not" in page
    assert "In 1 of the events the group is only suspected" in ask("How many attacks were by Red Dawn?").note
    assert ask("Who was killed by the group that bombed the pylon?").answers[0].basis == "inferred"


def test_a_quotation_names_the_answer(db):
    text = "A bomb wrecked a bank in Lima. Traffic stopped. Police blame the Iron Front."
    report(text, "bombing", "1990-01-01", LIMA, organization="Iron Front", target="bank")
    assert ask("Who bombed the bank in Lima?").answers[0].evidence[0].text == "Police blame the Iron Front."


def test_the_reader_passes_on_a_suspicion(db):
    document("Suspected guerrillas kidnapped Zoe Quiroga in Cali.")
    assert ask("Who kidnapped Zoe Quiroga?").answers[0].attribution == "suspected"


@pytest.mark.parametrize(
    "question",
    [
        "Who kidnapped Nora Vidal?",
        "When was Nora Vidal kidnapped?",
        "What happened to Nora Vidal?",
        "How many people were killed in the kidnapping of Nora Vidal?",
    ],
)
def test_what_an_analyst_threw_out_is_not_read_from_the_text(db, question):
    source = document("Gunmen kidnapped Nora Vidal in Lima yesterday, killing two people.", published="1990-06-12")
    assert ask(question).answers
    rejected = event("kidnapping", of=source, status="rejected", place=LIMA)
    assert not ask(question).answers
    rejected.delete()
    source.review = "done"  # as after "Nothing here"
    source.save()
    assert not ask(question).answers


def test_a_rejected_event_is_said_to_be(records):
    assert "rejected by an analyst" in ask("When was the statue bombed?").note


def test_a_mark_of_wrong_shows_for_everyone_and_under_other_wordings(records, analyst, viewer):
    reply = ask("How many bombings were there in Tunja?")
    ratings.rate(analyst.user, "How many bombings were there in Tunja?", "2", None, False, reply.query_words)
    assert ask("Count the bombings in Tunja").answers[0].marked_wrong
    assert not ask("How many bombings were there in Lima?").answers[0].marked_wrong
    page = viewer.get("/ask", {"q": "Count the bombings in Tunja"}).text
    assert ("Marked wrong" in page, "badge good" in page) == (True, False)


def test_a_suggestion_says_when_only_the_country_is_behind_it(db, viewer):
    report("Red Dawn shot a mayor.", "shooting", "1989-01-09", PASTO, organization="Red Dawn")
    report("A pylon was bombed.", "bombing", "1990-02-02", TUNJA, target="pylon")
    (suggestion,) = ask("Who bombed the pylon?").suggestions
    assert suggestion.share == 0.5
    assert suggestion.grounds.endswith("1 of 1 name this one. Nothing but the country links it to this event.")
    assert "% support" not in viewer.get("/ask", {"q": "Who bombed the pylon?"}).text


def test_a_walker_that_finds_no_pattern_leaves_the_groups_in_order_of_activity():
    def incident(number, *groups):
        day = datetime.date(1990, 1, 1) + datetime.timedelta(days=number)
        return Event("bombing", days(str(day)), Place(f"Town {number % 7}", (), "CO"), groups)

    known = [incident(n, Participant("organization", "AABACAAB"[n % 8])) for n in range(48)]
    weights = event_graph.trained(known, str)
    predictions = event_graph.EventGraph([incident(4), *known], str).predictions(weights, 0)
    assert [(one.group, one.incidents) for one in predictions] == [("A", 30), ("B", 12), ("C", 6)]


def pair(first, second, chance):
    reports = [
        Report.objects.create(incident=Incident.objects.create(), document=one.document, event=one)
        for one in (first, second)
    ]
    Match.objects.create(report=reports[0], other=reports[1], chance=chance)


def test_a_total_that_may_count_one_occurrence_twice_says_so(db, viewer):
    def quake(day, town, killed):
        place = Place(town, (), "TR")
        return event("natural disaster", status="accepted", date=days(day), place=place, killed=killed)

    quake("2023-02-06", "Gaziantep", 100)
    quake("2023-09-01", "Van", 5)
    assert ask("How many people died in Turkey?").caution == ""
    quake("2023-02-08", "Antakya", 900)
    reply = ask("How many people died in Turkey?")
    assert reply.answers[0].answer == "1005"
    assert reply.caution.endswith("2 of the events may be reports of just 1. If so, the answer is 905.")
    assert reply.caution in reply.to_json()["note"]
    assert ask("How many disasters were there?").caution.endswith("the answer is 2.")
    assert ask("Deaths by country").caution
    assert "badge good" not in viewer.get("/ask", {"q": "How many people died in Turkey?"}).text


def test_a_doubtful_match_raises_the_caution_and_telling_two_apart_ends_it(db):
    alike = [event(date=days("1990-01-01"), place=LIMA, killed=2) for _ in range(2)]
    unlike = [event(date=days(day), place=TUNJA, killed=3) for day in ("1990-01-01", "1990-02-01")]
    assert (bool(ask("Deaths in Peru").caution), bool(ask("Deaths in Colombia").caution)) == (True, False)
    pair(*alike, chance=0)
    pair(*unlike, chance=0.3)
    assert (bool(ask("Deaths in Peru").caution), bool(ask("Deaths in Colombia").caution)) == (False, True)


def test_a_count_by_a_name_that_only_a_waiting_report_has_is_not_reviewed(db):
    lead, waiting = event(status="accepted", place=LIMA), event(place=LIMA, participants=by("Iron Front"))
    EventRecord.objects.filter(pk=waiting.pk).update(lead=lead.pk)
    EventRecord.objects.filter(pk=lead.pk).update(combined={"event": lead.data})
    index_mentions([lead], also=[waiting])
    assert ask("How many bombings were by the Iron Front?").answers[0].basis == "unreviewed"
    assert ask("How many bombings were there?").answers[0].basis == "reviewed"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many attackers were killed?", "2"),
        ("How many policemen were killed?", "5"),
        ("How many children were killed?", None),
        ("How many people were killed?", "7"),
        ("How many people were arrested?", "23"),
        ("How many attackers were wounded?", None),
    ],
)
def test_people_of_one_kind_are_counted_from_their_own_words(db, question, answer):
    text = (
        "Gunmen killed five policemen in Lima. Two attackers were also killed. Troops arrested twenty-three suspects. "
        "In March 1985, 40 children were killed there."
    )
    report(text, "shooting", "1990-01-01", LIMA, killed=7, affected="policemen")
    assert [one.answer for one in ask(question).answers] == [answer] * bool(answer)


def test_groups_are_counted_as_the_register_has_them_now(db):
    """A stored event keeps the actor of a merge that has since been undone."""
    for day, name in (("1990-05-01", "Iron Front"), ("1990-05-09", "Salt League")):
        group = Participant("organization", name, actor="Iron Front")
        event("bombing", date=days(day), place=LIMA, participants=(group,))
    assert len(ask("How many bombings were there by group?").answers) == 2
