"""Questions about a desk's own fields. The events are model-written."""

import pytest

from chainapp.ask.answering import ask
from chainapp.events import Codebook, Field, Place, Span, TypeEntry
from chainapp.registry import actors
from chainapp.review.codebook import adopt
from chainapp.search.filters import EventFilter
from tests.archive import days, document, event

pytestmark = pytest.mark.pipeline

CODEBOOK = Codebook(
    (TypeEntry("outbreak"), TypeEntry("earthquake"), TypeEntry("attack")),
    (
        *map(Field, ("date", "place", "killed")),
        Field("disease", "choice", choices=("Cholera", "Measles", "Ebola virus", "Other"), types=("outbreak",)),
        Field("cases", "number", types=("outbreak",)),
        Field("magnitude", "number", types=("earthquake",)),
        Field("homes_destroyed", "number"),
        Field("displaced", "number"),
        Field("verified", "flag"),
        Field("donors", "names"),
        Field("actor1", "actor"),
        Field("actor2", "actor"),
        Field("status", "text"),
    ),
)
PLACES = {"IQ": "Basra", "KE": "Garissa", "PE": "Pisco", "CL": "Talca"}
ROWS = [
    ("outbreak", "IQ", 1, {"disease": "Cholera", "cases": 120, "verified": True, "donors": ("Orbit Fund",)}),
    ("outbreak", "KE", 2, {"disease": "Cholera", "cases": 30, "verified": False}),
    ("outbreak", "KE", 4, {"disease": "Measles", "cases": None, "donors": ("Orbit Fund", "Nook Trust")}),
    ("outbreak", "KE", 6, {"disease": "Ebola virus", "cases": 7}),
    ("earthquake", "PE", 1, {"magnitude": 6.4, "homes_destroyed": 200}),
    ("earthquake", "CL", 2, {"magnitude": 6, "homes_destroyed": 15, "displaced": 900}),
    ("attack", "IQ", 3, {"actor1": "Zarin Brigade", "actor2": "River Guard"}),
    ("attack", "IQ", 5, {"actor1": "Zarin Brigade", "actor2": None}),
    ("attack", "PE", 7, {"actor1": "River Guard", "actor2": "Zarin Brigade"}),
]


@pytest.fixture(autouse=True)
def archive(db):
    adopt(CODEBOOK)
    actors.learn("Zarin Brigade", ["ZB"])
    for type_, country, month, fields in ROWS:
        place, stated = Place(PLACES[country], country=country, precision="town"), fields.get("cases")
        text = f"Officials told of the {type_} in {place.name}. Clinics counted {stated}."
        spans = {"cases": [Span.of(text, text.rindex(" ") + 1, len(text) - 1)]} if stated else {}
        values = {"date": days(f"2024-0{month}-04"), "place": place, "fields": fields, "field_spans": spans}
        event(type_, of=document(text), status="accepted", **values)


def said(question):
    reply = ask(question)
    is_grouped = reply.query and reply.query.is_table
    return "; ".join(f"{one.answer}={one.number}" if is_grouped else one.answer for one in reply.answers) or reply.note


ANSWERS = {
    "How many cases were there?": "157",
    "How many cases of cholera were there?": "150",
    "How many cholera cases were there in Kenya?": "30",
    "How many Ebola cases were there?": "7",
    "How many cholera outbreaks were there?": "2",
    "How many outbreaks had more than 30 cases?": "1",
    "Which disease had the most cases?": "Cholera=150",
    "Cases by country": "Iraq=120; Kenya=37",
    "How many outbreaks by disease?": "Cholera=2; Ebola virus=1; Measles=1",
    "Which diseases were reported in Iraq?": "Cholera",
    "Where was the outbreak with the most cases?": "Basra, Iraq",
    "What was the magnitude of the earthquake in Peru?": "6.4",
    "How many earthquakes had a magnitude over 6?": "1",
    "How many earthquakes had a magnitude of at least 6.4?": "1",
    "What was the average magnitude?": "6.2",
    "How many homes destroyed in Peru?": "200",
    "How many homes were destroyed?": "215",
    "How many people were displaced?": "900",
    "Which group carried out the most attacks?": "Zarin Brigade=2",
    "Who attacked the Zarin Brigade?": "River Guard",
    "Who was behind the attack in Peru?": "River Guard",
    "How many cases of measles were there?": "No report states that number.",
    "How many verified outbreaks were there?": "1",
    "How many outbreaks were not verified?": "1",
    "How many outbreaks involved Orbit Fund?": "2",
    "Which donors were there in Iraq?": "Orbit Fund",
    "How many attacks were carried out by ZB?": "2",
    "How many attacks were there against the Zarin Brigade?": "1",
    "How many attacks involved the Zarin Brigade?": "3",
    "How many attacks with actor2 River Guard?": "1",
}


def test_a_field_of_any_kind_is_filtered_summed_grouped_and_ordered():
    assert {question: said(question) for question in ANSWERS} == ANSWERS


def test_a_total_says_what_it_leaves_out_quotes_its_numbers_and_links_to_its_events():
    assert "Only 3 of 4 events state the number" in ask("How many cases were there in outbreaks?").note
    reply = ask("How many cases of cholera were there?")
    assert [one.text for one in reply.answers[0].evidence] == ["Clinics counted 120.", "Clinics counted 30."]
    assert EventFilter.from_params(reply.filter).events().count() == 2
