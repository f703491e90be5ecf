"""Each field of an incident, with the words of the reports for it and against it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chainapp.core.folding import fold
from chainapp.events import ROLES, Span
from chainapp.incidents.fields import FIELDS, TOLLS, span_of, value_of, wording
from chainapp.incidents.reconciling import Dossier
from chainapp.incidents.report_text import OPENING, ReportText
from chainapp.incidents.words import sentence_around
from chainapp.nlp.tokens import analyse
from chainapp.nlp.tolls import find_tolls

MAX_QUOTES = 5  # for one value


class Quote(NamedTuple):
    report: ReportText
    copies: int  # other reports that carry the same story and give the same value
    before: str = ""
    match: str = ""
    after: str = ""


@dataclass(frozen=True)
class Claim:
    """One value, and the reports that give it."""

    wording: str
    sources: int
    quotes: list[Quote]  # one for each source, the latest first
    is_chosen: bool
    agrees: bool


@dataclass(frozen=True)
class Finding:
    field: str
    wording: str
    basis: str  # see Dossier.basis
    claims: list[Claim]
    offers_more: bool  # an analyst's value stays, and a report that is no older and is not accepted gives another

    @property
    def supporting(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.agrees]

    @property
    def opposing(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.agrees]


def findings(dossier: Dossier) -> list[Finding]:
    fields = (*TOLLS, *(field for field in FIELDS if field not in TOLLS))
    return [_finding(dossier, field) for field in fields if dossier.stating(field) or field in dossier.held]


def _finding(dossier: Dossier, field: str) -> Finding:
    chosen, basis = wording(dossier.event, field), dossier.basis(field)
    givers: dict[str, list[ReportText]] = defaultdict(list)
    for report in sorted(dossier.stating(field), key=lambda one: (one.published, one.id), reverse=True):
        givers[wording(report.event, field)].append(report)
    claims = [
        Claim(
            words,
            dossier.sources(some),
            _quotes(dossier, some, field),
            words == chosen,
            dossier.supports(some[0].event, dossier.event, field),
        )
        for words, some in givers.items()
    ]
    claims.sort(key=lambda claim: (not claim.is_chosen, -claim.sources))
    latest = max((one.published[:10] for one in givers.get(chosen, ())), default="")
    dissent = (one for claim in claims if not claim.agrees for one in givers[claim.wording])
    is_new = any(one.id not in dossier.accepted and (one.published or latest) >= latest for one in dissent)
    return Finding(field, chosen, basis, claims, is_new and basis in ("set", "accepted"))


def _quotes(dossier: Dossier, reports: Sequence[ReportText], field: str) -> list[Quote]:
    by_source: dict[int, list[ReportText]] = defaultdict(list)
    for report in reports:
        by_source[dossier.source_of[report.id]].append(report)
    return [_quote(first, len(copies), field) for first, *copies in list(by_source.values())[:MAX_QUOTES]]


def _quote(report: ReportText, copies: int, field: str) -> Quote:
    text, span = report.text, span_of(report.event, field) or _looked_up(report, field)
    if not span:
        return Quote(report, copies, report.lead if field in ("type", "date") else "")
    sentence = sentence_around(text, span)
    return Quote(
        report, copies, text[sentence.start : span.start], text[span.start : span.end], text[span.end : sentence.end]
    )


def _looked_up(report: ReportText, field: str) -> Span | None:
    """Search the text for a value that has no span, as one that was typed or taught does not."""
    value, opening = value_of(report.event, field), report.text[:OPENING]
    if field in TOLLS:
        return next((one.span for one in find_tolls(analyse(opening)) if (one.kind, one.count) == (field, value)), None)
    if field not in (*ROLES, "place"):
        return None
    name = (value[0] if field in ROLES else value).name
    start = fold(opening).find(fold(name))
    return Span.of(opening, start, start + len(name)) if name and start >= 0 else None
