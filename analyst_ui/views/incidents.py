"""An incident's page, the list of doubtful matches, and analysts' decisions on both."""

from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ANALYST, VIEWER, require
from analyst_ui.parameters import number
from chainapp.errors import UserError
from chainapp.incidents import decisions
from chainapp.incidents.evidence import shown_fields
from chainapp.incidents.fields import title_of
from chainapp.incidents.merge_preview import MergePreview
from chainapp.incidents.overview import Overview
from chainapp.incidents.settling import settle
from chainapp.incidents.suggestions import one_for_each_pair, open_suggestions
from chainapp.models import Decision, EventRecord, Incident, Report, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.filters import FilterError
from chainapp.search.paging import newest_first

Action = Decision.Action
DONE = {
    Action.MERGE: "Merged. You can undo it under Decisions on the incident's page.",
    Action.SPLIT: "The report is now an incident of its own.",
    Action.DISMISS: "They will be kept apart.",
    Action.TAKE: "The value is set. Later reports will be shown beside it.",
    Action.SET: "The value is set. Later reports will be shown beside it.",
    Action.UNDO: "Undone.",
}


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=Action)
    key = forms.UUIDField()
    report = forms.IntegerField(required=False, min_value=1, max_value=2**53)
    other = forms.IntegerField(required=False, min_value=1, max_value=2**53)  # a report; for an undo, a decision
    field = forms.CharField(required=False)
    seen = forms.CharField(required=False)
    typed = forms.CharField(required=False)

    def carry_out(self, user: User, incident: int | None) -> Decision:
        if not self.is_valid():
            raise UserError("That could not be read. Nothing was done.")
        data = self.cleaned_data
        report, other, key = data["report"] or 0, data["other"], data["key"]
        match data["action"]:
            case Action.MERGE:
                return decisions.merge(user, report, other, key)
            case Action.DISMISS:
                return decisions.dismiss(user, report, other, key)
            case Action.SPLIT:
                return decisions.split(user, report, key)
            case Action.TAKE:
                return decisions.take(user, report, data["field"], data["seen"], key)
            case Action.SET:
                return decisions.set_value(user, incident or 0, data["field"], data["typed"], key)
        return decisions.undo(user, get_object_or_404(Decision, pk=other), key)


def incident(request: HttpRequest, pk: int, refused: QueryDict | None = None) -> HttpResponse:
    """An incident's page. `refused` is a typed value that could not be read, to be put right."""
    require(request, VIEWER)
    found = get_object_or_404(Incident, pk=pk)
    if found.merged_into_id:
        return redirect("incident", found.current().pk)
    overview = Overview.of(pk)
    reports = {record.pk: record.report.pk for record in overview.records}
    codebook, given = current_knowledge().codebook, {finding.field for finding in overview.findings}
    usual = {field.name for field in codebook.fields_of(overview.dossier.event.type)} if overview.dossier else set()
    fields = [(name, title_of(name, codebook)) for name in shown_fields(codebook) if name in {"type", *usual, *given}]
    context = {"incident": overview, "reports": reports, "fields": fields, "refused": refused, "new_key": uuid4}
    return render(request, "incidents/incident.html", context, status=422 if refused else 200)


def preview_merge(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    get_object_or_404(Incident, pk=pk)
    try:
        if (other := number(request.GET.get("with", "").casefold().removeprefix("incident").strip(" #"))) is None:
            raise UserError("Give the other incident's number in digits. The list of events shows it.")
        preview = MergePreview.of(pk, other)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("incident", pk)
    context = {"preview": preview, "sides": [preview.ours, preview.theirs], "new_key": uuid4}
    return render(request, "incidents/merge.html", context)


def incident_of(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, VIEWER)
    record = get_object_or_404(EventRecord, pk=pk)
    if not Report.objects.filter(event=record).exists():  # no worker has come to it yet
        settle([record.document_id])
    return redirect("incident", get_object_or_404(Report, event=record).incident_id)


def doubtful_matches(request: HttpRequest) -> HttpResponse:
    require(request, VIEWER)
    try:
        page = newest_first(open_suggestions(), request.GET.get("after", ""))
    except FilterError:
        return redirect("doubtful_matches")
    context: dict[str, Any] = {"matches": one_for_each_pair(page.records), "next": page.next, "new_key": uuid4}
    return render(request, "incidents/matches.html", context)


@require_POST
def decide(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Carry out an analyst's decision. `pk` is the incident whose page it was sent from."""
    user = require(request, ANALYST)
    try:
        messages.success(request, DONE[Action(DecisionForm(request.POST).carry_out(user, pk).action)])
    except UserError as error:
        messages.error(request, str(error))
        if pk and request.POST.get("action") == Action.SET:
            return incident(request, pk, request.POST)
    return redirect("doubtful_matches") if pk is None else redirect("incident", pk)


urlpatterns = [
    path("incidents/<int:pk>", incident, name="incident"),
    path("incidents/<int:pk>/decide", decide, name="decide_incident"),
    path("incidents/<int:pk>/merge", preview_merge, name="preview_merge"),
    path("incidents/doubtful", doubtful_matches, name="doubtful_matches"),
    path("incidents/doubtful/decide", decide, name="decide_match"),
    path("events/<int:pk>/incident", incident_of, name="incident_of"),
]
