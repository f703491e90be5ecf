"""The most that one input may hold. Each is listed in docs/limits.md."""

from chainapp.errors import UserError

MEGABYTE = 1_000_000
DOCUMENT_BYTES = 50 * MEGABYTE
COLLECTION_BYTES = 300 * MEGABYTE  # the whole Global Terrorism Database fits
MARKUP_BYTES = 10 * MEGABYTE  # parsed, a page or a feed takes many times its size
TEXT_CHARACTERS = 2_000_000


def check_size(size: int, limit: int, what: str = "It") -> None:
    if size > limit:
        raise UserError(f"{what} is larger than the limit of {limit // MEGABYTE} MB.")


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise UserError(f"It has more than the limit of {limit:,} {things}.")
