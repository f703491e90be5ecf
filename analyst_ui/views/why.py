"""Why a document went through its chain."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.http import content_disposition_header

from analyst_ui.access import ANALYST, require
from chainapp.chain.xml import to_xml
from chainapp.dashboard.arrivals import is_novel
from chainapp.dashboard.insight import explain
from chainapp.dashboard.stored_resource import stored_resource
from chainapp.models import Document, Reward


def why(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    document = get_object_or_404(Document, pk=pk)
    run = document.runs.order_by("pk").last()
    context = {
        "document": document,
        "run": run,
        "reasons": explain(run) if run else [],
        "is_novel": run is not None and is_novel(run),
        "reward": Reward.objects.filter(document=document, reward__isnull=False).first(),
    }
    return render(request, "policy/why.html", context)


def resource(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ANALYST)
    if not (run := get_object_or_404(Document, pk=pk).runs.order_by("pk").last()):
        raise Http404("This document has not been through a chain.")
    headers = {"Content-Disposition": content_disposition_header(True, f"document-{pk}.xml")}
    return HttpResponse(to_xml(stored_resource(run)), "application/xml", headers=headers)


urlpatterns = [
    path("documents/<int:pk>/why", why, name="why"),
    path("documents/<int:pk>/resource.xml", resource, name="resource"),
]
