"""Where the API, its description and its reference page are served."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path

from analyst_ui.access import VIEWER, require, require_token_or_login
from analyst_ui.api.root import api, description
from analyst_ui.errors import wrong_method_in_json


def reference(request: HttpRequest) -> HttpResponse:
    require(request, VIEWER)
    return render(request, "api.html")


@login_not_required
def openapi(request: HttpRequest) -> HttpResponse:
    """Serve the OpenAPI document to the reference page, by session, and to client generators, by token."""
    require_token_or_login(request)
    return JsonResponse(description())


api_urls = api.urls
for route in api_urls[0]:  # each asks for a token instead
    route.callback = login_not_required(wrong_method_in_json(route.callback))  # type: ignore[arg-type]

urlpatterns = [
    path("api/docs", reference, name="api_docs"),
    path("api/openapi.json", openapi, name="openapi"),
    path("api/", api_urls),
]
