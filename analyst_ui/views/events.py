"""Lists of the events and documents that a filter finds, and saved filters."""

from typing import Any

from django.contrib import messages
from django.db.models import Value
from django.db.models.functions import Left
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analyst_ui.access import VIEWER, require
from analyst_ui.filtering import TABS, filtered_page
from chainapp.intake.text import storable
from chainapp.models import EventRecord
from chainapp.registry.actors import current_names
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.field_filters import PREFIX
from chainapp.search.filters import LONGEST_VALUE, EventFilter, FilterError
from chainapp.search.paging import COUNT_UP_TO, count_documents, count_events, newest_first, page_of
from chainapp.search.snippets import SEARCHED_CHARACTERS, snippet
from chainapp.search.suggestions import SUGGESTERS, field_values

FIELD_COLUMNS = 5  # that fit beside an event's type, date and place


def events(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)

    def results(wanted: EventFilter) -> dict[str, Any]:
        listed = EventRecord.objects.select_related("document", "report")
        listed = listed.defer("document__text", "document__untranslated_text")
        opening = Left("document__text", SEARCHED_CHARACTERS) if wanted.q else Value("")
        page = page_of(wanted.events(), request.GET.get("after", ""), load=listed.annotate(opening=opening))
        records: list[Any] = page.records  # with their `opening`
        names = current_names()
        rows = [
            (one, names.applied(one.counted_value), snippet(one.opening, wanted.q) if wanted.q else None)
            for one in records
        ]
        return {"rows": rows, "next": page.next, "count": count_events(wanted), "cap": COUNT_UP_TO} | _columns(wanted)

    return filtered_page(request, user, "finding/events.html", results)


def _columns(wanted: EventFilter) -> dict[str, Any]:
    """Which columns the list has: the built-in fields in use, the first of the desk's own, and any that is filtered."""
    codebook = current_knowledge().codebook
    fields = codebook.fields
    if wanted.type:
        family = codebook.taxonomy.family(wanted.type)
        of_family = {field.name for name in family for field in codebook.fields_of(name)}
        fields = tuple(field for field in fields if field.name in of_family)
    tolls = [field for field in fields if field.is_built_in and field.kind == "number"]
    has_agents = any(field.name in ("perpetrator", "organization") for field in fields)
    own = [field for field in fields if not field.is_built_in and field.kind != "text"]
    filtered = [condition.field for condition in wanted.fields]
    columns = dict.fromkeys([*own[: FIELD_COLUMNS - len(tolls) - has_agents], *filtered, *tolls])
    return {"columns": list(columns), "has_agents": has_agents, "in_use": [field.name for field in codebook.fields]}


def search_documents(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)

    def results(wanted: EventFilter) -> dict[str, Any]:
        found = wanted.documents()
        listed = found.defer("text", "untranslated_text").annotate(opening=Left("text", SEARCHED_CHARACTERS))
        page = newest_first(listed, request.GET.get("after", ""))
        documents: list[Any] = page.records  # with their `opening`
        rows = [(document, snippet(document.opening, wanted.q)) for document in documents]
        return {"rows": rows, "next": page.next, "count": count_documents(wanted), "cap": COUNT_UP_TO}

    return filtered_page(request, user, "finding/documents.html", results)


def suggest(request: HttpRequest, field: str) -> HttpResponse:
    require(request, VIEWER)
    if field not in SUGGESTERS:
        raise Http404
    typed = storable(request.GET.get(field, ""))[:LONGEST_VALUE]
    return render(request, "finding/options.html", {"options": SUGGESTERS[field](typed)})


def suggest_for_field(request: HttpRequest) -> HttpResponse:
    """Completions for the one field of the codebook that the request names."""
    require(request, VIEWER)
    name = next(iter(request.GET), "")
    if not (field := current_knowledge().codebook.field(name.removeprefix(PREFIX))):
        raise Http404
    typed = storable(request.GET.get(name, ""))[:LONGEST_VALUE]
    return render(request, "finding/options.html", {"options": field_values(field, typed)})


@require_POST
def save_filter(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)
    name, typed = storable(request.POST.get("name", "")).strip()[:80], QueryDict(request.POST.get("query"))
    tab = next((tab for tab in TABS if tab == request.POST.get("tab")), "events")
    try:
        query = EventFilter.from_params(typed).query_string()
    except FilterError:
        messages.error(request, "The filter was not saved.")
        return redirect(f"{reverse(tab)}?{typed.urlencode()}")  # which says why, beside the field
    if name and query:
        saved, is_new = user.saved_filters.get_or_create(name=name, defaults={"query": query})
        if saved.query != query and request.POST.get("replace") != str(saved.pk):
            context = {"saved": saved, "query": query, "tab": tab}
            return render(request, "finding/replace_filter.html", context, status=409)
        user.saved_filters.filter(pk=saved.pk).update(query=query)
        messages.success(request, f"{'Saved' if is_new else 'Updated'} the filter “{name}”.")
    else:
        messages.error(request, "Give the filter a name to save it." if query else "Set a filter, and then save it.")
    return redirect(f"{reverse(tab)}?{query}")


@require_POST
def forget_filter(request: HttpRequest, pk: int) -> HttpResponse:
    saved = get_object_or_404(require(request, VIEWER).saved_filters, pk=pk)
    saved.delete()
    messages.success(request, f"Removed the saved filter “{saved.name}”.")
    return redirect(f"{reverse('events')}?{saved.query}")  # from where it can be saved again


urlpatterns = [
    path("events", events, name="events"),
    path("search", search_documents, name="search_documents"),
    path("filters/suggest/<slug:field>", suggest, name="suggest_filter"),
    path("filters/suggest", suggest_for_field, name="suggest_field_filter"),
    path("filters/save", save_filter, name="save_filter"),
    path("filters/<int:pk>/forget", forget_filter, name="forget_filter"),
]
