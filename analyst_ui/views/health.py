"""Routes for monitors."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import path
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from analyst_ui.access import require_token_or_login
from chainapp.dashboard.metrics import DeskMetrics
from chainapp.models import Job


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    """The health check. It does not ask the broker: without one, pages work and no work is lost."""
    try:
        Job.objects.exists()
    except DatabaseError:
        return HttpResponse("The database cannot be reached.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    require_token_or_login(request)
    registry = CollectorRegistry()
    registry.register(DeskMetrics())
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


urlpatterns = [path("healthz", healthz, name="healthz"), path("metrics", metrics, name="metrics")]
