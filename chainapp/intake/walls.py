"""Pages that stand in an article's place: requests for consent or a login, browser checks and redirections."""

import re
from collections.abc import Sequence

_NOTICES = (
    r"\b(?:we|site|website|nous|nos partenaires|utilizamos|usamos|wir)\b.{0,80}\bcookies\b",
    r"\b(?:accept|enable|allow|manage|aceptar)\w* (?:\w+ ){0,3}(?:cookies|javascript|js)\b",
    r"\b(?:turn on|activer|activez|activa|requires?) (?:\w+ )?javascript|javascript (?:is|must be|est|está) ",
    r"checking (?:your browser|if the site)|you(?:['’]re| are) (?:a |not a )?(?:human|robot)|unusual traffic from",
    r"you (?:are being|will be|are not) (?:\w+ )?redirected|(?:don['’]t|do not) have permission to access",
    r"\b(?:subscribe|sign in|log in|register) (?:\w+ ){0,4}to (?:continue|keep reading|read|unlock)",
    r"(?:article|story|content) is (?:\w+ ){0,2}(?:for|to) (?:\w+ )?subscribers",
    r"réservée? aux abonnés|para suscriptores|not available in your (?:country|region|location)",
    r"^\W*(?:redirecting(?: to \S+| you.*)?|redirection(?: en cours)?|redirigiendo|moved permanently)\W*$",
    r"^\W*(?:loading|please wait|just a moment|before you continue.*)\W*$",
    r"^\W*(?:access denied|(?:error )?40[34](?:\W+(?:forbidden|error|(?:page )?not found))?|page not found)\W*$",
)
_NOTICE = re.compile("|".join(_NOTICES), re.I)
_TO_THE_VISITOR = re.compile(r"\b(?:your?|our|we|click|vous|votre|vos|nous|tus?|nuestr\w+|ihre?|wir)\b", re.I)
_LONGEST_WALL = 1500  # characters, besides its notices


def wall_notice(paragraphs: Sequence[str]) -> str:
    """The words with which a short page turns its visitor away, if it does."""
    notices = [paragraph for paragraph in paragraphs if _NOTICE.search(paragraph)]
    is_short = sum(map(len, paragraphs)) - sum(map(len, notices)) < _LONGEST_WALL
    return notices[0] if notices and is_short else ""


def reports_nothing(paragraphs: Sequence[str]) -> bool:
    """Whether there is no sentence besides those that address the visitor."""
    sentences = (one for one in paragraphs if len(one.split()) > 5 or len(one) > 60)
    return all(_NOTICE.search(one) or _TO_THE_VISITOR.search(one) for one in sentences)
