import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chainapp.ask.answering import ask
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.question import parse
from chainapp.errors import UserError
from chainapp.models import Document, EventRecord
from chainapp.registry import actors
from chainapp.search.filters import EventFilter
from tests.chainapp.ask.desk import LIMA, report

pytestmark = pytest.mark.pipeline

FIRST_ANSWERS = {
    "Red Dawn": """
        Who killed the mayor of Pasto?
        who murdered pasto's mayor
        WHO ASSASSINATED ELIO MARSANO?
        Who Shot Elio Marsano?
        Who's to blame for Marsano's death?
        By whom was Elio Marsano gunned down?
        Who was Elio Marsano killed by?
        Name the killers of Elio Marsano.
        Who were the men who killed the mayor of Pasto?
        Who is thought to have engineered the murder of Elio Marsano?
        When the mayor of Pasto was killed, who was blamed?
        Who did the police accuse of killing Elio Marsano?
        Who did the attack on Elio Marsano?
        Which armed group is suspected in the slaying of Elio Marsnao?
        What is the name of the organization that attacked Elio Marsano?
        Who took the life of Elio Marsano?
        Who claimed responsibility for attacking Elio Marsano?
        Tell us who went after Elio Marsano.
        Elio Marsano's killers: who were they?
        Quick question: who's behind the Marsano killing?
        Who was responsible for what happened to Elio Marsano?
        Who do the reports say killed Elio Marsano?
        Who blew up the pipeline?
        Who pulled the trigger on Elio Marsano?
        Who is suspected of having assassinated Mayor Elio Marsano?
        Who were the attackers in the Elio Marsano case?
        What terrorist organisation is linked to the death of Elio Marsano?
        Whose attack cost Elio Marsano his life?
        Who is it that they say murdered Elio Marsano?
        Elio Marsano was attacked. Who did it?
        Which guerrilla outfit sabotaged the pipeline?
        Who's been blamed for dynamiting the pipeline near Tunja?
        To whom is the pipeline bombing attributed?
        Who gets the blame for the pipeline blast?
        Is it known who the people behind the pipeline bombing were?
        Who planted the bomb that hit the pipeline?
        Who perpetrated the terrorist attack targeting the pipeline?
        Was anyone blamed for the attack on the pipeline?
        Who committed the attack in which Elio Marsano was a victim?
        Who carried out the bombing in Tunja on January 20, 1990?
        Who was behind the 20 January bombing in Tunja?
        Which group was most active in Colombia?
    """,
    "Pasto, Nariño, Colombia": """
        Where was Elio Marsano killed?
        Which place saw the attack on Elio Marsano?
        In what city or town did the attack against Elio Marsano occur?
        Where did the gunmen strike Elio Marsano?
        Where was Elio Marsano when he was attacked?
        What's the place where Elio Marsano was murdered?
        Where in Colombia was Elio Marsano killed?
        Where did Elio Marsano fall victim to an attack?
        What locality was Elio Marsano targeted in?
        In which town did Elio Marsano die?
        Elio Marsano was shot where?
        Location of the attack on Elio Marsano?
        Where did Red Dawn kill the mayor?
        What part of the country was Elio Marsano attacked in?
        Where did the incident with Elio Marsano happen?
        Where'd they get Elio Marsano killed?
        I need the place of Elio Marsano's murder.
    """,
    "1989-03-05": """
        When was the Danish embassy bombed?
        What was the day the Danish embassy was bombed?
        When did they bomb the Danish embassy?
        When did terrorists attack the Danish embassy?
        When was the bomb attack on the embassy in Lima, Peru?
        Around when did somebody blow up the Danish embassy?
        Which date is given for the attack on the Danish embassy?
        When is the Danish embassy said to have been hit?
        When was there an explosion at the Danish embassy?
        When did the attack that targeted the Danish embassy take place?
        When did the Danish embassy bombing happen?
        On what date did the Iron Front attack the embassy in Lima?
        What year did a bomb go off at the Danish embassy?
        Date of the blast at the Danish embassy
        When did the Danish embassy come under attack?
        At what point in time was the Danish embassy targeted?
        Remind me when the explosion at the Danish embassy was.
        When did the Iron Front strike?
    """,
    "Elio Marsano": "Who did Red Dawn kill?\nWho was killed in Pasto in January 1990?\nWho was the victim in Pasto?",
    "pipeline": "What did Red Dawn bomb?\nWhat was blown up in Tunja in January 1990?",
    "pistol": "What weapon killed the mayor of Pasto?\nHow was Elio Marsano killed?",
    "Colombia": "In which country was Elio Marsano killed?",
    "3": "How many people died in the Danish embassy bombing?\nWhat was the death toll at the Danish embassy?",
    "5": "How many people were killed in bombings in Lima?",
}


def first(question):
    answers = ask(question).answers
    return answers[0].answer if answers else None


def test_everyday_wordings(records):
    wanted = {line.strip(): answer for answer, lines in FIRST_ANSWERS.items() for line in lines.strip().splitlines()}
    assert {question: got for question, answer in wanted.items() if (got := first(question)) != answer} == {}


def test_an_answer_quotes_its_sentence_and_names_its_event(records):
    answer = ask("Who killed the mayor of Pasto?").answers[0]
    (evidence,) = answer.evidence
    assert (answer.basis, evidence.event) == ("reviewed", records["mayor"].pk)
    assert evidence.text == Document.objects.get(pk=evidence.document).text[evidence.start : evidence.end]
    assert evidence.text.startswith("Red Dawn guerrillas")
    assert "Governor" not in evidence.text


def test_what_events_do_not_record_is_not_answered_with_what_they_do(records):
    questions = """
        Who were the bystanders in the killing of Elio Marsano?
        Who saw the killing of Elio Marsano?
        Who else witnessed the Danish embassy bombing?
        Who was with Elio Marsano when he was killed?
        Who was the judge in the killing of Elio Marsano?
        Who paid for the killing of Elio Marsano?
        Who treated the wounded after the Danish embassy bombing?
        Who leads the group behind the Danish embassy bombing?
        Which group condemned the Danish embassy bombing?
        Which newspaper reported the Danish embassy bombing?
        How many witnesses were there to the bombing in Lima?
        How many attackers were involved in the bombing in Lima?
        How many gunmen killed people at the Danish embassy?
        What was the motive for the killing of Elio Marsano?
        When was the trial for the killing of Elio Marsano?
        Where was Elio Marsano buried after he was killed?
    """
    assert {line: got for line in questions.strip().splitlines() if (got := first(line))} == {}


def test_what_the_archive_lacks_is_not_known(records):
    questions = """
        Who killed the mayor of Tunja?
        Who killed Governor Paz?
        Who kidnapped Elio Marsano?
        Who killed Elio Marsano in 1975?
        Who bombed the Swedish embassy in Lima?
        who bombed the zoo in lima
        When was the "nordic" embassy bombed?
        Who kidnapped the archbishop of Arequipa?
        When was the statue bombed?
        Where did the Blue Column attack?
        How many bombings were there in Oslo?
        Who is the mayor of Pasto?
        Who condemned the kidnapping of Nora Vidal?
        Why was Elio Marsano killed?
        What weapon was used against the pylon?
    """
    assert {line: got for line in questions.strip().splitlines() if (got := first(line))} == {}
    reply = ask("Who bombed the zoo?").to_json()
    assert (reply["answers"], reply["suggestions"], reply["note"]) == ([], [], "I don't know.")


@pytest.mark.parametrize(
    ("question", "count", "filter"),
    [
        ("How many bombings were there in Lima?", 2, {"type": "bombing", "place": "Lima"}),
        ("how many attacks has red dawn carried out", 2, {"type": "attack", "actor": "red dawn"}),
        ("Number of kidnappings in Colombia", 0, {"type": "kidnapping", "country": "CO"}),
        ("How many bombings before 1990?", 1, {"type": "bombing", "until": "1989-12-31"}),
        ("Count the events from January to March 1990", 3, {"since": "1990-01-01", "until": "1990-03-31"}),
    ],
)
def test_a_count_is_that_of_the_filter_it_shows(records, question, count, filter):
    reply = ask(question)
    assert (reply.answers[0].answer, reply.filter) == (str(count), filter)
    assert {one.event for one in reply.answers[0].evidence} == {e.pk for e in EventFilter.from_params(filter).events()}


def test_a_list_shows_its_filter_and_follows_aliases(records):
    actors.learn("Red Dawn", ["RD"])
    reply = ask("Where did RD attack in January 1990?")
    assert {answer.answer for answer in reply.answers} == {"Pasto, Nariño, Colombia", "Tunja, Boyacá, Colombia"}
    assert reply.filter == {"type": "attack", "since": "1990-01-01", "until": "1990-01-31", "actor": "RD"}


def test_a_word_of_the_questions_frame_is_not_taken_for_an_alias(records):
    actors.learn("Iron Front", ["group"])
    archive = DocumentArchive()
    assert archive.aliases_in(parse("Which group killed Elio Marsano?")) == []
    assert sorted(*archive.aliases_in(parse("Where did the Iron Front attack?"))) == ["Iron Front", "group"]


def test_a_flood_is_not_any_natural_disaster(db):
    report("Floods swept through the town.", "natural disaster", "1990-05-01", LIMA, killed=7)
    report("An earthquake shook the town.", "natural disaster", "1990-05-09", LIMA, killed=40)
    assert [answer.answer for answer in ask("When was the earthquake in Lima?").answers] == ["1990-05-09"]
    assert first("How many people died in floods?") == "7"
    assert first("Where was the tsunami?") is None


def test_reports_of_one_incident_count_once_and_fill_each_other_in(records):
    lead = records["embassy"]
    second = report("The consulate was bombed.", "bombing", "1989-03-05", LIMA, target="consulate", killed=2)
    EventRecord.objects.filter(pk=second.pk).update(lead=lead.pk)
    EventRecord.objects.filter(pk=lead.pk).update(combined={"event": lead.data})
    assert first("How many bombings were there in Lima?") == "2"
    assert first("How many people died when the consulate was bombed?") == "3"
    answer = ask("Who bombed the consulate?").answers[0]
    assert (answer.answer, answer.evidence[0].event) == ("Iron Front", lead.pk)


def test_a_document_with_no_events_is_read_before_any_training(records):
    wanted = {
        "Who abducted Nora Vidal?": "Copper Brigade",
        "When was Nora Vidal kidnapped?": "1990-06-11",
        "Where was the engineer kidnapped?": "Arequipa, Peru",
        "How many people were killed in the bombing of the bridge?": "4",
    }
    assert {question: first(question) for question in wanted} == wanted
    answer = ask("Who abducted Nora Vidal?").answers[0]
    assert (answer.basis, answer.evidence[0].event) == ("text", None)


def test_what_happened_is_told_in_a_whole_sentence_where_no_event_records_it(records):
    [answer] = ask("What happened in Tacna?").answers
    assert (answer.answer, answer.basis) == ("A bomb destroyed a bridge in Tacna, killing four people.", "text")


def test_a_question_of_several_hops_shows_its_path(records):
    (answer,) = ask("Where else has the group that killed the mayor of Pasto attacked?").answers
    assert answer.answer == "Tunja, Boyacá, Colombia"
    assert [hop.event or hop.name for hop in answer.path] == [
        *(records["mayor"].pk, "Red Dawn", records["pipeline"].pk, answer.answer)
    ]
    assert first("What was bombed in the town where Red Dawn blew up a pipeline?") in ("pylon", "pipeline")
    assert first("How many attacks did the group behind the Danish embassy bombing carry out?") == "1"


def test_an_unclaimed_attack_gets_a_suggestion_that_stays_out_of_the_event(records):
    pylon = records["pylon"]
    reply = ask("Which group bombed the pylon?")
    (suggestion,) = reply.suggestions
    assert (suggestion.answer, suggestion.inferred, suggestion.event) == ("Red Dawn", True, pylon.pk)
    assert (suggestion.path[0].event, suggestion.path[-1].name) == (pylon.pk, "Red Dawn")
    assert "Red Dawn" not in [answer.answer for answer in reply.answers]
    assert EventRecord.objects.get(pk=pylon.pk).data == pylon.data
    hopped = ask("Who was killed by the group that bombed the pylon?").answers[0]
    assert (hopped.answer, hopped.basis) == ("Elio Marsano", "inferred")


@pytest.mark.parametrize("question", ["", " ?! ", "who " * 200])
def test_an_empty_or_endless_question_is_refused(db, question):
    with pytest.raises(UserError, match="question"):
        ask(question)


PIECES = """who where when what how many which the group that of in by was killed bombed Pasto Lima mayor Red Dawn 1990
March before after 0001-01-01 9999-12-31 31 same day as OR - " * ' ? , \0 ß İ 爆弾"""


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12))
def test_any_words_get_a_reply_whose_answers_have_evidence(records, words):
    reply = ask(" ".join([*words, "attack"]))
    assert all(answer.evidence or answer.answer == "0" for answer in reply.answers)
