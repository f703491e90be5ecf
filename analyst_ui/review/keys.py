"""How the review page refers to a field: by a key for the analyst, and by a slug in its markup."""

import re
from collections.abc import Iterable

from chainapp.events import Field

# Every other letter is an action's.
_FREE = "1234567890wbdfglqtuyBCDEFGHIJKLMOPQSTUWXYZ"


def keys_of(fields: Iterable[Field]) -> dict[str, str]:
    """The keys of the type and the fields, in the codebook's order. Notes come last, in case the keys run out."""
    names = [field.name for field in sorted(fields, key=lambda field: field.kind == "text")]
    return dict(zip(["type", *names], _FREE, strict=False))


def slug(name: str) -> str:
    """A field's name in a form that ids, selectors and paths can hold. No two names have the same."""
    return re.sub("[^A-Za-z0-9_]", lambda match: f"-{ord(match[0]):x}-", name)
