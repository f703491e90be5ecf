"""Those who use the desk. They keep a record of what it acknowledged, and send again what it did not."""

import json
import random
import threading
from dataclasses import dataclass, field
from datetime import date, timedelta
from importlib.resources import files
from typing import Any, NamedTuple
from uuid import uuid4

import httpx

from benchmarks.desks.desk import Desk

PASSWORD = "only for this benchmark"
SENT_TWICE = 0.2  # the share of acknowledged actions that are sent again, as after a double click
BY_API = 10  # one document in so many. The rest go through `chainapp ingest`


class Action(NamedTuple):
    document: int
    event: int
    name: str
    killed: int


@dataclass
class Ledger:
    documents: list[str] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    resent: list[str] = field(default_factory=list)  # what went unanswered
    refused: list[str] = field(default_factory=list)
    closing: threading.Event = field(default_factory=threading.Event)


class ClosingError(Exception):
    """The trial ended while a request was unanswered."""


def documents(count: int) -> list[dict[str, str]]:
    """The demo's documents, over and over. The same words on another day are another document."""
    demo = [json.loads(line) for line in files("chainapp").joinpath("data/demo.jsonl").read_text("utf-8").splitlines()]
    return [
        {"id": f"fault-{n}", "text": demo[n % len(demo)]["text"], "published": str(date(2026, 1, 1) - timedelta(n))}
        for n in range(count)
    ]


class Person:
    def __init__(self, url: str, name: str, token: str, ledger: Ledger) -> None:
        self.name, self.ledger = name, ledger
        headers = {"Authorization": f"Bearer {token}"}
        self.client = httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False)

    def submit(self, desk: Desk, batch: list[dict[str, str]]) -> None:
        path = desk.home / f"{batch[0]['id']}.jsonl"
        in_file = [row for index, row in enumerate(batch, 1) if index % BY_API]
        path.write_text("".join(json.dumps(row) + "\n" for row in in_file))
        while desk.run("ingest", path).returncode:
            self._unanswered("ingest")
        self.ledger.documents += [row["id"] for row in in_file]
        for row in batch[BY_API - 1 :: BY_API]:
            if self._request("POST", "/api/documents", json=row):
                self.ledger.documents.append(row["id"])

    def review(self, seat: int, seats: int, enough: threading.Event) -> None:
        """Correct a toll on the review page and accept the event through the API, until there has been enough."""
        self._request("GET", "/login")
        self._post_form("/login", username=self.name, password=PASSWORD)
        while not enough.wait(random.uniform(1, 3)):
            listed = self._request("GET", "/api/events", params={"status": "unreviewed"})
            mine = [one for one in listed.json()["items"] if one["document"] % seats == seat] if listed else []
            if mine:
                self._correct(random.choice(mine))

    def _correct(self, event: dict[str, Any]) -> None:
        pk, revision, killed = event["id"], event["revision"], (event["value"].get("killed") or 0) + 1
        edit = {"event": f"{pk}:{revision}", "field": "killed", "value": str(killed), "nonce": str(uuid4())}
        accept = {"action": "accept", "event": pk, "revision": revision + 1, "key": str(uuid4())}
        steps = {
            "edit": lambda: self._post_form(f"/documents/{event['document']}/do/edit", **edit),
            "accept": lambda: self._request("POST", "/api/feedback", json=accept),
        }
        for name, send in steps.items():
            if not send():
                return
            self.ledger.actions.append(Action(event["document"], pk, name, killed))
            if random.random() < SENT_TWICE:
                send()

    def _post_form(self, path: str, **fields: str) -> httpx.Response | None:
        return self._request("POST", path, data=fields, headers={"X-CSRFToken": self.client.cookies["csrftoken"]})

    def _request(self, method: str, path: str, **options: Any) -> httpx.Response | None:
        """Send a request. None if the desk refused it, which nothing here deserves."""
        while True:
            try:
                response = self.client.request(method, path, **options)
            except httpx.TransportError:
                response = None
            if response is None or response.status_code == 503:
                self._unanswered(path)
            elif response.is_success or (response.is_redirect and path == "/login"):
                return response
            else:
                self.ledger.refused.append(f"{response.status_code} {method} {path}")
                return None

    def _unanswered(self, what: str) -> None:
        self.ledger.resent.append(what)
        if self.ledger.closing.wait(1):
            raise ClosingError(what)
