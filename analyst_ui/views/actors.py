"""The register of actors."""

from collections.abc import Callable

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ANALYST, VIEWER, require
from analyst_ui.parameters import number
from chainapp.errors import UserError
from chainapp.models import Actor
from chainapp.registry import actors as register
from chainapp.search.filters import EventFilter
from chainapp.search.paging import COUNT_UP_TO, PAGE_SIZE, count_events
from chainapp.search.suggestions import unregistered_groups


def actors(request: HttpRequest, error: str = "") -> HttpResponse:
    require(request, VIEWER)
    found = register.search(request.GET.get("q", "")).prefetch_related("aliases")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "unregistered": unregistered_groups(), "error": error}
    return render(request, "actors/list.html", context, status=422 if error else 200)


@require_POST
def add_actor(request: HttpRequest) -> HttpResponse:
    require(request, ANALYST)
    try:
        return redirect("actor", register.add(request.POST.get("name", "")).pk)
    except UserError as error:
        return actors(request, str(error))


def actor(request: HttpRequest, pk: int, errors: dict[str, str] | None = None) -> HttpResponse:
    require(request, VIEWER)
    found = get_object_or_404(Actor, pk=pk)
    if found.merged_into_id:
        return redirect("actor", found.merged_into_id)
    context = {
        "actor": found,
        "aliases": found.aliases.select_related("origin"),
        "absorbed": found.absorbed.order_by("name"),
        "count": count_events(EventFilter(actor=found.name)),
        "cap": COUNT_UP_TO,
        "errors": errors,
    }
    return render(request, "actors/actor.html", context, status=422 if errors else 200)


# A form's one field names the change, and holds what was typed.
CHANGES: dict[str, Callable[[Actor, str], None]] = {
    "alias": register.add_alias,
    "remove_alias": register.remove_alias,
    "name": register.rename,
    "merge": lambda actor, name: register.merge(actor, register.named(name)),
    "unmerge": lambda actor, pk: register.unmerge(get_object_or_404(actor.absorbed, pk=number(pk))),
}


@require_POST
def change_actor(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    found = get_object_or_404(Actor, pk=pk)
    for field in CHANGES.keys() & request.POST.keys():
        try:
            CHANGES[field](found, request.POST[field])
        except UserError as error:
            return actor(request, pk, {field: str(error)})
    return redirect("actor", pk)


@require_POST
def remove_actor(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    try:
        register.remove(get_object_or_404(Actor, pk=pk))
    except UserError as error:
        return actor(request, pk, {"remove": str(error)})
    return redirect("actors")


def complete_actor(request: HttpRequest) -> HttpResponse:
    require(request, VIEWER)
    return render(request, "finding/options.html", {"options": register.complete(request.GET.get("merge", ""))})


urlpatterns = [
    path("actors/", actors, name="actors"),
    path("actors/add", add_actor, name="add_actor"),
    path("actors/complete", complete_actor, name="complete_registered_actor"),
    path("actors/<int:pk>", actor, name="actor"),
    path("actors/<int:pk>/change", change_actor, name="change_actor"),
    path("actors/<int:pk>/remove", remove_actor, name="remove_actor"),
]
