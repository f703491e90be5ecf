"""An admin's upkeep: background work, and deleting a document."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ADMIN, require
from chainapp.documents.editions import earlier_versions
from chainapp.documents.status import failed_documents
from chainapp.jobs import backlog
from chainapp.jobs.kinds import KINDS
from chainapp.models import Document
from chainapp.operations.deleting import delete_document


def jobs(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    context = {
        "backlogs": [(one, KINDS[one.kind].queue) for one in backlog.backlogs() if one.owed],
        "page": Paginator(backlog.set_aside_jobs(), 50).get_page(request.GET.get("page")),
        "failed_documents": failed_documents().count(),
    }
    return render(request, "upkeep/jobs.html", context)


@require_POST
def retry_jobs(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    require(request, ADMIN)
    count = backlog.retry(backlog.set_aside_jobs() if pk is None else backlog.set_aside_jobs().filter(pk=pk))
    messages.success(request, f"Trying {count:,} {'job' if count == 1 else 'jobs'} again.")
    return redirect("jobs")


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ADMIN)
    document = get_object_or_404(Document, pk=pk)
    if request.method != "POST":
        return render(request, "upkeep/delete.html", {"document": document, "versions": earlier_versions(document)})
    delete_document(pk)
    messages.success(request, "The document is deleted.")
    return redirect("queue")


urlpatterns = [
    path("jobs/", jobs, name="jobs"),
    path("jobs/retry", retry_jobs, name="retry_jobs"),
    path("jobs/<int:pk>/retry", retry_jobs, name="retry_job"),
    path("documents/<int:pk>/delete", delete, name="delete_document"),
]
