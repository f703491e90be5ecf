"""Finding the incident that some words describe, such as "the killing of the mayor of Pasto"."""

import math
from dataclasses import replace
from itertools import chain
from typing import cast, get_args

from django.db.models import Q, QuerySet

from chainapp.ask.answer_types import AnswerType
from chainapp.ask.archive import DocumentArchive
from chainapp.ask.matching import SourcedEvent, fit
from chainapp.ask.question import Question, parse
from chainapp.models import EventRecord
from chainapp.nlp.stems import stems_of
from chainapp.search.filters import EventFilter
from chainapp.search.paging import page_of

_SEARCHED, _FILTERED = 20, 100  # documents and events that are compared with a description
_MARGIN = 0.9  # of the best fit, below which an event is taken to be another one
_SHARPNESS = 25  # so that one event that fits better outweighs several that fit a little worse


def described(words: str, asked: str, among: QuerySet[EventRecord], archive: DocumentArchive) -> dict[int, float]:
    """A weight for each incident that fits, through any of its reports. `asked` is the field that is wanted of it."""
    answer_type = "organization" if asked == "claimant" else asked if asked in get_args(AnswerType) else "events"
    question = replace(parse(words, archive.knowledge.types.parents), answer_type=cast(AnswerType, answer_type))
    if not (question.terms or question.cues):
        return {}
    aliases = archive.aliases_in(question)
    same = {stems_of(alias): [stems_of(other) for other in names] for names in aliases for alias in names}
    idf = {term.word: 0.2 + archive.idf(term.word) for term in question.terms}
    candidates = _candidates(question, [*chain(*aliases)], among, archive)
    archive.load(record.document_id for record in candidates)
    fits: dict[int, float] = {}
    for record in candidates:
        report, lead = SourcedEvent(record.value, archive.passages(record.document_id), same), record.lead or record.pk
        fits[lead] = max(fit(question, report, idf, archive.knowledge.types), fits.get(lead, 0))
    least = _MARGIN * max(fits.values(), default=0)
    return {lead: math.exp(_SHARPNESS * (weight - 1)) for lead, weight in fits.items() if weight > least}


def _candidates(
    question: Question, aliases: list[str], among: QuerySet[EventRecord], archive: DocumentArchive
) -> list[EventRecord]:
    words = [term.word for term in question.terms]
    documents = {*archive.search(words, _SEARCHED), *archive.search(words + aliases, _SEARCHED)}
    reports = list(EventRecord.objects.filter(document__in=documents))
    leads = set(among.filter(pk__in=[one.lead or one.pk for one in reports]).values_list("pk", flat=True))
    # Where the words are common, the best documents by search may be of another place and time, or have no event.
    needed = " ".join(term.word for term in question.needed if term.side != "place")
    newest = page_of(among.filter(Q(*EventFilter(q=needed).linked())), size=_FILTERED).records
    return [*{*newest, *(one for one in reports if (one.lead or one.pk) in leads)}]
