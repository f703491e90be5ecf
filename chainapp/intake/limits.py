"""The most that one input may hold. Each is listed in docs/limits.md."""

from chainapp.errors import UserError

MEGABYTE = 1_000_000
DOCUMENT_BYTES = 50 * MEGABYTE
COLLECTION_BYTES = 300 * MEGABYTE  # a mailbox or a file of rows: the whole Global Terrorism Database has to fit
MARKUP_BYTES = 10 * MEGABYTE  # once parsed, a page or a feed takes many times its size
UNPACKED_BYTES = 50 * MEGABYTE
UNPACKED_RATIO = 20  # a workbook may pass UNPACKED_BYTES if it is packed no tighter than this
TAGS_A_PACKED_BYTE = 4  # in a DOCX or XLSX file, whose cost is in its tags. Real ones stay below 2
SPARE_TAGS = 500_000  # beyond that
TEXT_CHARACTERS = 2_000_000
LINE_CHARACTERS = 10_000_000  # of a table: each comma in it becomes a cell
LINES = 5_000_000  # of a CSV or JSON Lines file
FEED_TAGS = 200_000
LISTED_FEEDS = 1_000
ROBOTS_BYTES = 512_000  # the rest is ignored, as RFC 9309 allows
HTML_TAGS = 100_000
HTML_ATTRIBUTES = 1_000  # of one tag
PDF_PAGES = 1_000
SCANNED_PAGES = 100
MAIL_LINES = 1_000_000
MAIL_PARTS = 200
MAIL_HEADER = 10_000
MAIL_DEPTH = 5
ROWS = 1_048_576  # of a sheet or a JSON list
COLUMNS = 1_000
FETCH_SECONDS = 30
REDIRECTS = 5


def reading_memory(size: int) -> int:
    return (800 + 8 * (size // MEGABYTE)) * MEGABYTE


def reading_seconds(size: int) -> int:
    """The CPU time allowed for reading a file of this size, apart from what Tesseract takes."""
    return 60 + 10 * (size // MEGABYTE)


def check_size(size: int, limit: int, what: str = "It") -> None:
    if size > limit:
        raise UserError(f"{what} is larger than the limit of {limit // MEGABYTE:,} MB.")


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise UserError(f"It has more than the limit of {limit:,} {things}.")


def check_lines(data: bytes, limit: int) -> None:
    check_count(max(data.count(b"\n"), data.count(b"\r")), limit, "lines")


def check_tags(markup: str, limit: int) -> None:
    check_count(markup.count("<") - markup.count("</"), limit, "tags")
