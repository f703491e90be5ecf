"""Where documents come from, and how their processing goes."""

from typing import Any
from zlib import crc32

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ANALYST, VIEWER, require
from analyst_ui.parameters import number
from analyst_ui.views.feeds import FeedForm
from chainapp.documents import status
from chainapp.documents.feeds import poll_soon
from chainapp.intake.ocr import can_read_scans
from chainapp.models import Document, Feed
from chainapp.registry.knowledge import current_toolbox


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
    latest = [(row.pk, row.status) for row in now.latest]
    shown = (now.waiting, now.failed, now.unread, latest, [feed.polled for feed in feeds])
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
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    return _retried(request, (status.failed_documents() | status.unread_documents()).filter(pk=pk))


@require_POST
def retry_failed(request: HttpRequest) -> HttpResponse:
    require(request, ANALYST)
    return _retried(request, status.failed_documents())


@require_POST
def retry_unread(request: HttpRequest) -> HttpResponse:
    require(request, ANALYST)
    return _retried(request, status.unread_documents())


def _retried(request: HttpRequest, documents: QuerySet[Document]) -> HttpResponse:
    count = status.retry(documents)
    messages.success(request, f"Trying {count:,} {'document' if count == 1 else 'documents'} again.")
    return redirect("sources")


urlpatterns = [
    path("sources/", sources, name="sources"),
    path("sources/live", live, name="sources_live"),
    path("sources/failed", failures, name="failed_documents"),
    path("sources/failed/retry", retry_failed, name="retry_all"),
    path("sources/unread/retry", retry_unread, name="retry_unread"),
    path("sources/failed/<int:pk>/retry", retry, name="retry"),
]
