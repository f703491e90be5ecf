"""Who may call the API, how often and with how much."""

from django.conf import settings
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from chainapp.models import User
from chainapp.registry.rates import Rate
from chainapp.review.accounts import token_user

REQUESTS = Rate("API requests", most=settings.API_REQUESTS_A_MINUTE, seconds=60)


class Token(HttpBearer):
    """Authenticates by token only. A cookie does not count, so another site cannot make a browser call the API."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := token_user(token):
            REQUESTS.spend(str(user.pk))
            _check_size(request)
            request.user = user
        return user


def _check_size(request: HttpRequest) -> None:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
        raise HttpError(413, f"A request may have at most {limit:,} bytes.")
