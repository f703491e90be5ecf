"""Editing, removing and importing feeds."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ANALYST, require
from chainapp.documents.feeds import follow_listed, poll_soon, start_afresh
from chainapp.errors import UserError
from chainapp.intake.limits import MARKUP_BYTES
from chainapp.intake.web import web_address
from chainapp.models import Feed
from chainapp.models.feeds import LONGEST_ADDRESS

_REFUSALS_SHOWN = 5


class FeedForm(forms.ModelForm):
    url = forms.URLField(
        label="Address of an RSS, Atom or JSON feed",
        assume_scheme="https",
        max_length=LONGEST_ADDRESS,
        widget=forms.TextInput(attrs={"inputmode": "url", "placeholder": "https://"}),
        error_messages={"unique": "The desk already follows this feed."},
    )
    # Not a checkbox, whose absence from a request would turn it off.
    fetches_articles = forms.TypedChoiceField(
        label="Read",
        choices=[(True, "The linked articles"), (False, "The summaries only")],
        coerce=lambda chosen: chosen == "True",
        required=False,
        empty_value=True,  # type: ignore[arg-type]
    )

    class Meta:
        model = Feed
        fields = ["url", "minutes", "fetches_articles"]
        labels = {"minutes": "Check"}

    def clean_url(self) -> str:
        try:
            web_address(self.cleaned_data["url"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["url"]


@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    feed, action = get_object_or_404(Feed, pk=pk), request.POST.get("action")
    if action == "poll":
        poll_soon(feed)
        messages.success(request, f"Checking {feed.name}.")
    elif action in ("pause", "resume"):
        Feed.objects.filter(pk=pk).update(paused=action == "pause")
    return redirect("sources")


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    feed = get_object_or_404(Feed, pk=pk)
    name, form = feed.name, FeedForm(request.POST or None, instance=feed)
    if not form.is_valid():
        return render(
            request, "intake/edit_feed.html", {"form": form, "name": name}, status=422 if form.errors else 200
        )
    feed.save(update_fields=form.Meta.fields)
    if {"url", "minutes"}.intersection(form.changed_data):
        start_afresh(feed)
    messages.success(request, f"Saved {name}.")
    return redirect("sources")


def remove(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    feed = get_object_or_404(Feed, pk=pk)
    if request.method != "POST":
        return render(request, "intake/remove_feed.html", {"feed": feed})
    feed.delete()
    messages.success(request, f"No longer following {feed.name}. Its documents stay.")
    return redirect("sources")


@require_POST
def import_list(request: HttpRequest) -> HttpResponse:
    require(request, ANALYST)
    file = request.FILES.get("feeds")
    try:
        new, known, refusals = follow_listed(file.read(MARKUP_BYTES + 1) if file else b"")
    except UserError as error:
        messages.error(request, f"The list was not read. {error}")
        return redirect("sources")
    messages.success(request, f"Following {new:,} new feed{pluralize(new)}; {known:,} followed already.")
    if refusals:
        messages.error(request, f"{len(refusals):,} cannot be followed. {' '.join(refusals[:_REFUSALS_SHOWN])}")
    return redirect("sources")


urlpatterns = [
    path("sources/feeds/import", import_list, name="import_feeds"),
    path("sources/feeds/<int:pk>", change, name="change_feed"),
    path("sources/feeds/<int:pk>/edit", edit, name="edit_feed"),
    path("sources/feeds/<int:pk>/remove", remove, name="remove_feed"),
]
