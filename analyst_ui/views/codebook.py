"""The codebook as a whole, and its fields."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analyst_ui.access import ADMIN, require
from analyst_ui.field_form import FieldForm
from chainapp.errors import UserError
from chainapp.events import Codebook, Field
from chainapp.events.codebook_file import LARGEST_FILE, to_toml
from chainapp.events.shipped_codebooks import SHIPPED, shipped_codebook
from chainapp.models import EventType
from chainapp.nlp.word_lists import LANGUAGES
from chainapp.registry.knowledge import current_knowledge
from chainapp.review import codebook_fields, event_types
from chainapp.review.codebook import adopt, differences, read_codebook
from chainapp.review.triggers import trigger_counts


def codebook(request: HttpRequest, errors: dict[str, str] | None = None) -> HttpResponse:
    require(request, ADMIN)
    counts = trigger_counts()
    rows = [
        {"type": type_, "depth": range(depth), "triggers": [counts[type_.name, language] for language in LANGUAGES]}
        for type_, depth in event_types.tree()
    ]
    context = {
        "codebook": current_knowledge().codebook,
        "rows": rows,
        "languages": LANGUAGES,
        "types": EventType.objects.all(),
        "shipped": SHIPPED,
        "errors": errors,
    }
    return render(request, "codebook/codebook.html", context, status=422 if errors else 200)


def download(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    headers = {"Content-Disposition": 'attachment; filename="codebook.toml"'}
    return HttpResponse(to_toml(current_knowledge().codebook), "application/toml; charset=utf-8", headers=headers)


@require_POST
def load(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    before = current_knowledge().codebook
    try:
        after = adopt(_given(request))
    except UserError as error:
        return codebook(request, {"load": str(error)})
    messages.success(request, " ".join(differences(before, after)))
    return redirect("codebook")


def field(request: HttpRequest, choice_error: str = "") -> HttpResponse:
    """Add a field, or change the one that the query names."""
    require(request, ADMIN)
    current = current_knowledge().codebook
    edited = _named(request, current) if "name" in request.GET else None
    form = FieldForm(request.POST if request.method == "POST" and not choice_error else None, current, edited)
    if form.is_valid():
        try:
            if edited:
                codebook_fields.edit(edited.name, **form.changes())
            else:
                codebook_fields.add(Field(**form.changes()))
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Saved the field. It is filled in on documents processed from now on.")
            return redirect("codebook")
    context = {"form": form, "edited": edited, "choice_error": choice_error}
    return render(request, "codebook/field.html", context, status=422 if form.errors or choice_error else 200)


@require_POST
def rename_choice(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    name = _named(request, current_knowledge().codebook).name
    try:
        codebook_fields.rename_choice(name, request.POST.get("old", ""), request.POST.get("new", ""))
    except UserError as error:
        return field(request, str(error))
    messages.success(request, "Renamed the choice. Its events follow it in a moment.")
    return redirect(reverse("codebook_field", query={"name": name}))


# A button's name says what to do, and its value to which field.
ARRANGEMENTS: dict[str, Callable[[str], None]] = {
    "up": lambda name: codebook_fields.move(name, -1),
    "down": lambda name: codebook_fields.move(name, 1),
    "retire": codebook_fields.retire,
    "restore": codebook_fields.restore,
}


@require_POST
def arrange_fields(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    for action in ARRANGEMENTS.keys() & request.POST.keys():
        try:
            ARRANGEMENTS[action](request.POST[action])
        except UserError as error:
            return codebook(request, {"fields": str(error)})
    return redirect("codebook")


def _given(request: HttpRequest) -> Codebook:
    if "file" in request.FILES:
        return read_codebook(request.FILES.getlist("file")[0].read(LARGEST_FILE + 1))
    if (name := request.POST.get("shipped", "")) not in SHIPPED:
        raise UserError("Choose a codebook or a file.")
    return shipped_codebook(name)


def _named(request: HttpRequest, current: Codebook) -> Field:
    if not (found := current.field(request.GET.get("name", ""))) or not current.uses(found.name):
        raise Http404
    return found


urlpatterns = [
    path("codebook/", codebook, name="codebook"),
    path("codebook/codebook.toml", download, name="download_codebook"),
    path("codebook/load", load, name="load_codebook"),
    path("codebook/field", field, name="codebook_field"),
    path("codebook/rename-choice", rename_choice, name="rename_choice"),
    path("codebook/arrange", arrange_fields, name="arrange_fields"),
]
