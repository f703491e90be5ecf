"""The body of an e-mail, which may quote or forward messages of other days."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from chainapp.intake.published import first_readable
from chainapp.nlp.sections import DatedPart

_PREFIXES = re.compile(r"^(?:\s*(?:(?:re|aw|sv|fwd?|tr|rv|wg|enc)(?:\[\d+\])? ?:|\[ext(?:ernal)?\]:?))+\s*", re.I)
_FORWARD = re.compile(r"\b(?:fwd?|tr|rv|wg|enc) ?:", re.I)
_QUOTE_MARKS = re.compile(r"(?:>(?!\d) ?)*")  # ">20 killed" is no quotation
_FIELD_NAMES = {
    "from": "from|de|von",
    "date": "sent|date|envoyé|envoyé le|enviado|enviado el|enviada em|fecha|gesendet|datum",
    "subject": "subject|objet|sujet|asunto|assunto|betreff",
    "other": "to|cc|bcc|reply-to|importance|attachments|à|a|pour|répondre à|para|responder a|an",
}
_FIELD = re.compile(rf"\*?(?:{'|'.join(f'(?P<{key}>{names})' for key, names in _FIELD_NAMES.items())})\s?:\*?\s*", re.I)
_RULE = re.compile(r"[-_=]{3,}(?:[^-]{0,20}(?:messag|mensa|nachricht)[^-]{0,20}-{3,})?|begin forwarded message:", re.I)
_ATTRIBUTION = re.compile(r"(?:On|Le|El|Am) (?P<when>.{6,160}?)(?:wrote|a écrit|escribió|schrieb .{1,80})\s?:")
_DAY_AND_TIME = re.compile(r".*?\d{4}(?:-\d\d-\d\d)?|.*?\d/\d\d?/\d\d")
_TIME = re.compile(r"\d[:h]\d\d")
_MOST_HEADER_LINES = 24

Line = tuple[int, str]  # how deeply it is quoted, and its words


def plain_subject(subject: str) -> str:
    return _PREFIXES.sub("", subject)


def is_forward(subject: str) -> bool:
    return bool((prefixes := _PREFIXES.match(subject)) and _FORWARD.search(prefixes[0]))


def unflowed(text: str, delete_space: bool) -> str:
    """Undo `format=flowed` (RFC 3676), where a line that ends in a space goes on in the next."""
    pieces, open_depth = [], None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_depth:
            pieces.append("\n" + "> " * depth)
        open_depth = depth if words.endswith(" ") and words != "-- " else None
        pieces.append(words[:-1] if delete_space and open_depth is not None else words)
    return "".join(pieces)[1:]


def dated_parts(body: str, sent: str) -> list[DatedPart]:
    """The body without quotation marks and quoted headers, cut wherever the day of writing may change."""
    parts = []
    for (written, depth), run in groupby(_dated_lines(body, sent), key=lambda line: line[:2]):
        text = "\n".join(words for *_, words in run)
        paragraphs = re.split(r"\n\s*\n", text)
        parts.append(DatedPart(written, "\n\n".join(map(_unwrapped, paragraphs)) if depth else text))
    return parts


def _dated_lines(body: str, sent: str) -> Iterator[tuple[str, int, str]]:
    lines = [_line(line) for line in body.split("\n")]
    days, index = {0: sent}, 0  # by depth
    while index < len(lines):
        depth, words = lines[index]
        ahead = lines[index : index + _MOST_HEADER_LINES]
        if opening := _header_block(ahead) or _attribution(ahead):
            length, written, words = opening
            depth = next((deeper for deeper, text in ahead[length:] if text.strip()), depth)
            days = {level: day for level, day in days.items() if level < depth} | {depth: written}
            index, words = index + length - 1, f"\n{words}\n"
        if not _RULE.fullmatch(words.strip()):
            yield days[max(level for level in days if level <= depth)], depth, words
        index += 1


def _line(line: str) -> Line:
    marks = _QUOTE_MARKS.match(line)
    assert marks
    return marks[0].count(">"), line[marks.end() :]


def _header_block(lines: list[Line]) -> tuple[int, str, str] | None:
    """The length, date and subject of the "From: … Sent: …" lines that open a forwarded message."""
    if not _FIELD.match(lines[0][1].strip()):
        return None
    fields: dict[str, str] = {}
    length = 0
    for number, (_, words) in enumerate(lines):
        if (field := _FIELD.match(words.strip())) and (field.lastgroup == "other" or field.lastgroup not in fields):
            fields[str(field.lastgroup)], length = words.strip()[field.end() :], number + 1
        elif words.strip() and not (number == length and re.search(r"@\S+[>;,]", words)):  # a long list of recipients
            break
        elif words.strip():
            length += 1
    # Without an address or a time, it may be a form's "From: Gao", "To: Mopti" and "Date: 4 March".
    if not {"from", "date"} <= fields.keys() or not ("@" in fields["from"] or _TIME.search(fields["date"])):
        return None
    return length, _date_in(fields["date"]), plain_subject(fields.get("subject", ""))


def _attribution(lines: list[Line]) -> tuple[int, str, str] | None:
    """The length and date of "On 5 March 2024, Ana wrote:", which may be wrapped."""
    for length in (1, 2):
        line = " ".join(words.strip() for _, words in lines[:length])
        opens_quotation = any(depth > lines[0][0] for depth, _ in lines[length : length + 2])
        # Otherwise it is a sentence of the report.
        if (match := _ATTRIBUTION.fullmatch(line)) and ("@" in line or (opens_quotation and _TIME.search(line))):
            return length, _date_in(match["when"]), ""
    return None


def _date_in(written: str) -> str:
    day = _DAY_AND_TIME.match(written[:100])
    return first_readable([written, day and day[0]])


def _unwrapped(paragraph: str) -> str:
    """Join the lines that were only wrapped. Quoting wraps them ever narrower, so each paragraph has its own width."""
    lines = paragraph.strip().split("\n")
    width, pieces = max(map(len, lines)), [lines[0]]
    for line, following in pairwise(lines):
        first_word = following.strip().partition(" ")[0]
        is_full = len(line) + 1 + len(first_word) > 0.75 * width
        is_item = re.match(r"\s*(?:[-*•]|\d\d?[.)]) ", following)
        runs_on = not is_item and not line.endswith("-") and (is_full or first_word.islower())
        pieces += [" " if runs_on else "\n", following.strip()]
    return "".join(pieces)
