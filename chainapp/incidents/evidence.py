"""Each field of an incident, with the words of the reports for it and against it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chainapp.events import Codebook
from chainapp.incidents.fields import FIELDS, TOLLS, field_names, title_of, wording
from chainapp.incidents.reconciling import Dossier, stating
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.words import sentence_around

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
    quotes: list[Quote]  # one for each story, the latest first
    is_chosen: bool
    agrees: bool


@dataclass(frozen=True)
class Finding:
    field: str
    title: str
    wording: str
    basis: str  # see Dossier.basis
    claims: list[Claim]
    offers_more: bool  # an analyst's value stays, and a report that is no older and is not accepted gives another
    lapsed: str  # a value that an analyst took from a report, and that no report gives any more

    @property
    def supporting(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.agrees]

    @property
    def opposing(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.agrees]


def shown_fields(codebook: Codebook) -> list[str]:
    """The tolls and the desk's own fields first."""
    return sorted(field_names(codebook), key=lambda name: name in FIELDS and name not in TOLLS)


def findings(dossier: Dossier) -> list[Finding]:
    decided = {*dossier.held, *dossier.lapsed}
    fields = shown_fields(dossier.codebook)
    return [_finding(dossier, field) for field in fields if field in decided or stating(dossier.reports, field)]


def _finding(dossier: Dossier, field: str) -> Finding:
    chosen, basis = wording(dossier.event, field), dossier.basis(field)
    givers: dict[str, list[ReportText]] = defaultdict(list)
    for report in sorted(stating(dossier.reports, field), key=lambda one: (one.published, one.id), reverse=True):
        givers[wording(report.event, field)].append(report)
    claims = [
        Claim(
            words,
            dossier.provenance.count(some),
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
    lapsed = wording(dossier.lapsed[field], field) if field in dossier.lapsed else ""
    offers_more = is_new and basis in ("set", "accepted")
    return Finding(field, title_of(field, dossier.codebook), chosen, basis, claims, offers_more, lapsed)


def _quotes(dossier: Dossier, reports: Sequence[ReportText], field: str) -> list[Quote]:
    by_story: dict[int, list[ReportText]] = defaultdict(list)
    for report in reports:
        by_story[dossier.provenance.story_of[report.id]].append(report)
    return [_quote(first, len(copies), field) for first, *copies in list(by_story.values())[:MAX_QUOTES]]


def _quote(report: ReportText, copies: int, field: str) -> Quote:
    text, span = report.text, report.span_of(field)
    if not span:
        return Quote(report, copies, report.lead if field in ("type", "date") else "")
    sentence = sentence_around(text, span)
    return Quote(
        report, copies, text[sentence.start : span.start], text[span.start : span.end], text[span.end : sentence.end]
    )
