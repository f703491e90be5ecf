"""The queue, a document with its events, and every action on them."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from analyst_ui.access import ADMIN, ANALYST, VIEWER, require
from analyst_ui.parameters import number
from analyst_ui.review.commands import COMMANDS, Command
from analyst_ui.review.keys import slug
from analyst_ui.review.position import Position
from analyst_ui.review.workspace import Workspace
from chainapp.errors import UserError
from chainapp.models import Document, ReviewRules
from chainapp.review import ConflictError
from chainapp.review.checking import MAX_NAME_LENGTH
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.suggestions import Suggester
from chainapp.review.queue import Queue


@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    return Workspace(require(request, VIEWER), Position.of(request.GET), None).response(request)


@require_safe
def document(request: HttpRequest, pk: int) -> HttpResponse:
    user = require(request, VIEWER)
    return Workspace(user, Position.of(request.GET), get_object_or_404(Document, pk=pk)).response(request)


@require_POST
def act(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    user = require(request, ANALYST)
    if action not in COMMANDS:
        raise Http404
    position = Position.of(request.GET)
    command = Command(action, user, get_object_or_404(Document, pk=pk), request.POST)
    was_listed = Queue(user, position.review).holds(command.document)
    try:
        done = COMMANDS[action](command)
    except UserError as error:
        desk = Workspace.refusing(command, position, error)
        is_conflict = isinstance(error, ConflictError) or bool(desk.sheet and desk.sheet.changes_not_seen)
        return desk.response(request, 409 if is_conflict else 422)
    desk = Workspace.after(command, position, done, was_listed)
    response = desk.response(request)
    response["HX-Replace-Url" if desk.document == command.document else "HX-Push-Url"] = desk.url
    return response


@require_safe
def suggest(request: HttpRequest, pk: int, field: str) -> HttpResponse:
    require(request, ANALYST)
    document = get_object_or_404(Document, pk=pk)
    records = list(document.events.order_by("pk"))
    active = next((record for record in records if record.pk == number(request.GET.get("open", ""))), None)
    typed = request.GET.get("value", "").replace("\0", "").strip()[:MAX_NAME_LENGTH]
    suggester = Suggester.of(records, active, SourceText(document))
    names = {slug(one.name): one.name for one in (*suggester.codebook.fields, *suggester.codebook.retired_fields)}
    suggestions = suggester.suggest("type" if field == "new" else names.get(field, field), typed)
    return render(request, "review/suggestions.html", {"suggestions": suggestions, "name": field})


class RulesForm(forms.ModelForm):
    class Meta:
        model = ReviewRules
        fields = ["second_approval"]
        labels = {"second_approval": "Require a second person’s approval"}


def rules(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    form = RulesForm(request.POST if request.method == "POST" else None, instance=ReviewRules.current())
    if form.is_valid():
        form.save()
        messages.success(request, "The rules are saved.")
        return redirect("rules")
    return render(request, "review/rules.html", {"form": form})


urlpatterns = [
    path("", queue, name="queue"),
    path("documents/<int:pk>", document, name="document"),
    path("documents/<int:pk>/do/<str:action>", act, name="act"),
    path("documents/<int:pk>/suggest/<str:field>", suggest, name="suggest"),
    path("rules", rules, name="rules"),
]
