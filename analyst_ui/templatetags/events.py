"""Showing the fields of an event in the same way on every page."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from chainapp.events import DateRange, Event, Place
from chainapp.events.document import publication_day
from chainapp.events.wording import PLACE_PRECISIONS, date_precision, date_words
from chainapp.models import Document, EventRecord
from chainapp.nlp.places.lookup import label

register = template.Library()

UNKNOWN = mark_safe('<span class="unknown">unknown</span>')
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
def particulars(event: Event) -> str:
    """An event's date and tolls, as far as they are known."""
    return " · ".join(filter(None, [date_words(event.date) if event.date else "", tolls(event)]))


@register.filter
def summary(event: Event) -> str:
    """An event as one line of plain text."""
    place = event.place.name if event.place else ""
    return " · ".join(filter(None, [event.type.capitalize(), place, particulars(event)]))


@register.filter
def status_badge(status: str) -> str:
    return format_html('<span class="badge {}">{}</span>', status, EventRecord.Status(status).label)
