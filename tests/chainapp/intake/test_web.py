"""Every connection here goes to the test's own server."""

import gzip
import socket

import pytest

from chainapp.errors import UserError
from chainapp.intake import limits
from chainapp.intake.articles import article_of
from chainapp.intake.reading import read_url
from chainapp.intake.web import fetch, is_public
from tests.servers import dripping, reply


@pytest.fixture
def lookups(monkeypatch):
    """The names that were looked up. All of them lead to loopback."""
    names, real = [], socket.getaddrinfo

    def resolve(host, *arguments, **options):
        names.extend({host} - {"127.0.0.1"})
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return names


@pytest.fixture
def url(server, lookups, monkeypatch):
    monkeypatch.setenv("CHAINAPP_PRIVATE_HOSTS", "other.example, news.example")
    return f"http://news.example:{server.server_port}/report"


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fe80::1", "fd00::1"],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("form", ["{}", "::ffff:{}", "64:ff9b::{}"])
def test_an_address_is_judged_the_same_in_each_spelling(form):
    assert is_public(form.format("11.22.33.44"))
    assert not is_public(form.format("10.1.2.3"))


@pytest.mark.parametrize("host", ["127.0.0.1", "news.example"])
def test_loopback_is_refused_by_default(server, lookups, host):
    with pytest.raises(UserError, match="private"):
        fetch(f"http://{host}:{server.server_port}/")
    assert not server.requests


def test_a_redirect_is_checked_too(server, url):
    server.answers = [reply(status=302, Location=server.url), reply("secret")]
    with pytest.raises(UserError, match="private"):
        fetch(url)
    assert len(server.requests) == 1


def test_the_address_that_was_checked_is_the_one_used(server, url, lookups):
    server.answers = [reply("Riot")]
    assert fetch(url).body == b"Riot"
    assert lookups == ["news.example"]
    assert server.requests[0].headers["Host"] == f"news.example:{server.server_port}"


def test_a_page_is_read_in_the_charset_that_its_server_names(server, url):
    page = reply(
        gzip.compress("<p>Взрыв".encode("koi8-r")), Content_Type="text/html;charset=KOI8-R", Content_Encoding="gzip"
    )
    server.answers = [reply(status=301, Location="/moved.php"), page]
    [submission] = read_url(url)
    assert (article_of(submission).text, submission.url) == ("Взрыв", url.replace("report", "moved.php"))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(status=302, Location="/again"), "limit of 5 times"),
        (reply(status=302, Location="file:///report.txt"), "not a web address"),
        (reply(status=404), "status 404"),
        (reply(Content_Length=2_000_000), "limit of 1 MB"),
        (reply(gzip.compress(bytes(2_000_000)), Content_Encoding="gzip"), "limit of 1 MB"),
        (reply("cut", Content_Length=100), "failed"),
    ],
)
def test_a_bad_reply_names_its_cause(server, url, answer, cause):
    server.answers = [answer]
    with pytest.raises(UserError, match=cause):
        fetch(url, most_bytes=1_000_000)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nSlow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_cut_off(server, url, monkeypatch, start):
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.2)
    server.answers = [dripping(start)]
    with pytest.raises(UserError, match="time limit"):
        fetch(url)
