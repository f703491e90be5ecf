"""Adding documents by upload, by pasting and by address."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from analyst_ui.access import ANALYST, VIEWER, require
from chainapp.documents.receiving import Receipt, pasted, receive
from chainapp.intake.limits import COLLECTION_BYTES, DOCUMENT_BYTES, MEGABYTE, TEXT_CHARACTERS
from chainapp.intake.media import SUFFIXES
from chainapp.intake.reading import read_file, read_url
from chainapp.intake.rows import ChosenColumns
from chainapp.models import Document


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    """Unlike Django's own, it takes several files, and lets an empty one fail by itself."""

    widget = FilesInput(attrs={"accept": ",".join(suffix for each in SUFFIXES.values() for suffix in each)})


class UploadForm(forms.Form):
    uploads = FilesField(
        label="Files",
        help_text=(
            f"Text, HTML, PDF, DOCX or e-mail (EML, MSG), up to {DOCUMENT_BYTES // MEGABYTE} MB each. A mailbox "
            "(mbox), or CSV, XLSX or JSON Lines with a document in each row, up to "
            f"{COLLECTION_BYTES // MEGABYTE} MB."
        ),
        error_messages={"required": "Choose at least one file."},
    )
    text_column = forms.CharField(
        label="Column with the text (optional)",
        required=False,
        max_length=100,
        help_text="Its heading, if that is not a usual one such as “text”, “summary” or “report”.",
    )
    date_column = forms.CharField(
        label="Column with the date of publication (optional)", required=False, max_length=100
    )

    def receive(self) -> Iterable[Receipt]:
        uploads: list[UploadedFile] = self.cleaned_data["uploads"]
        columns = ChosenColumns(self.cleaned_data["text_column"], self.cleaned_data["date_column"])
        for file in uploads:
            yield receive(str(file.name), read_file(str(file.name), file, file.size or 0, columns=columns))


class AddressForm(forms.Form):
    url = forms.URLField(
        label="Web address",
        assume_scheme="https",
        max_length=2000,
        widget=forms.TextInput(attrs={"inputmode": "url", "placeholder": "https://"}),
        help_text="An article or a file. To follow a feed, add it under Sources.",
    )

    def receive(self) -> Iterable[Receipt]:
        return [receive(self.cleaned_data["url"], read_url(self.cleaned_data["url"]))]


class PasteForm(forms.Form):
    text = forms.CharField(widget=forms.Textarea(attrs={"rows": 9}), max_length=TEXT_CHARACTERS)
    title = forms.CharField(label="Title (optional)", required=False, max_length=300)
    published = forms.DateField(
        label="Published (optional)",
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput(attrs={"type": "date"}),
        help_text="Words such as “yesterday” and “on Monday” count from this day.",
    )

    def receive(self) -> Iterable[Receipt]:
        return [pasted(**self.cleaned_data)]


def add(request: HttpRequest) -> HttpResponse:
    require(request, ANALYST)
    context: dict[str, Any] = {"upload": UploadForm(), "address": AddressForm(), "paste": PasteForm()}
    status = 200
    if request.method == "POST":
        name = "paste" if "text" in request.POST else "address" if "url" in request.POST else "upload"
        form = type(context[name])(request.POST, request.FILES)
        receipts = context["receipts"] = list(form.receive()) if form.is_valid() else []
        if not any(receipt.first for receipt in receipts):
            context[name], status = form, 422  # what was typed stays, to be put right
    return render(request, "intake/add.html", context, status=status)


def state(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, VIEWER)
    return render(request, "intake/document_state.html", {"document": get_object_or_404(Document, pk=pk)})


urlpatterns = [
    path("add/", add, name="add_documents"),
    path("add/<int:pk>", state, name="document_state"),
]
