"""Where documents come from, and how their processing goes."""

from typing import Any
from zlib import crc32

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ANALYST, VIEWER, require
from analyst_ui.parameters import number
from chainapp.documents import status
from chainapp.documents.feeds import poll_soon
from chainapp.errors import UserError
from chainapp.intake.programs import can_read_scans
from chainapp.intake.web import web_address
from chainapp.models import Feed
from chainapp.registry.knowledge import current_toolbox


class FeedForm(forms.ModelForm):
    url = forms.URLField(
        label="Address of an RSS or Atom feed",
        assume_scheme="https",
        max_length=600,
        widget=forms.TextInput(attrs={"inputmode": "url", "placeholder": "https://"}),
        error_messages={"unique": "The desk already follows this feed."},
    )

    class Meta:
        model = Feed
        fields = ["url", "minutes"]
        labels = {"minutes": "Check"}

    def clean_url(self) -> str:
        try:
            web_address(self.cleaned_data["url"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["url"]


def sources(request: HttpRequest) -> HttpResponse:
    require(request, ANALYST if request.method == "POST" else VIEWER)
    form = FeedForm(request.POST or None)
    if form.is_valid():
        poll_soon(form.save())
        messages.success(request, "Following the feed. Its items will arrive in a moment.")
        return redirect("sources")
    toolbox = current_toolbox()
    missing = toolbox.missing | ({} if can_read_scans() else {"scans": "To read scanned PDFs, install Tesseract."})
    context = {"form": form, "ready": list(toolbox), "missing": missing, **_live(request)}
    return render(request, "intake/sources.html", context, status=422 if form.errors else 200)


def live(request: HttpRequest) -> HttpResponse:
    """The parts of the page that change by themselves. Unchanged, they are left alone, and so is the focus."""
    require(request, VIEWER)
    context = _live(request)
    if context["state"] == request.GET.get("state"):
        return HttpResponse(status=204)
    return render(request, "intake/live.html", context)


def _live(request: HttpRequest) -> dict[str, Any]:
    now, feeds = status.snapshot(), list(Feed.objects.defer("seen").order_by("pk"))
    most = max(now.waiting, number(request.GET.get("most", "")) or 0) if now.waiting else 0
    shown = (now.waiting, now.failed, [(row.pk, row.status) for row in now.latest], [feed.polled for feed in feeds])
    return {
        "now": now,
        "feeds": feeds,
        "most": most,
        "done": most - now.waiting,
        "state": str(crc32(repr(shown).encode())),
    }


def failures(request: HttpRequest) -> HttpResponse:
    require(request, VIEWER)
    page = Paginator(status.failed_documents(), 50).get_page(request.GET.get("page"))
    return render(request, "intake/failures.html", {"page": page})


@require_POST
def retry(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    require(request, ANALYST)
    count = status.retry_failed(pk)
    messages.success(request, f"Trying {count:,} {'document' if count == 1 else 'documents'} again.")
    return redirect("sources")


@require_POST
def change_feed(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    feed, action = get_object_or_404(Feed, pk=pk), request.POST.get("action")
    if action == "remove":
        feed.delete()
        messages.success(request, f"No longer following {feed.name}. Its documents stay.")
    elif action == "poll":
        poll_soon(feed)
        messages.success(request, f"Checking {feed.name}.")
    elif action in ("pause", "resume"):
        Feed.objects.filter(pk=pk).update(paused=action == "pause")
    return redirect("sources")


urlpatterns = [
    path("sources/", sources, name="sources"),
    path("sources/live", live, name="sources_live"),
    path("sources/failed", failures, name="failed_documents"),
    path("sources/failed/retry", retry, name="retry_all"),
    path("sources/failed/<int:pk>/retry", retry, name="retry"),
    path("sources/feeds/<int:pk>", change_feed, name="change_feed"),
]
