"""SearXNG as a second source. What it finds is stored and read like any other document, and so joins the archive."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

import msgspec
from django.db import transaction

from chainapp.core.environment import option
from chainapp.documents.storing import store
from chainapp.errors import UserError
from chainapp.events import Event, Submission
from chainapp.extraction.remote.endpoint import Endpoint, parsed
from chainapp.incidents.archive import RESULTS, ReportArchive
from chainapp.incidents.live import live_matcher
from chainapp.incidents.matching import SUGGEST_THRESHOLD, logit
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.words import content_words
from chainapp.intake.reading import read_url
from chainapp.intake.rows import submission_of
from chainapp.models import Document, WebSearch
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.rates import Rate, TooOftenError

SOURCE = "SearXNG"
MAX_KEPT = 3  # results for one document
_DAY = 24 * 60 * 60


class _Result(msgspec.Struct):
    url: str = ""
    title: str | None = None
    content: str | None = None
    published: str | None = msgspec.field(default=None, name="publishedDate")


class _Reply(msgspec.Struct):
    results: list[_Result]


def is_configured() -> bool:
    return bool(option("SEARXNG_URL", ""))


def search_web(keys: Sequence[str]) -> None:
    """Search once for each document that waits for review. Only words of its headline and its place are sent."""
    waiting = Document.objects.filter(pk__in=keys, review=Document.Review.WAITING, websearch=None)
    for reports in ReportArchive().of(list(waiting.values_list("pk", flat=True))) if is_configured() else ():
        for source in reports[:1]:
            try:
                Rate("SearXNG queries", option("SEARXNG_DAILY_QUERIES", 500), _DAY).spend("all")
            except TooOftenError:
                return
            found = [one for result in _likeliest(source, _ask(source)) for one in _read(result)]
            with transaction.atomic():
                # What a search brought in starts no search of its own, or there would be no end to them.
                done = [source.document, *(document.pk for document, is_new in store(found, SOURCE) if is_new)]
                WebSearch.objects.bulk_create([WebSearch(document_id=pk) for pk in done], ignore_conflicts=True)


def _ask(source: ReportText) -> list[_Result]:
    # Words alone, because SearXNG reads "!" and ":" as commands, and one of them sends the query on to another site.
    about = f"{source.headline} {source.event.place.name if source.event.place else ''}"
    query = " ".join(list(dict.fromkeys(word.written for word in content_words(about)))[:30])
    form = urlencode({"q": query, "format": "json"}).encode()
    reply = Endpoint.configured("SEARXNG").post(form, "application/x-www-form-urlencoded", "/search")
    return parsed(reply, _Reply).results[:RESULTS]


def _likeliest(source: ReportText, results: Sequence[_Result]) -> list[_Result]:
    """The few results whose snippets match the source best."""
    blank = replace(source, event=Event(source.event.type))
    snippets = [
        replace(blank, document=-at, title=one.title or "", text=one.content or "") for at, one in enumerate(results)
    ]
    log_odds = live_matcher().log_odds(source, snippets, current_knowledge().types)
    ranked = sorted(zip(log_odds, results, strict=True), key=lambda pair: -pair[0])
    own = Document.objects.filter(pk=source.document).values_list("url", flat=True).first()
    return [result for value, result in ranked if value >= logit(2 * SUGGEST_THRESHOLD) and result.url != own][
        :MAX_KEPT
    ]


def _read(result: _Result) -> list[Submission]:
    """The page or, where it cannot be had, its snippet."""
    pages = [one for one in read_url(result.url) if isinstance(one, Submission)][:1]
    row = {"text": result.content, "title": result.title, "url": result.url, "published": result.published}
    with suppress(UserError):
        return pages or [submission_of(row, result.url)]
    return []
