"""Questions over the benchmark's archive, whose answers were worked out from its rows."""

import json
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks import ask_questions
from chainapp.ask import selection
from chainapp.ask.answering import ask
from chainapp.ask.query import Condition, TableQuery
from tests.servers import reply as http_reply

pytestmark = pytest.mark.pipeline


@pytest.fixture(autouse=True)
def archive(db):
    ask_questions.store_archive()
    with patch("django.utils.timezone.localdate", return_value=ask_questions.TODAY):
        yield


def said(question):
    reply = ask(question)
    is_grouped = reply.query and reply.query.is_table
    return "; ".join(f"{one.answer}={one.number}" if is_grouped else one.answer for one in reply.answers)


ANSWERS = {
    "How many teachers were kidnapped?": "3",
    "How many people were kidnapped in Nigeria?": "42",
    "How many attacks were there outside Mali?": "19",
    "How many bombings were not claimed?": "1",
    "How many bombings were not claimed by the Sahel Ember Front?": "5",
    "How many shootings and bombings were there?": "12",
    "How many events in Gao, Mopti and Kidal?": "4",
    "How many events were there in Gao, Mali?": "2",
    "Where was the first bombing?": "Peshawar, Khyber Pakhtunkhwa, Pakistan",
    "When was the latest bombing?": "2024-03-22",
    "Which country had the deadliest attack?": "Nigeria",
    "How many people were killed or wounded in Gao?": "107",
    "How many casualties were there in Gao?": "107",
    "How many attacks killed more than 10 and wounded more than 30 people?": "2",
    "How many shootings killed no more than 5 people?": "3",
    "How many non-fatal bombings were there?": "1",
    "How many car bombings were there?": "1",
    "How many bombings took place on a Tuesday?": "2",
    "How many events between 2023-01-01 and 2023-03-31?": "4",
    "How many soldiers were killed, by country?": "Niger=15; Mali=3; Colombia=2",
    "Shellings by month": "2024-01=2; 2024-05=1",
    "Which countries had more than 4 attacks?": "Mali=5; Nigeria=5",
    "Were there more bombings than shootings?": "bombing=7; shooting=5",
    "Were there more protests in Peru or in Kenya?": "Kenya=1",
    "Who carried out the most attacks?": "Sahel Ember Front=6",
    "What share of shellings were in Mali?": "33.3%",
    "Was the Quetta train bombing claimed?": "No",
    "Did the Khyber Lions bomb a train?": "Yes (suspected)",
    "Who was wounded in Quetta?": "driver",
    "How many armed clashes were there?": "1",
    "Of the attacks in Mali, how many were claimed?": "3",
    "What were the total casualties in Ukraine?": "65",
    "How many people were shot dead in Pakistan?": "2",
    "Who was kidnapped in Kaduna?": "42 pupils",
    "Who was behind the Mopti kidnapping?": "Sahel Ember Front (suspected)",
}


def test_the_question_that_was_asked_is_answered():
    assert {question: got for question, answer in ANSWERS.items() if (got := said(question)) != answer} == {}


def test_many_events_are_added_up_in_the_database_to_the_same_answers(monkeypatch):
    monkeypatch.setattr(selection, "FEW", 3)
    whole = {question: answer for question, answer in ANSWERS.items() if "kidnapped" not in question}
    del whole["How many soldiers were killed, by country?"]
    assert {question: got for question, answer in whole.items() if (got := said(question)) != answer} == {}
    assert "twice" in ask("How many attacks were there?").caution


def test_a_word_that_matters_and_finds_no_use_leaves_no_answer():
    questions = """
        How many attackers were killed in Timbuktu?
        Which countries have had no bombings?
        What was the second deadliest attack?
        How many attacks happened after the Gao market bombing?
        How many people were killed in Mali excluding the Gao market bombing?
        How many attacks in Mali or by the Khyber Lions?
        How many attacks happened in the Sahel?
        How many attacks took place in early 2024?
        How many attacks per month on average?
        Were all the bombings claimed?
        When was Amina Garba released?
        Who claimed the Mopti kidnapping?
        Who attacked Gao and when?
    """
    assert {line: got for line in questions.strip().splitlines() if (got := said(line))} == {}
    assert "“second”" in ask("What was the second deadliest attack?").note


def test_the_first_event_of_each_group():
    answers = ask("What was the deadliest bombing in each country?").answers
    assert [one.evidence[0].name for one in answers] == [
        "maiduguri-mosque",
        "gao-market",
        "peshawar-police",
        "cucuta-bridge",
    ]


def test_the_query_is_given_in_words():
    reply = ask("How many people were killed outside Mali in bombings or shootings since March 2024, by country?")
    assert reply.query_words == (
        "The total killed in events not in Mali, of type bombing or shooting, on or after 1 March 2024, by country"
    )
    assert reply.query.filters[0] == Condition("country", ("Mali",), negated=True)


def test_an_unknown_toll_is_not_below_a_bound_and_the_reply_says_so():
    reply = ask("How many kidnappings killed fewer than 3 people?")
    assert (reply.answers[0].answer, reply.note) == (
        "1",
        "The number killed is unknown in 4 events, which are left out.",
    )


def test_the_development_questions():
    grades = Counter(ask_questions.graded("dev").values())
    assert grades["right"] >= 0.95 * grades.total()
    assert grades["wrong"] <= 1


TYPES, COUNTRIES = ["bombings", "shootings", "protests", "kidnappings"], ["Mali", "Nigeria", "Kenya", "Pakistan"]


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(TYPES), st.permutations(COUNTRIES))
def test_lists_add_up_and_negation_is_the_rest(types, countries):
    def count(kind, where=""):
        return int(said(f"How many {kind} were there {where}?"))

    one, other, here, there = *types[:2], *countries[:2]
    assert count(f"{one} and {other}") == count(one) + count(other)
    assert count(one, f"in {here} or {there}") == count(one, f"in {here}") + count(one, f"in {there}")
    assert count(one, f"outside {here} and {there}") == count(one) - count(one, f"in {here} or {there}")


GRAMMAR = """how many which what who most least than more not no or and , by per each first deadliest top 3 country
month group killed casualties attacks bombing Mali Gao 2024 March since claimed average share of were the in outside
teachers"""


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(GRAMMAR.split()), min_size=1, max_size=9))
def test_any_answer_comes_with_its_query(words):
    reply = ask(" ".join([*words, "x" * (set(words) == {","})]))
    assert reply.query_words or not reply.answers


@pytest.fixture
def model_writes(server, monkeypatch):
    for name, value in {"URL": f"{server.url}/v1", "MODEL": "small", "PRICE": "0"}.items():
        monkeypatch.setenv(f"CHAINAPP_LLM_{name}", value)

    def model_writes(content):
        server.answers = [http_reply(json.dumps({"choices": [{"message": {"content": json.dumps(content)}}]}))]

    return model_writes


def test_a_language_model_writes_the_query_and_never_the_answer(model_writes):
    filters = [{"field": "country", "values": ["Mali", "Niger"]}, {"field": "killed", "values": ["15.."]}]
    model_writes({"query": {"measure": "count", "filters": filters}, "answer": "999"})
    reply = ask("Combien d'événements très meurtriers au Mali ou au Niger ?")
    assert [one.answer for one in reply.answers] == ["3"]
    assert reply.query_words == "The number of events in Mali or Niger, with at least 15 killed"


@pytest.mark.parametrize(
    "written",
    [
        {"answer": "999"},
        {"query": {"measure": "count"}, "unused": ["Gao"]},
        {"query": {"measure": "count", "where": "Gao"}},
        {"query": {"measure": "sum", "field": "type"}},
        {"query": {"measure": "count", "filters": [{"field": "password", "values": ["x"]}]}},
        {"query": {"measure": "count", "filters": [{"field": "type", "values": ["explosion"]}]}},
        {"query": {"measure": "count", "filters": [{"field": "date", "values": ["2024-02-30.."]}]}},
    ],
)
def test_a_query_that_is_not_whole_and_valid_gives_way_to_the_parser(model_writes, written):
    model_writes(written)
    reply = ask("How many events were there in Gao?")
    assert reply.query == TableQuery("count", filters=(Condition("place", ("Gao",)),))
    assert (reply.answers[0].answer, "built-in parser" in reply.note) == ("2", True)
