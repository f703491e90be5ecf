import pytest

from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.xml import from_xml, to_xml
from chainapp.errors import ServiceError
from chainapp.events import Event, Participant, Place, Span, Submission
from chainapp.services.remote import Remote
from tests.servers import dripping, reply

TEXT = "A bomb killed 3 people in Kuwatah."
RESOURCE = Resource(Submission("a", b"%PDF", "application/pdf")).annotated({"text": TEXT, "events": ()}, "earlier", "1")
QUETTA = Place("Quetta", country="PK", lat=30.18, lon=67.0, span=Span.of(TEXT, 26, 33))


def adding(*events):
    return lambda handler: reply(to_xml(from_xml(handler.body).annotated({"events": events}, "mine", "1")))(handler)


@pytest.fixture
def ask(server, monkeypatch):
    monkeypatch.setenv("CHAINAPP_REMOTE_URL", server.url)

    def ask(*answers):
        server.answers = list(answers)
        return Remote(Knowledge()).run(RESOURCE)["events"]

    return ask


def test_it_is_off_until_configured():
    assert "CHAINAPP_REMOTE_URL" in Remote(Knowledge()).missing()


def test_it_sends_the_text_and_takes_the_added_events(ask, server):
    [event] = ask(reply(status=429, Retry_After=0), adding(Event("bombing", place=QUETTA, killed=3, confidence=0.8)))
    assert (event.place, event.killed, event.confidence) == (QUETTA, 3, 0.8)
    assert from_xml(server.requests[0].body).document.content == TEXT


def test_what_comes_back_is_checked(ask):
    weapons = (Participant("weapon", "bomb", Span(90, 94, "bomb")), Participant("weapon", "gun", Span(2, 5, "gun")))
    wrong = Event("bombing", place=QUETTA.but(country="Pakistan"), participants=weapons, confidence=7)
    [event] = ask(adding(wrong, Event("invasion", place=QUETTA)))
    assert event.participants == (Participant("weapon", "bomb", Span(2, 6, "bomb")),)
    assert (event.place.country, event.confidence) == (None, None)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (reply("<resource>"), "malformed"),
        (reply('<!DOCTYPE r [<!ENTITY e "x">]><resource>&e;</resource>'), "malformed"),
        (reply('<resource><annotation key="events">many</annotation></resource>'), "malformed"),
        (lambda handler: reply(handler.body)(handler), "adds no"),
        (reply(status=500), "500"),
    ],
)
def test_a_bad_reply_is_a_failure(ask, bad, cause):
    with pytest.raises(ServiceError, match=cause):
        ask(bad)


def test_it_times_out(ask, monkeypatch):
    monkeypatch.setenv("CHAINAPP_REMOTE_SECONDS", "0.2")
    with pytest.raises(ServiceError, match="time limit"):
        ask(dripping(b"HTTP/1.0 200 OK\r\nSlow: "))


def test_a_type_that_the_desk_has_renamed_comes_back_under_its_new_name(ask, server):
    server.answers = [adding(Event("Blast", place=QUETTA))]
    [event] = Remote(Knowledge(former_types={"blast": "bombing"})).run(RESOURCE)["events"]
    assert event.type == "bombing"
