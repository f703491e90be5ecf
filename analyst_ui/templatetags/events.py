"""Showing the fields of an event in the same way on every page."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.text import Truncator

from chainapp.events import Codebook, DateRange, Event, Field, Place
from chainapp.events.document import publication_day
from chainapp.events.wording import PLACE_PRECISIONS, date_precision, date_words
from chainapp.models import Document, EventRecord
from chainapp.nlp.places.lookup import label

register = template.Library()

UNKNOWN = mark_safe('<span class="unknown">unknown</span>')
_LONGEST_CELL = 120
WITH_PRECISION = '<bdi>{}</bdi> <span class="precision">{}</span>'


@register.filter
def when(date: DateRange | None) -> str:
    if not date:
        return UNKNOWN
    return format_html(WITH_PRECISION, date_words(date), date_precision(date)) if date.start else date_words(date)


@register.filter
def published(document: Document) -> str:
    day = publication_day(document.published)
    return date_words(DateRange(day, day)) if day else ""


@register.filter
def where(place: Place | None) -> str:
    return format_html(WITH_PRECISION, label(place), PLACE_PRECISIONS[place.precision]) if place else UNKNOWN


@register.filter
def toll(count: int | None) -> str:
    return UNKNOWN if count is None else f"{count:,}"


@register.simple_tag
def cell(event: Event, field: Field, codebook: Codebook) -> str:
    """A value in a table. It is blank, and not unknown, if the field is not for the event's type."""
    value = field.value_in(event)
    if isinstance(value, str | tuple):
        return format_html("<bdi>{}</bdi>", Truncator(field.words(value)).chars(_LONGEST_CELL))
    return shown_as(value, field) if value is not None or field in codebook.fields_of(event.type) else ""


@register.filter
def shown_as(value: Any, field: Field) -> str:
    """The value of a field of any kind."""
    if value is None:
        return UNKNOWN
    if field.kind in ("date", "place"):
        return when(value) if field.kind == "date" else where(value)
    if field.kind == "number":
        return format_html(WITH_PRECISION, f"{value:,}", field.unit) if field.unit else f"{value:,}"
    return format_html("<bdi>{}</bdi>", field.words(value).capitalize() if field.kind == "flag" else field.words(value))


@register.filter
def toll_range(bounds: list[int] | None) -> str:
    """An incident's low and high, where they differ."""
    if not bounds or bounds[0] == bounds[1]:
        return ""
    return format_html('<div class="muted small nowrap">{}–{}</div>', *map(toll, bounds))


@register.filter
def tolls(event: Event | EventRecord) -> str:
    """The tolls that are known, as in "3 killed, 0 wounded"."""
    counts = {"killed": event.killed, "wounded": event.wounded}
    return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count is not None)


@register.filter
def particulars(event: Event, codebook: Codebook | None = None) -> str:
    """An event's date and tolls, as far as they are known. With a codebook, the desk's own fields too."""
    own = [_in_brief(field, event) for field in codebook.own_fields] if codebook else []
    return " · ".join(filter(None, [date_words(event.date) if event.date else "", *own, tolls(event)]))


def _in_brief(field: Field, event: Event) -> str:
    value = field.value_in(event)
    if value is None or value is False or field.kind == "text":
        return ""
    if field.kind == "number":
        return f"{field.title} {value:,} {field.unit}".strip()
    return field.title if field.kind == "flag" else field.words(value)


@register.filter
def summary(event: Event, codebook: Codebook | None = None) -> str:
    """An event as one line of plain text."""
    place = event.place.name if event.place else ""
    return " · ".join(filter(None, [event.type.capitalize(), place, particulars(event, codebook)]))


@register.filter
def status_badge(status: str) -> str:
    return format_html('<span class="badge {}">{}</span>', status, EventRecord.Status(status).label)
