"""The API as a whole: its routes, its errors and its OpenAPI description."""

from typing import Any

import msgspec
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.parser import Parser

from analyst_ui.api import ask, codebook, documents, events, feedback, incidents
from analyst_ui.api.access import Token
from analyst_ui.api.schemas import Problem
from chainapp.errors import UserError
from chainapp.registry.rates import TooOftenError
from chainapp.review import ConflictError

PROBLEMS = {
    400: "The body is not JSON",
    401: "The token is missing or revoked. Send it as `Authorization: Bearer TOKEN`",
    403: "The token's user lacks the role",
    404: "There is no such thing",
    409: "Someone else changed it first",
    413: "The body is too large",
    422: "A value is wrong",
    429: "Too many requests: wait for Retry-After seconds",
}
_STATUSES = {PermissionDenied: 403, Http404: 404, ConflictError: 409, TooOftenError: 429, UserError: 422}


class StrictParser(Parser):
    """A JSON parser that refuses NaN and lone surrogates, which Python's lets through and no database stores."""

    def parse_body(self, request: HttpRequest) -> Any:
        return msgspec.json.decode(request.body)


api = NinjaAPI(
    title="Chainapp API",
    version="1",
    description="Documents, their events, and feedback on them. Create a token on [your account page](/account/).",
    auth=Token(),
    parser=StrictParser(),
    openapi_url=None,  # served by analyst_ui.views.api, to people who have signed in
    urls_namespace="api",
)
for module in (documents, events, feedback, ask, incidents, codebook):
    api.add_router("", module.router)


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    response = api.create_response(request, {"detail": str(error) or PROBLEMS[status]}, status=status)
    if isinstance(error, TooOftenError):
        response["Retry-After"] = error.seconds
    return response


for kind in _STATUSES:
    api.add_exception_handler(kind, _refuse)


@api.exception_handler(AuthenticationError)
def _unknown_caller(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return api.create_response(request, {"detail": PROBLEMS[401]}, status=401)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    causes = (f"{cause['loc'][-1]}: {cause['msg']}" for cause in error.errors[:10])
    return _refuse(request, UserError("; ".join(causes)))


def description() -> dict[str, Any]:
    """The OpenAPI document. Every route refuses in the same form, so that is added here once."""
    schema = api.get_openapi_schema()
    schema["components"]["schemas"]["Problem"] = Problem.json_schema()
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in schema["paths"].values():
        for method, operation in operations.items():
            for status in PROBLEMS if method == "post" else (401, 404, 413, 422, 429):
                operation["responses"][status] = {"description": PROBLEMS[status], "content": content}
    return schema
