"""Users, their roles and their API tokens."""

import hashlib
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from chainapp.errors import UserError
from chainapp.models import ApiToken, RateCount, User
from chainapp.registry.rates import Rate

# The first is low enough to stop guessing, and does not let a stranger elsewhere lock a user out.
LOGINS_AS_USER_FROM_ADDRESS = Rate("failed logins", most=10, seconds=900)
LOGINS_FROM_ADDRESS = Rate("failed logins from this address", most=100, seconds=900)
LOGINS_AS_USER = Rate("failed logins under this name", most=100, seconds=900)


def needs_setup() -> bool:
    """Whether the desk has no admin yet. Once false it stays so, because the last admin cannot be removed."""
    return not _admins().exists()


def setup_path() -> str | None:
    """The URL path at which the first admin is created, or None once there is one."""
    return f"/setup/{_setup_secret()}/" if needs_setup() else None


def is_setup_secret(secret: str) -> bool:
    return constant_time_compare(secret, _setup_secret())


def _setup_secret() -> str:
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


def _admins() -> QuerySet[User]:
    return User.objects.filter(role=User.Role.ADMIN, is_active=True)


def user_called(name: str) -> User | None:
    """The user with this name in any case. The comparison is made here, because SQLite knows only ASCII's cases."""
    key = _caseless(name)
    alike = [pk for pk, other in User.objects.order_by("pk").values_list("pk", "username") if _caseless(other) == key]
    return User.objects.filter(pk__in=alike, username=name).first() or User.objects.filter(pk__in=alike).first()


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


@contextmanager
def login_attempt(username: str, address: str) -> Iterator[None]:
    """Counts as a failed login unless the block ends without an error. Raises TooOftenError past a limit."""
    name = username.casefold()
    limits = {LOGINS_AS_USER_FROM_ADDRESS: f"{address} {name}", LOGINS_FROM_ADDRESS: address, LOGINS_AS_USER: name}
    for rate, subject in limits.items():
        rate.spend(subject)
    yield
    for rate, subject in limits.items():
        rate.refund(subject)


@transaction.atomic
def set_access(user: User, role: int, is_active: bool) -> None:
    """Set a user's role, or deactivate them. Users are never deleted, so that histories keep their names."""
    admins = list(_admins().select_for_update().order_by("pk"))  # two admins must not demote each other at once
    if admins == [user] and not (is_active and role == User.Role.ADMIN):
        raise UserError("This is the last admin. Make someone else an admin first.")
    if is_active != user.is_active:  # on the way back in too, so that nothing from before the removal works again
        _end_access(user)
    user.role, user.is_active = role, is_active
    user.save(update_fields=["role", "is_active"])


def _end_access(user: User) -> None:
    user.api_tokens.all().delete()
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def reset_password(user: User) -> str:
    """Gives the user a new random password, which ends their sessions, and lifts the limits on logins."""
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save(update_fields=["password"])
    RateCount.objects.all().delete()
    return password


@transaction.atomic
def create_token(user: User, name: str) -> str:
    """Create an API token and return its secret. Only a digest is stored, so it cannot be shown again."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # a form that is sent twice at once makes one
    if user.api_tokens.filter(name=name).exists():
        raise UserError(f"You already have a token called “{name}”. Revoke it, or choose another name.")
    secret = f"chainapp_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def token_user(secret: str) -> User | None:
    token = ApiToken.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    if token is None:
        return None
    if token.last_used != (today := timezone.localdate()):
        ApiToken.objects.filter(pk=token.pk).update(last_used=today)
    return token.user


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would only slow every request.
    return hashlib.sha256(secret.encode()).hexdigest()
