"""What the pages that follow the event filter share."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analyst_ui.review.keys import slug
from chainapp.events import Codebook, Field
from chainapp.models import EventRecord, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.exports.formats import FORMATS
from chainapp.search.field_filters import KNOWN, PREFIX, UNKNOWN, filterable
from chainapp.search.filters import EVERY_STATUS, MEANINGS, EventFilter, FilterError, typed_values

TABS = {"events": "List", "map": "Map", "timeline": "Timeline", "search_documents": "Documents"}
STATUSES = {"": "All but rejected", **dict(EventRecord.Status.choices), EVERY_STATUS: "All"}
MOST_LISTED = 100  # choices in a drop-down. More are completed as they are typed
MOST_IN_VIEW = 8  # of the desk's own fields. The rest are folded away


def filtered_page(
    request: HttpRequest, user: User, template: str, results: Callable[[EventFilter], Mapping[str, Any]]
) -> HttpResponse:
    """A page with the filter's form and its `results`. A filter that cannot be read shows why beside its field."""
    codebook = current_knowledge().codebook
    typed = {name: ", ".join(typed_values(request.GET, name)) for name in MEANINGS}
    on_fields = {name: "; ".join(typed_values(request.GET, name)) for name in request.GET if name.startswith(PREFIX)}
    context: dict[str, Any] = {
        "tabs": TABS,
        "statuses": STATUSES.items(),
        "codebook": codebook,
        "formats": FORMATS,
        "saved_filters": user.saved_filters.all(),
    }
    try:
        wanted = EventFilter.from_params(request.GET)
        typed |= {"type": wanted.type, "status": wanted.status}
        on_fields = {condition.parameter: str(condition) for condition in wanted.fields}
        context |= {"wanted": wanted, "query": wanted.query_string(), **results(wanted)}
    except FilterError as error:
        template, context["errors"] = "finding/page.html", {error.field: str(error)}
    context |= {"typed": typed | on_fields, "types": _type_choices(codebook, typed["type"]).items()}
    context |= _field_inputs(codebook, on_fields, context.get("errors", {}))
    return render(request, template, context, status=422 if "errors" in context else 200)


def _field_inputs(codebook: Codebook, typed: Mapping[str, str], errors: Mapping[str, str]) -> dict[str, Any]:
    """An input for each field in use, and for any other that the filter names. Those that are set are in view."""
    fields = {PREFIX + field.name: field for field in filterable(codebook)}
    usual = [PREFIX + field.name for field in codebook.own_fields if field.kind != "text"][:MOST_IN_VIEW]
    inputs: dict[str, Any] = {"field_inputs": [], "folded_inputs": []}
    for name in dict.fromkeys([*fields, *typed]):
        field, value = fields.get(name) or Field(name.removeprefix(PREFIX), "text"), typed.get(name, "")
        if value or (name in fields and codebook.uses(field.name)):
            shown = {"name": name, "id": slug(name), "label": field.title, "value": value, "error": errors.get(name)}
            inputs["field_inputs" if value or name in usual else "folded_inputs"].append(shown | _widget(field, value))
    return inputs


def _widget(field: Field, value: str) -> dict[str, Any]:
    if field.kind == "number":
        return {"hint": "5, 5..20, >=5"}
    if field.kind == "flag" or (field.kind == "choice" and len(field.choices) <= MOST_LISTED):
        listed = {"yes": "Yes", "no": "No"} if field.kind == "flag" else {choice: choice for choice in field.choices}
        choices = {"": "Any", **listed, KNOWN: "(filled in)", UNKNOWN: "(unknown)"}
        return {"choices": (choices | {value: choices.get(value, value)}).items()}
    return {"suggests": field.kind != "text"}


def _type_choices(codebook: Codebook, chosen: str) -> dict[str, str]:
    paths = sorted(codebook.taxonomy.lineage(name)[::-1] for name in codebook.taxonomy.parents)
    choices = {"": "Any"} | {path[-1]: "\N{EM SPACE}" * (len(path) - 1) + path[-1].capitalize() for path in paths}
    return choices | {
        one.name: f"{one.name.capitalize()} (retired)" for one in codebook.retired_types if one.name == chosen
    }
