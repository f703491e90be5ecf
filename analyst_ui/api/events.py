from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from analyst_ui.access import VIEWER, require
from analyst_ui.api.schemas import CountedEvent, EventQuery, Events, Id
from chainapp.models import EventRecord
from chainapp.search.filters import EventFilter
from chainapp.search.paging import Page, page_of

router = Router(tags=["Events"])


@router.get("/events", response=Events)
def list_events(request: HttpRequest, query: Query[EventQuery]) -> Page[EventRecord]:
    """One event for each incident. Latest date first, and undated events last.

    A parameter `field.NAME` filters by a field of the codebook, as in `field.cases=100..500`.
    """
    require(request, VIEWER)
    events = EventFilter.from_params(request.GET).events()
    return page_of(events, query.after, query.limit, load=EventRecord.objects.select_related("report"))


@router.get("/events/{id}", response=CountedEvent)
def get_event(request: HttpRequest, id: Id) -> EventRecord:
    require(request, VIEWER)
    return get_object_or_404(EventRecord, pk=id)
