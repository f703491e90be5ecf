"""Completions for the fields of a filter."""

from collections import Counter
from collections.abc import Callable, Sequence

from chainapp.events import ROLES, Field
from chainapp.events.comparison import index_key
from chainapp.models import ActorAlias, Document, EventRecord, Mention
from chainapp.nlp.places.countries import countries, country_name
from chainapp.registry import actors
from chainapp.search.field_filters import items_in
from chainapp.search.filters import counted_events

MAX_SUGGESTIONS = 10
LATEST = 1000


def mentioned(prefix: str, roles: Sequence[str]) -> list[str]:
    """Names in events that start like this."""
    key = index_key(prefix)
    following = Mention.objects.filter(key__gte=key, role__in=roles).order_by("key").values_list("key", flat=True)
    return [name for name in following.distinct()[:MAX_SUGGESTIONS] if name.startswith(key)] if key else []


def unregistered_groups() -> list[tuple[str, int]]:
    """The groups that the latest events name most and that the register lacks, each with its number of events."""
    latest = counted_events().exclude(status=EventRecord.Status.REJECTED).order_by("-pk")[:LATEST]
    participants = latest.values_list("data__participants", flat=True)
    names = [one["name"] for some in participants for one in some or () if one["role"] == "organization"]
    wordings, counts = {index_key(name): name for name in names}, Counter(map(index_key, names))
    known = {"", *ActorAlias.objects.filter(key__in=wordings).values_list("key", flat=True)}
    return [(wordings[key], count) for key, count in counts.most_common() if key not in known][:MAX_SUGGESTIONS]


def _actors(prefix: str) -> list[str]:
    registered = actors.complete(prefix)
    known = set(map(index_key, registered))
    return [*registered, *(name for name in mentioned(prefix, ROLES) if name not in known)][:MAX_SUGGESTIONS]


def field_values(field: Field, prefix: str) -> list[str]:
    """The choices of a field, or the names in it, that start like this."""
    key = index_key(prefix)
    if field.kind == "choice":
        return [choice for choice in field.choices if f" {key}" in f" {index_key(choice)}"][:MAX_SUGGESTIONS]
    if field.is_built_in:
        return mentioned(prefix, [field.name])
    following = items_in([field]).filter(key__gte=key).order_by("key").values_list("key", "text").distinct()
    return [text for found, text in following[:MAX_SUGGESTIONS] if text and found.startswith(key)]


def _countries(prefix: str) -> list[str]:
    names = map(country_name, countries())
    return sorted(name for name in names if f" {index_key(prefix)}" in f" {index_key(name)}")[:MAX_SUGGESTIONS]


def _sources(part: str) -> list[str]:
    sources = Document.objects.filter(source__icontains=part).order_by("source").values_list("source", flat=True)
    return list(sources.distinct()[:MAX_SUGGESTIONS])


SUGGESTERS: dict[str, Callable[[str], list[str]]] = {
    "country": _countries,
    "place": lambda prefix: [name.title() for name in mentioned(prefix, [Mention.PLACE])],
    "actor": _actors,
    "source": _sources,
}
