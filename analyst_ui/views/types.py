"""The event types and their trigger lists."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analyst_ui.access import ADMIN, require
from analyst_ui.parameters import number
from analyst_ui.views.codebook import codebook
from chainapp.errors import UserError
from chainapp.models import EventType
from chainapp.nlp.word_lists import LANGUAGES
from chainapp.review import event_types
from chainapp.review.triggers import TriggerList

KINDS = ("verb", "noun")


@require_POST
def add_type(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    try:
        added = event_types.add(request.POST.get("name", ""), _chosen(request.POST.get("parent", "")))
    except UserError as error:
        return codebook(request, {"type": str(error)})
    return redirect("type", added.pk)


def one_type(request: HttpRequest, pk: int, errors: dict[str, str] | None = None) -> HttpResponse:
    require(request, ADMIN)
    type_, language = get_object_or_404(EventType, pk=pk), _language(request)
    context = {
        "type": type_,
        "types": EventType.objects.exclude(pk=pk),
        "language": language,
        "languages": LANGUAGES,
        "lists": [
            {
                "kind": kind,
                "entries": TriggerList(type_, language, kind).entries(),
                "typed": request.POST.get(kind),
                "error": errors and errors.get(kind),
            }
            for kind in KINDS
        ],
        "errors": errors,
    }
    return render(request, "types/type.html", context, status=422 if errors else 200)


# A form's one field names the change, and holds what was typed or chosen.
CHANGES: dict[str, Callable[[EventType, str, str], None]] = {
    "name": lambda type_, _, name: event_types.rename(type_, name),
    "description": lambda type_, _, typed: event_types.describe(type_, typed),
    "parent": lambda type_, _, pk: event_types.move(type_, _chosen(pk)),
    "verb": lambda type_, language, typed: TriggerList(type_, language, "verb").add(typed),
    "noun": lambda type_, language, typed: TriggerList(type_, language, "noun").add(typed),
    "remove_verb": lambda type_, language, phrase: TriggerList(type_, language, "verb").remove(phrase),
    "remove_noun": lambda type_, language, phrase: TriggerList(type_, language, "noun").remove(phrase),
}


@require_POST
def change_type(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ADMIN)
    type_, language = get_object_or_404(EventType, pk=pk), _language(request)
    for field in CHANGES.keys() & request.POST.keys():
        try:
            CHANGES[field](type_, language, request.POST[field])
        except UserError as error:
            return one_type(request, pk, {field: str(error)})
    return redirect(reverse("type", args=[pk], query={"language": language}))


@require_POST
def remove_type(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ADMIN)
    type_ = get_object_or_404(EventType, pk=pk)
    try:
        successor = _chosen(request.POST.get("successor", ""))
        event_types.remove(type_, successor)
    except UserError as error:
        return one_type(request, pk, {"successor": str(error)})
    messages.success(request, f"Merged “{type_}” into “{successor}”." if successor else f"Retired “{type_}”.")
    return redirect("codebook")


def _language(request: HttpRequest) -> str:
    if (language := request.GET.get("language", "en")) not in LANGUAGES:
        raise Http404
    return language


def _chosen(pk: str) -> EventType | None:
    found = EventType.objects.filter(pk=number(pk) or 0).first()
    if pk and not found:
        raise UserError("That type no longer exists. Choose another.")
    return found


urlpatterns = [
    path("types/add", add_type, name="add_type"),
    path("types/<int:pk>", one_type, name="type"),
    path("types/<int:pk>/change", change_type, name="change_type"),
    path("types/<int:pk>/remove", remove_type, name="remove_type"),
]
