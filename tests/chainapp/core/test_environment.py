import pytest

from chainapp.core import environment
from chainapp.errors import UserError


def read(monkeypatch, name, value):
    monkeypatch.setenv(f"CHAINAPP_{name}", value)
    return getattr(environment, name.lower())()


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("TIME_ZONE", "Paris", "such as Europe/Paris"),
        ("TIME_ZONE", "Europe", "such as Europe/Paris"),
        ("LOG_LEVEL", "verbose", "DEBUG, INFO"),
        ("PUBLIC_URL", "events.example.org", "https://events.example.org"),
        ("PUBLIC_URL", "https://example.org/events", "root of its host name"),
        ("BROKER_URL", "localhost", "redis://"),
        ("BROKER_URL", "redis:6379", "redis://"),
        ("BROKER_URL", "redis://:hunter#2@localhost/0", "percent-encoded"),
        ("DATABASE_URL", "postgresql://desk:hunter/2@localhost/desk", "percent-encoded"),
    ],
)
def test_a_wrong_value_is_named_without_its_password(monkeypatch, name, value, words):
    with pytest.raises(UserError, match=f"CHAINAPP_{name} .*{words}") as refusal:
        read(monkeypatch, name, value)
    assert "hunter" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "value", "meant"),
    [
        ("TIME_ZONE", "Africa/Bamako", "Africa/Bamako"),
        ("LOG_LEVEL", "info", "INFO"),
        ("PUBLIC_URL", "https://Events.example.org:8443/", "https://events.example.org:8443"),
        ("BROKER_URL", "", ""),
        ("DATABASE_URL", "postgresql:///desk", "postgresql:///desk"),
    ],
)
def test_a_value_is_read_as_it_is_meant(monkeypatch, name, value, meant):
    assert read(monkeypatch, name, value) == meant


def test_a_server_needs_a_process(monkeypatch):
    monkeypatch.setenv("CHAINAPP_WEB_PROCESSES", "0")
    with pytest.raises(UserError, match="at least 1"):
        environment.positive("WEB_PROCESSES", 2)
