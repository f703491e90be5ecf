"""Fictional documents for trying the product out."""

from importlib.resources import files

import msgspec

from chainapp.desk.storing import store
from chainapp.events import Submission


def load_demo() -> None:
    rows = [msgspec.json.decode(line) for line in (files("chainapp") / "data/demo.jsonl").read_bytes().splitlines()]
    store(
        [Submission(r["id"], r["text"], title=r["title"], url=r["url"], published=r["published"]) for r in rows], "demo"
    )
