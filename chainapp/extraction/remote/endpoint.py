"""Another program that a service calls over HTTP."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self, TypeVar

import msgspec

from chainapp.core.environment import option
from chainapp.errors import ServiceError, UserError
from chainapp.intake.limits import MARKUP_BYTES
from chainapp.intake.text import one_line, storable

if TYPE_CHECKING:
    from chainapp.intake.web import HttpResponse

T = TypeVar("T")
_TRIES = 3
_BUSY = (429, 503)
_HINTS = {401: "Check its key.", 403: "Check its key.", 404: "Check its address.", 429: "It is too busy."}


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    seconds: float  # for one call, its retries included

    @classmethod
    def configured(cls, prefix: str) -> Self:
        return cls(option(f"{prefix}_URL", ""), option(f"{prefix}_KEY", ""), option(f"{prefix}_SECONDS", 60.0))

    def post(self, body: bytes, content_type: str, path: str = "") -> bytes:
        """Post and return the reply. Only a busy server is retried: after other failures the work may be paid for."""
        from chainapp.intake.web import post

        base, mark, query = self.url.partition("?")
        url = base.rstrip("/").removesuffix(path) + path + mark + query if path else self.url
        headers = {"Content-Type": content_type} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        deadline = time.monotonic() + self.seconds
        for attempt in range(1, _TRIES + 1):
            try:
                reply = post(url, body, headers, deadline, MARKUP_BYTES)
            except UserError as error:  # the fault is the service's, and not the document's
                raise ServiceError(str(error)) from None
            if reply.status == 200:
                return reply.body
            asked = reply.headers.get("Retry-After", "")
            pause = float(asked) if asked.isdecimal() else attempt
            if reply.status not in _BUSY or attempt == _TRIES or time.monotonic() + pause >= deadline:
                break
            time.sleep(pause)
        raise ServiceError(f"The service answered with HTTP status {reply.status}. {self._hint(reply)}".strip())

    def _hint(self, reply: "HttpResponse") -> str:
        """What to quote of an error reply. A refusal of the key is not quoted, since it may repeat part of the key."""
        if reply.status in _HINTS or "json" not in reply.content_type:
            return _HINTS.get(reply.status, "")
        said = one_line(storable(reply.body[:2000].decode(errors="replace")))
        return f"It said: {(said.replace(self.key, '…') if self.key else said)[:200]}"

    def post_json(self, path: str, request: object, reply_type: type[T]) -> T:
        return parsed(self.post(msgspec.json.encode(request), "application/json", path), reply_type)


def parsed(reply: bytes | str, reply_type: type[T]) -> T:
    try:
        return msgspec.json.decode(reply, type=reply_type, strict=False)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise ServiceError(f"The service's reply is malformed: {error}.") from None
