"""Visiting other people's sites politely: by their robots.txt (RFC 9309), and with a pause between visits."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from protego import Protego

from chainapp.errors import UserError
from chainapp.intake.decoding import decode
from chainapp.intake.limits import MARKUP_BYTES, ROBOTS_BYTES
from chainapp.intake.text import storable
from chainapp.intake.web import USER_AGENT, HttpStatusError, fetch, web_address
from chainapp.models import Site

PAUSE = 1.0  # seconds, unless robots.txt asks for more
_LONGEST_PAUSE = 86_400
_RULES_KEPT = timedelta(days=1)
_FAILURE_KEPT = timedelta(minutes=10)


def check_allowed(url: str) -> None:
    """Raise UserError unless the site's robots.txt allows this address. A site that fails to give it allows none."""
    site = _site(url)
    if site.rules_expire <= timezone.now():
        _read_rules(site)
    if site.error:
        raise UserError(f"The site's robots.txt could not be read. {site.error}")
    if not Protego.parse(site.rules).can_fetch(url, USER_AGENT):
        raise UserError("The site's robots.txt does not allow it.")


@transaction.atomic
def take_turn(url: str) -> float:
    """Claim a visit to the site now and return 0, or return the seconds until one can be claimed."""
    site, now = Site.objects.select_for_update().get(pk=_site(url).pk), timezone.now()
    if site.next_visit > now:
        return (site.next_visit - now).total_seconds()
    asked = Protego.parse(site.rules).crawl_delay(USER_AGENT) or 0
    site.next_visit = now + timedelta(seconds=min(max(PAUSE, asked), _LONGEST_PAUSE))
    site.save(update_fields=["next_visit"])
    return 0


def stay_away(url: str, wait: timedelta) -> None:
    until = timezone.now() + wait
    Site.objects.filter(pk=_site(url).pk, next_visit__lt=until).update(next_visit=until)


def _site(url: str) -> Site:
    address = web_address(url)
    return Site.objects.get_or_create(origin=f"{address.scheme}://{address.netloc}"[:300])[0]


def _read_rules(site: Site) -> None:
    site.rules = site.error = ""
    try:
        reply = fetch(f"{site.origin}/robots.txt", most_bytes=MARKUP_BYTES)
        site.rules = storable(decode(reply.body[:ROBOTS_BYTES], "utf-8"))
    except UserError as error:
        has_none = isinstance(error, HttpStatusError) and error.status < 500 and error.status != 429
        site.error = "" if has_none else storable(str(error))
    site.rules_expire = timezone.now() + (_FAILURE_KEPT if site.error else _RULES_KEPT)
    site.save(update_fields=["rules", "error", "rules_expire"])
