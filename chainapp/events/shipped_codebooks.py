"""The codebooks that Chainapp ships."""

from functools import cache
from pathlib import Path

from chainapp.events.codebook import Codebook
from chainapp.events.codebook_file import from_toml

FOLDER = Path(__file__).parents[1] / "data" / "codebooks"
SHIPPED = {
    "default": "General: attacks, unrest, disasters",
    "acled": "Conflict, in ACLED's types and columns",
    "outbreaks": "Outbreaks: disease, cases and deaths",
    "disasters": "Disasters and their toll",
}


@cache
def shipped_codebook(name: str) -> Codebook:
    return from_toml((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
