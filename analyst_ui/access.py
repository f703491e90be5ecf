"""Who may do what."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from chainapp.models import User
from chainapp.review.accounts import token_user

VIEWER, ANALYST, ADMIN = User.Role.VIEWER, User.Role.ANALYST, User.Role.ADMIN


def require(request: HttpRequest, role: User.Role) -> User:
    """The signed-in user, if they have at least this role. Every view begins with it."""
    if not isinstance(request.user, User) or request.user.role < role:
        raise PermissionDenied(f"This needs the {role.label.lower()} role.")
    return request.user


def require_token_or_login(request: HttpRequest) -> None:
    """Let through an API token or a session, for routes that both programs and people read."""
    if not token_user(request.headers.get("Authorization", "").removeprefix("Bearer ")):
        require(request, VIEWER)
