"""A query in words, so that whoever asked can see which question was answered."""

import datetime
from collections.abc import Sequence

from chainapp.ask.fields import DESCRIPTION, FIELDS
from chainapp.ask.query import BY_MEASURE, Condition, TableQuery, ends_of
from chainapp.ask.question import parse
from chainapp.nlp.periods import whole_month, whole_year
from chainapp.nlp.tokens import word_set

_LINKS = word_set("the a of on at by and - ' . s")


def paraphrase(query: TableQuery) -> str:
    """For example, "The number killed in events of type bombing, not in Mali, by month"."""
    label = FIELDS[query.field].label if query.field else ""
    is_number = bool(query.field) and FIELDS[query.field].kind == "number" and not FIELDS[query.field].own
    fate = FIELDS[query.fate].label if query.fate in FIELDS else query.fate
    measure = {
        "events": "The",
        "values": f"The number {label} in" if is_number else f"The {label} of",
        "exists": "Whether there are",
        "count": "The number of",
        "share": "The share of",
        "distinct": f"The number of different values of {label} among",
        "sum": f"The total {label} in",
        "average": f"The average {'number ' * is_number}{label} in",
        "people": f"The number of {' '.join(filter(None, [query.who or 'people', fate]))}, as reports state it, in",
    }[query.measure]
    parts = [f"{measure} {_events(query)} {_all_of(query.filters)}".strip()]
    if query.part:
        parts.append(f"counting those {_all_of(query.part)}")
    if query.group_by:
        parts.append(f"{'by' if query.is_table else 'for each'} {FIELDS[query.group_by].label}")
    if query.having:
        parts.append(f"where that is {_number_words(query.having)}")
    if query.order_by == BY_MEASURE:
        end = "lowest" if query.ascending else "highest"
        parts.append(f"{end} first" if not query.limit else f"the {end}" + f" {query.limit}" * (query.limit > 1))
    return ", ".join(parts).replace("The the ", "The ").replace("of the the ", "of the ")


def _events(query: TableQuery) -> str:
    if query.order_by in ("", BY_MEASURE):
        return "events" if query.filters or query.measure in ("events", "exists", "count") else "all events"
    field = FIELDS[query.order_by]
    some = "event" if query.limit == 1 else "events"
    count = f"{query.limit} " if query.limit and query.limit > 1 else ""
    if field.kind == "date":
        end = "earliest" if query.ascending else "latest"
        return f"the {count}{end} {some}" if query.limit else f"events, {end} first,"
    end = "fewest" if query.ascending else "most"
    return f"the {count}{some} with the {end} {field.label}" + (" among those" if query.filters else "")


def _all_of(conditions: Sequence[Condition]) -> str:
    return ", ".join(map(condition_words, conditions))


def condition_words(condition: Condition) -> str:
    field = FIELDS[condition.field]
    if not condition.values:
        return f"with {'no' if condition.negated else 'a'} {field.label}"
    values = " or ".join(value_words(condition.field, value) for value in condition.values)
    if field.kind in ("names", "text"):
        values = " or ".join(f"“{value_words(condition.field, value)}”" for value in condition.values)
    words = (field.wording or f"whose {field.label} is {{}}").replace("{}", values)
    if not condition.negated:
        return words
    return f"except those {words}" if words.startswith(("that", "whose", "with", "in which")) else f"not {words}"


def value_words(name: str, value: str) -> str:
    if name == DESCRIPTION:
        return _telling_words(value)
    kind = FIELDS[name].kind
    return _number_words(value) if kind == "number" else _date_words(value) if kind == "date" else value


def _telling_words(description: str) -> str:
    """A description without the words that only made it part of a question."""
    question = parse(description)
    text = question.text
    kept = {*(term.index for term in question.telling), *(at for tokens, _ in question.cues for at in tokens)}
    pieces, last = [], None
    for at in sorted(kept):
        if last is not None and _LINKS.issuperset(text.words[last + 1 : at]):
            pieces.append(text.raw[text.ends[last] : text.ends[at]])
        else:
            pieces.append(f" {text.span(at, at + 1).text}")
        last = at
    return "".join(pieces).strip() or description


def _number_words(value: str) -> str:
    low, high = ends_of(value)
    if low and high:
        return low if low == high else f"{low} to {high}"
    if value.startswith(("<", ">")):
        return f"more than {low}" if low else f"less than {high}"
    return f"at least {low}" if low else f"at most {high}"


def _date_words(value: str) -> str:
    since, until = (datetime.date.fromisoformat(end) if end else None for end in ends_of(value))
    if not (since and until):
        return f"on or after {_day(since)}" if since else f"on or before {_day(until)}"
    if since == until:
        return f"on {_day(since)}"
    if (since, until) == whole_year(since.year):
        return f"in {since.year}"
    is_month = (since, until) == whole_month(since.year, since.month)
    return f"in {since:%B} {since.year}" if is_month else f"from {_day(since)} to {_day(until)}"


def _day(day: datetime.date | None) -> str:
    return f"{day.day} {day:%B} {day.year}" if day else ""
