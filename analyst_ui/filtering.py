"""What the pages that follow the event filter share."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from chainapp.models import EventRecord, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.exports.formats import FORMATS
from chainapp.search.filters import EVERY_STATUS, MEANINGS, EventFilter, FilterError, typed_values

TABS = {"events": "List", "map": "Map", "timeline": "Timeline", "search_documents": "Documents"}
STATUSES = {"": "All but rejected", **dict(EventRecord.Status.choices), EVERY_STATUS: "All"}


def filtered_page(
    request: HttpRequest, user: User, template: str, results: Callable[[EventFilter], Mapping[str, Any]]
) -> HttpResponse:
    """A page with the filter's form and its `results`. A filter that cannot be read shows why beside its field."""
    context: dict[str, Any] = {
        "tabs": TABS,
        "statuses": STATUSES,
        "types": _type_choices(),
        "formats": FORMATS,
        "saved_filters": user.saved_filters.all(),
        "typed": {name: ", ".join(typed_values(request.GET, name)) for name in MEANINGS},
    }
    try:
        wanted = EventFilter.from_params(request.GET)
        context["typed"] |= {"type": wanted.type, "status": wanted.status}
        context |= {"wanted": wanted, "query": wanted.query_string(), **results(wanted)}
    except FilterError as error:
        return render(request, "finding/page.html", context | {"errors": {error.field: str(error)}}, status=422)
    return render(request, template, context)


def _type_choices() -> dict[str, str]:
    types = current_knowledge().types
    paths = sorted(types.lineage(name)[::-1] for name in types.parents)
    return {"": "Any"} | {path[-1]: "\N{EM SPACE}" * (len(path) - 1) + path[-1].capitalize() for path in paths}
