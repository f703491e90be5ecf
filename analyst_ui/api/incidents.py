from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from analyst_ui.access import VIEWER, require
from analyst_ui.api.schemas import EventJson, Id, StoredEvent
from chainapp.incidents.overview import Overview
from chainapp.incidents.publishing import without_spans
from chainapp.models import Incident

router = Router(tags=["Incidents"])


class TollRange(Schema):
    low: int
    best: int | None
    high: int


class StoredIncident(Schema):
    id: int = Field(description="Not the id that was asked for, if that incident has been merged into this one")
    value: EventJson | None = Field(
        description="Reconciled from the accepted reports, or else from all that are not rejected"
    )
    killed: TollRange | None = None
    wounded: TollRange | None = None
    sources: int = Field(description="Copies of one story count once, and so do the stories of one outlet")
    reports: list[StoredEvent]
    suggested: list[int] = Field(description="Incidents that may be the same occurrence, the likeliest first")


@router.get("/incidents/{id}", response=StoredIncident)
def get_incident(request: HttpRequest, id: Id) -> dict[str, Any]:
    require(request, VIEWER)
    overview = Overview.of(get_object_or_404(Incident, pk=id).current().pk)
    return {
        "id": overview.id,
        "value": overview.dossier and without_spans(overview.dossier.event.to_json()),
        **overview.tolls,
        "sources": overview.sources,
        "reports": overview.records,
        "suggested": [match.other.incident_id for match in overview.suggestions],
    }
