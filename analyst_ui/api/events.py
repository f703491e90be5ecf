from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from analyst_ui.access import VIEWER, require
from analyst_ui.api.schemas import EventQuery, Events, Id, StoredEvent
from chainapp.finding.filters import EventFilter
from chainapp.finding.paging import Page, page_of
from chainapp.models import EventRecord

router = Router(tags=["Events"])


@router.get("/events", response=Events)
def list_events(request: HttpRequest, query: Query[EventQuery]) -> Page[EventRecord]:
    """Latest date first, and undated events last."""
    require(request, VIEWER)
    return page_of(EventFilter.from_params(query.dict()).events(), query.after, query.limit)


@router.get("/events/{id}", response=StoredEvent)
def get_event(request: HttpRequest, id: Id) -> EventRecord:
    require(request, VIEWER)
    return get_object_or_404(EventRecord, pk=id)
