"""What people are told when the server cannot do what they asked."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from chainapp.outages import is_disk_full, is_outage

BUG = "The fault is in the server, and its log has the cause. Try again, and tell an admin if it goes on."
DISK_FULL = "The server's disk is full, so this was not saved. Tell an admin, and try again when there is room."
NO_DATABASE = "The database cannot be used just now. Nothing that was saved is lost. Try again in a moment."


def server_error(request: HttpRequest) -> HttpResponse:
    cause = _cause(sys.exception())
    status = 500 if cause == BUG else 503
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    if request.headers.get("HX-Request"):
        return HttpResponse(cause, content_type="text/plain", status=status)
    # Without the request, since showing who is signed in needs the database.
    return HttpResponse(render_to_string("500.html", {"cause": cause}), status=status)


def _cause(error: BaseException | None) -> str:
    if error is None or not is_outage(error):
        return BUG
    return DISK_FULL if is_disk_full(error) else NO_DATABASE
