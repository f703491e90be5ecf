"""HTTP within limits of size and time, to an address that has been checked."""

import ipaddress
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import urljoin

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry, Url, parse_url

from chainapp.core.environment import option
from chainapp.errors import UserError
from chainapp.intake import limits

USER_AGENT = "Chainapp"
_PERMANENT_REDIRECTS = {301, 308}
_REDIRECTS = {302, 303, 307, *_PERMANENT_REDIRECTS}
_LONGEST_RETRY_AFTER = 7 * 86_400  # seconds
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class HttpResponse(NamedTuple):
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    has_moved: bool = False  # whether only permanent redirects led to `url`

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")


class HttpStatusError(UserError):
    """A server answered, but not with what was asked for."""

    def __init__(self, host: str, reply: HttpResponse) -> None:
        super().__init__(f"{host} answered with HTTP status {reply.status}.")
        self.status, self.retry_after = reply.status, timedelta()
        with suppress(InvalidHeader, ValueError, OverflowError):
            retry = Retry(retry_after_max=_LONGEST_RETRY_AFTER)
            self.retry_after = timedelta(seconds=retry.parse_retry_after(reply.headers.get("Retry-After", "0")))


def fetch(
    url: str,
    headers: Mapping[str, str] | None = None,
    most_bytes: int = limits.DOCUMENT_BYTES,
    check: Callable[[str], None] = lambda url: None,
) -> HttpResponse:
    """Get an address that a user gave, following redirects. None of them may lead into a private network.

    `check` is given each address first, and may refuse it by raising UserError.
    """
    deadline, redirects = time.monotonic() + limits.FETCH_SECONDS, set()
    for _ in range(limits.REDIRECTS + 1):
        target = web_address(url)
        addresses = _public_addresses(target)
        check(url)
        reply = _exchange(target, addresses, None, headers or {}, deadline, most_bytes)
        if reply.status not in _REDIRECTS or "Location" not in reply.headers:
            break
        redirects.add(reply.status)
        with suppress(ValueError):
            url = urljoin(url, reply.headers["Location"])
    else:
        raise UserError(f"It redirects more than the limit of {limits.REDIRECTS} times.")
    if reply.status not in (200, 203, 304):
        raise HttpStatusError(str(target.host), reply)
    return reply._replace(has_moved=bool(redirects) and redirects <= _PERMANENT_REDIRECTS)


def post(url: str, body: bytes, headers: Mapping[str, str], deadline: float, most_bytes: int) -> HttpResponse:
    """Post to an address from the desk's own configuration, which may well be private."""
    target = web_address(url)
    return _exchange(target, _addresses(target), body, headers, deadline, most_bytes)


def web_address(url: str) -> Url:
    try:
        target = parse_url(url.strip())
    except ValueError:
        target = Url()
    if target.scheme not in ("http", "https") or not target.host:
        raise UserError("It is not a web address that begins with http:// or https://.")
    if target.auth:
        raise UserError("An address may not hold a user name or a password.")
    return target


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # Some IPv6 addresses are only a way of writing an IPv4 one.
        inner = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner or ip.is_site_local:
            return bool(inner) and is_public(str(inner))
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def _host(target: Url) -> str:
    return (target.host or "").strip("[]")


def _addresses(target: Url) -> list[str]:
    try:
        found = socket.getaddrinfo(_host(target), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UserError(f"There is no host called {target.host}.") from None
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def _public_addresses(target: Url) -> list[str]:
    addresses = _addresses(target)
    allowed = option("PRIVATE_HOSTS", "").lower().replace(",", " ").split()
    if _host(target) not in allowed and not all(map(is_public, addresses)):
        raise UserError(
            f"{target.host} is a private, loopback or link-local address. "
            "An admin can allow it in CHAINAPP_PRIVATE_HOSTS."
        )
    return addresses


def _exchange(
    target: Url, addresses: list[str], body: bytes | None, headers: Mapping[str, str], deadline: float, most_bytes: int
) -> HttpResponse:
    sent = {"Host": target.netloc or "", "User-Agent": USER_AGENT, "Accept-Encoding": "gzip", **headers}
    try:
        with closing(_connect(target, addresses, deadline)) as connection, _cut_off(connection, deadline):
            connection.request("GET" if body is None else "POST", target.request_uri, body, sent, preload_content=False)
            with connection.getresponse() as response:
                limits.check_size(response.length_remaining or 0, most_bytes, "The reply")
                content = bytearray()
                for chunk in response.stream(65536):
                    content += chunk
                    limits.check_size(len(content), most_bytes, "The reply")
    except (OSError, HTTPError, HTTPException, ValueError) as error:
        if time.monotonic() < deadline:
            # A ValueError is about a header, and would quote the key in it.
            cause = getattr(error.__cause__ or error, "strerror", None) or type(error).__name__
            raise UserError(f"The connection to {target.host} failed: {cause}.") from None
    if time.monotonic() >= deadline:  # a reply that was cut off can look whole
        raise UserError(f"{target.host} did not answer within the time limit.")
    return HttpResponse(target.url, response.status, response.headers, bytes(content))


def _connect(target: Url, addresses: list[str], deadline: float) -> HTTPConnection:
    """Connect by the checked address, because the name could point elsewhere if it were looked up again."""
    *first, last = addresses
    for address in first:
        with suppress(OSError, HTTPError):
            return _open(target, address, _seconds_left(deadline) / len(addresses))
    return _open(target, last, _seconds_left(deadline))


def _open(target: Url, address: str, seconds: float) -> HTTPConnection:
    if target.scheme == "https":
        connection: HTTPConnection = HTTPSConnection(address, target.port or 443, server_hostname=_host(target))
    else:
        connection = HTTPConnection(address, target.port or 80)
    connection.timeout = seconds
    connection.connect()
    return connection


def _seconds_left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.001)


@contextmanager
def _cut_off(connection: HTTPConnection, deadline: float) -> Iterator[None]:
    """Cut the connection at the deadline. A socket's own time-out starts again at each byte that a server drips."""
    connection.timeout = _seconds_left(deadline)
    sock = connection.sock

    def cut() -> None:
        with suppress(OSError):
            sock.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(connection.timeout, cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
