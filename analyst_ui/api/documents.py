from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from analyst_ui.access import ANALYST, VIEWER, require
from analyst_ui.api.schemas import DocumentQuery, Documents, DocumentSummary, Id, NewDocument, StoredDocument
from chainapp.documents.storing import store
from chainapp.intake.rows import submission_of
from chainapp.models import Document
from chainapp.search.filters import EventFilter
from chainapp.search.paging import Page, newest_first

router = Router(tags=["Documents"])


@router.get("/documents", response=Documents)
def list_documents(request: HttpRequest, query: Query[DocumentQuery]) -> Page[Document]:
    """Newest first, without their text."""
    require(request, VIEWER)
    wanted = EventFilter.from_params({name: request.GET.getlist(name) for name in ("q", "source")})
    documents = wanted.documents().defer("text", "untranslated_text")
    return newest_first(documents, query.after, query.limit)


@router.post("/documents", response={201: DocumentSummary, 200: DocumentSummary})
def submit_document(request: HttpRequest, given: NewDocument) -> Status:
    """Queue a document for extraction. One that the desk already has is answered with 200. Needs the analyst role."""
    require(request, ANALYST)
    [(document, is_new)] = store([submission_of(given.dict(), default_id="Sent to the API")], given.source)
    return Status(201 if is_new else 200, document)


@router.get("/documents/{id}", response=StoredDocument)
def get_document(request: HttpRequest, id: Id) -> Document:
    """With its text and all of its events. They are there once `status` is `processed`."""
    require(request, VIEWER)
    return get_object_or_404(Document, pk=id)
