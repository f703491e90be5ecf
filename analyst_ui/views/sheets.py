"""Importing past coding, and the register of actors, from spreadsheets."""

import codecs
from itertools import chain
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from analyst_ui.access import ADMIN, ANALYST, require
from analyst_ui.mapping_form import MappingForm
from chainapp.errors import UserError
from chainapp.intake.limits import COLLECTION_BYTES, MEGABYTE, check_size
from chainapp.models import SheetImport
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.exports.formats import CSV
from chainapp.sheets import uploads
from chainapp.sheets.importing import adopt_mapping
from chainapp.sheets.preview import preview
from chainapp.sheets.register import import_register

_LISTED = 50
_PROBLEMS_SHOWN = 10


def sheets(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    error = ""
    if request.method == "POST":
        try:
            return redirect("sheet", uploads.upload(*_uploaded(request)).pk)
        except UserError as refusal:
            error = str(refusal)
    imports = SheetImport.objects.defer("content", "survey").order_by("-pk")[:_LISTED]
    context = {"imports": imports, "error": error, "megabytes": COLLECTION_BYTES // MEGABYTE}
    return render(request, "sheets/list.html", context, status=422 if error else 200)


def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ADMIN)
    found = get_object_or_404(SheetImport.objects.defer("content"), pk=pk)
    if found.status == SheetImport.Status.DRAFT:
        return _draft(request, found)
    if request.method == "POST":
        uploads.resume(pk)
        return redirect("sheet", pk)
    page = Paginator(found.failed_rows.defer("cells").order_by("pk"), _LISTED).get_page(request.GET.get("page"))
    return render(request, "sheets/progress.html", {"import": found, "page": page})


def _draft(request: HttpRequest, draft: SheetImport) -> HttpResponse:
    survey, codebook, action = uploads.stored_survey(draft), current_knowledge().codebook, request.POST.get("action")
    form = MappingForm(survey, codebook, request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"import": draft, "survey": survey, "form": form}
    try:
        if "sheet" in request.POST:
            uploads.choose_sheet(draft, request.POST["sheet"])
        elif action == "import":
            uploads.start(draft.pk, form.mapping)
        elif action == "save":
            _, notes = adopt_mapping(form.mapping, survey)
            messages.success(request, " ".join(["The mapping is saved, and chainapp teach will use it.", *notes]))
        else:
            context["preview"] = preview(survey, form.mapping)
            return render(request, "sheets/mapping.html", context)
    except UserError as error:
        status = 422 if request.method == "POST" else 200
        return render(request, "sheets/mapping.html", context | {"error": str(error)}, status=status)
    return redirect("sheet", draft.pk)


def failed_rows(request: HttpRequest, pk: int) -> HttpResponseBase:
    require(request, ADMIN)
    found = get_object_or_404(SheetImport.objects.defer("content"), pk=pk)
    disposition = content_disposition_header(True, f"{PurePath(found.name).stem}-failed.csv")
    headers = {"Content-Type": CSV, "Content-Disposition": disposition}
    return StreamingHttpResponse(chain([codecs.BOM_UTF8], uploads.failed_rows_file(found)), headers=headers)


@require_POST
def remove_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    """Stop an import, or take it off the list. The rows that it has imported stay."""
    require(request, ADMIN)
    uploads.remove(get_object_or_404(SheetImport.objects.only("status", "created"), pk=pk))
    return redirect("sheets")


@require_POST
def import_actors(request: HttpRequest) -> HttpResponse:
    require(request, ANALYST)
    try:
        receipt = import_register(*_uploaded(request))
    except UserError as error:
        messages.error(request, f"The file was not imported. {error}")
        return redirect("actors")
    messages.success(request, str(receipt))
    for problem in receipt.problems[:_PROBLEMS_SHOWN]:
        messages.warning(request, str(problem))
    if len(receipt.problems) > _PROBLEMS_SHOWN:
        messages.warning(request, f"{len(receipt.problems) - _PROBLEMS_SHOWN:,} more names were refused.")
    return redirect("actors")


def _uploaded(request: HttpRequest) -> tuple[str, bytes]:
    if not (file := request.FILES.get("file")):
        raise UserError("Choose a CSV or XLSX file.")
    check_size(file.size or 0, COLLECTION_BYTES)
    return str(file.name), file.read()


urlpatterns = [
    path("sheets/", sheets, name="sheets"),
    path("sheets/<int:pk>", sheet, name="sheet"),
    path("sheets/<int:pk>/failed.csv", failed_rows, name="failed_rows"),
    path("sheets/<int:pk>/remove", remove_sheet, name="remove_sheet"),
    path("actors/import", import_actors, name="import_actors"),
]
