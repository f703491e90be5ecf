"""Asking questions, rating the answers, and accepting a suggestion."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from analyst_ui.access import ANALYST, VIEWER, require
from chainapp.ask import link_prediction, ratings
from chainapp.ask.answering import ask
from chainapp.ask.examples import example_questions
from chainapp.ask.fields import FIELDS
from chainapp.ask.question import LONGEST
from chainapp.errors import UserError
from chainapp.models import Document, EventRecord


class RatingForm(forms.Form):
    question = forms.CharField()
    answer = forms.CharField(max_length=2000)
    document = forms.ModelChoiceField(Document.objects.only("pk"), required=False)
    query = forms.CharField(required=False)
    is_right = forms.BooleanField(required=False)


class SuggestionForm(forms.Form):
    group = forms.CharField(max_length=200)
    revision = forms.IntegerField(min_value=0)


def ask_page(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)
    typed = request.GET.get("q", "").strip()
    context: dict[str, Any] = {"question": typed, "longest": LONGEST}
    if not typed:
        return render(request, "ask/page.html", context | {"examples": example_questions()})
    try:
        reply = ask(typed)
    except UserError as error:
        return render(request, "ask/page.html", context | {"error": str(error)}, status=422)
    rated = ratings.ratings_by(user, typed)
    answers = [(answer, rated.get(answer.answer)) for answer in reply.answers]
    context |= {"reply": reply, "answers": answers, "filter_query": urlencode(reply.filter or {})}
    if reply.query and reply.query.group_by:
        context["group_label"] = FIELDS[reply.query.group_by].label
    return render(request, "ask/page.html", context)


@require_POST
def mark_answer(request: HttpRequest) -> HttpResponse:
    user = require(request, ANALYST)
    form = RatingForm(request.POST)
    try:
        if not form.is_valid():
            raise UserError("That could not be saved. Ask again.")
        ratings.rate(user, **form.cleaned_data)
    except UserError as error:
        return render(request, "ask/marks.html", {"error": str(error)}, status=422)
    saved = form.cleaned_data
    context = {"question": saved["question"], "value": saved["answer"], "mark": saved["is_right"]}
    context |= {"document": request.POST.get("document"), "query": saved["query"], "is_wrong": not saved["is_right"]}
    return render(request, "ask/marks.html", context)


@require_POST
def accept_suggestion(request: HttpRequest, pk: int) -> HttpResponse:
    user = require(request, ANALYST)
    record, form = get_object_or_404(EventRecord, pk=pk), SuggestionForm(request.POST)
    try:
        if not form.is_valid():
            raise UserError("That suggestion could not be read. Ask again.")
        link_prediction.accept(user, record, **form.cleaned_data)
        messages.success(request, f"{form.cleaned_data['group']} is now the event's suspected organization.")
    except UserError as error:
        messages.error(request, str(error))
    return redirect(f"{reverse('document', args=[record.document_id])}?event={record.pk}")


urlpatterns = [
    path("ask", ask_page, name="ask"),
    path("ask/mark", mark_answer, name="mark_answer"),
    path("ask/accept/<int:pk>", accept_suggestion, name="accept_suggestion"),
]
