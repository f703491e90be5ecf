"""Going back to a document's source. That an analyst did so is a weak sign about its events."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from analyst_ui.access import ANALYST, VIEWER, require
from chainapp import review
from chainapp.documents.receiving import original_file
from chainapp.models import Document, User


def original(request: HttpRequest, pk: int) -> HttpResponse:
    """Send the original file, always as a download: a stranger's page must not run on the desk's own address."""
    name, content = original_file(_opened(require(request, VIEWER), pk))
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, "application/octet-stream", headers=headers)


@require_POST
def opened_source(request: HttpRequest, pk: int) -> HttpResponse:
    """Record that the analyst followed the link to the publisher's page, which the browser reports."""
    _opened(require(request, ANALYST), pk)
    return HttpResponse(status=204)


def _opened(user: User, pk: int) -> Document:
    document = get_object_or_404(Document, pk=pk)
    if user.is_analyst and document.status == Document.Status.PROCESSED:
        review.open_source(user, document)
    return document


urlpatterns = [
    path("documents/<int:pk>/original", original, name="original"),
    path("documents/<int:pk>/opened", opened_source, name="opened_source"),
]
