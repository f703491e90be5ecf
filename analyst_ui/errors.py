"""What people are told when the server cannot do what they asked."""

import sys
from collections.abc import Callable
from functools import wraps

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from chainapp.db.outages import is_disk_full, is_outage

BUG = "The fault is in the server, and its log has the cause. Try again, and tell an admin if it goes on."
DISK_FULL = "The server's disk is full, so this was not saved. Tell an admin, and try again when there is room."
NO_DATABASE = "The database cannot be used just now. Nothing that was saved is lost. Try again in a moment."
UNKNOWN_HOST = (
    "The desk does not answer to this host name. An admin has to set CHAINAPP_PUBLIC_URL to the address that people "
    "type, and restart it."
)
UNREADABLE = "The request is malformed, or past a limit on its size or its number of files."
NO_PAGE = "The link may be mistyped, or what it led to has been deleted."
NO_ROUTE = "There is no such route. /api/docs lists them."


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = UNKNOWN_HOST if isinstance(exception, DisallowedHost) else UNREADABLE
    return _told(request, 400, "That request was refused", cause)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _told(request, 404, "Nothing at this address", NO_ROUTE if _is_for_api(request) else NO_PAGE)


def wrong_method_in_json(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Wrap a view so that a wrong method is refused in JSON. Django Ninja uses plain text, with no hook for it."""

    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: object) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code != 405:
            return response
        allowed = response["Allow"]
        return JsonResponse({"detail": f"This route takes only {allowed}."}, status=405, headers={"Allow": allowed})

    return wrapped


def server_error(request: HttpRequest) -> HttpResponse:
    cause = _cause(sys.exception())
    return _told(request, 500 if cause == BUG else 503, "Something went wrong", cause)


def _is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _told(request: HttpRequest, status: int, heading: str, cause: str) -> HttpResponse:
    if _is_for_api(request):
        return JsonResponse({"detail": cause}, status=status)
    if request.headers.get("HX-Request"):
        return HttpResponse(cause, content_type="text/plain", status=status)
    # Without the request, since showing who is signed in needs the database.
    return HttpResponse(render_to_string("error.html", {"heading": heading, "cause": cause}), status=status)


def _cause(error: BaseException | None) -> str:
    if error is None or not is_outage(error):
        return BUG
    return DISK_FULL if is_disk_full(error) else NO_DATABASE
