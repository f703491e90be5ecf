import json

import pytest

from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.errors import ServiceError
from chainapp.events import Submission
from chainapp.intake.programs import output_of
from chainapp.services.translate import Translate
from tests.servers import reply

TEXT = "El ejército bombardeó Tibú ayer."


def resource(language="es"):
    return Resource(Submission("a", TEXT)).annotated({"text": TEXT, "language": language}, "x", "1")


@pytest.fixture
def libre(server, monkeypatch):
    monkeypatch.setenv("CHAINAPP_TRANSLATE_URL", server.url)
    monkeypatch.setenv("CHAINAPP_TRANSLATE_KEY", "test-key")
    return Translate(Knowledge())


def test_apertium_translates_the_languages_that_it_has():
    service = Translate(Knowledge())
    if not service.suits(resource()):
        pytest.skip("apertium-eng-spa is not installed")
    assert service.run(resource()) == {"text": "The army bombed Tibú yesterday.", "language": "en"}
    assert not any(service.suits(resource(language)) for language in ("en", "zz"))


def test_without_a_translator_it_says_what_to_do(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Install Apertium" in Translate(Knowledge()).missing()


def test_a_program_that_hangs_is_stopped_with_its_children():
    with pytest.raises(ServiceError, match="took more than"):
        output_of(["sh", "-c", "sleep 60 | cat"], seconds=0.1)


def test_libretranslate(libre, server):
    server.answers = [reply(status=429, Retry_After=0), reply('{"translatedText": "Shelled."}')]
    assert libre.run(resource()) == {"text": "Shelled.", "language": "en"}
    sent = {"q": TEXT, "source": "es", "target": "en", "format": "text", "api_key": "test-key"}
    assert (server.requests[-1].path, json.loads(server.requests[-1].body)) == ("/translate", sent)


def test_a_refusal_gives_the_servers_reason_without_the_key(libre, server):
    server.answers = [reply('{"error": "es is not supported for test-key"}', 400, Content_Type="application/json")]
    with pytest.raises(ServiceError, match="es is not supported for …"):
        libre.run(resource())


@pytest.mark.parametrize(
    "bad",
    [
        reply("{}"),
        reply('{"translatedText": " "}'),
        reply(json.dumps({"translatedText": TEXT})),
        reply(b"\xff"),
        reply(status=400),
    ],
)
def test_a_bad_reply_never_replaces_the_text(libre, server, bad):
    server.answers = [bad]
    with pytest.raises(ServiceError):
        libre.run(resource())
