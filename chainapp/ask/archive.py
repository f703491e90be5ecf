"""The desk's documents and names, as answering a question needs them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

from chainapp.ask.passages import Passages, passages_of
from chainapp.ask.question import Question
from chainapp.ask.reply import Evidence
from chainapp.ask.words import is_stop_word
from chainapp.events import Span
from chainapp.events.comparison import index_key
from chainapp.models import ActorAlias, Document, EventRecord, Mention
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.tokens import words_of
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.query import parse
from chainapp.search.ranking import Ranker

LONGEST_NAME = 8  # tokens
MAX_ALIASES = 50
KEPT_DOCUMENTS = 2000
RECENT_EVENTS = 2000  # whose names the reader and the selector know


def registered_names(wordings: Iterable[str]) -> Callable[[str], str]:
    """A function from each of these wordings to the register's name for it, or else to itself."""
    known = ActorAlias.objects.filter(key__in={index_key(wording) for wording in wordings})
    names = dict(known.values_list("key", "actor__name"))
    return lambda wording: names.get(index_key(wording), " ".join(wording.split()))


class DocumentArchive:
    """Search, passages and names for answering. It caches them, so make one for each question or training."""

    def __init__(self) -> None:
        self.knowledge = current_knowledge()
        self.idf = lru_cache(maxsize=None)(self._idf)
        self._ranker = Ranker()
        self._documents: dict[int, Document] = {}
        self.passages = lru_cache(maxsize=KEPT_DOCUMENTS)(self._passages)

    def search(self, words: Sequence[str], limit: int) -> list[int]:
        """The ids of the best documents. Stop words are left out: they take most of the time and add nothing."""
        found = self._ranker.best(" ".join(sorted(word for word in words if not is_stop_word(word))), limit)
        self.load(found)
        return found

    def load(self, documents: Iterable[int]) -> None:
        """Fetch in one query the documents that are about to be read."""
        if len(self._documents) > KEPT_DOCUMENTS:
            self._documents.clear()
        if wanted := set(documents) - self._documents.keys():
            found = Document.objects.only("name", "title", "text", "published").in_bulk(wanted)
            self._documents |= {pk: found.get(pk) or Document() for pk in wanted}  # one may have just been deleted

    def aliases_in(self, question: Question) -> list[list[str]]:
        """All the names of each registered actor that the question mentions."""
        words, telling = question.text.words, {term.index for term in question.needed}
        runs = (range(first, first + length) for first in range(len(words)) for length in range(1, LONGEST_NAME + 1))
        keys = {index_key(" ".join(words[run.start : run.stop])) for run in runs if telling.intersection(run)}
        actors = ActorAlias.objects.filter(key__in=keys).values("actor")
        found = defaultdict(list)
        for actor, wording in ActorAlias.objects.filter(actor__in=actors).values_list("actor", "wording")[:MAX_ALIASES]:
            found[actor].append(wording)
        return list(found.values())

    def aliases_of(self, name: str) -> list[str]:
        same = ActorAlias.objects.filter(actor__aliases__key=index_key(name))
        return list(same.values_list("wording", flat=True)[:MAX_ALIASES])

    def evidence(self, document: int, sentence: int | None, event: int | None = None) -> Evidence:
        row = self._document(document)
        span = Span(0, 0, "") if sentence is None else self.passages(document).sentence(sentence)
        return Evidence(document, row.name, row.title, event, span.start, span.end, span.text)

    def documents_naming(self, word: str, roles: Iterable[str]) -> set[int]:
        """The documents whose accepted events have the word in a name with one of these roles."""
        return {document for role in roles for document in self._naming.get((role, word), ())}

    @cached_property
    def groups(self) -> PhraseMatcher[bool]:
        """The names that analysts have accepted for a group."""
        return PhraseMatcher((words_of(key), True) for role, key, _ in self._accepted if role == "organization")

    @cached_property
    def _naming(self) -> dict[tuple[str, str], set[int]]:
        found = defaultdict(set)
        for role, key, document in self._accepted:
            for word in key.split():
                found[role, word].add(document)
        return found

    @cached_property
    def _accepted(self) -> list[tuple[str, str, int]]:
        accepted = EventRecord.objects.filter(status=EventRecord.Status.ACCEPTED).order_by("-pk")
        mentions = Mention.objects.filter(event__in=accepted.values("pk")[:RECENT_EVENTS])
        return list(mentions.values_list("role", "key", "event__document"))

    def _idf(self, word: str) -> float:
        """Inverse document frequency, scaled from near 0 for a word in every document to 1 for a word in none."""
        count = min(self._ranker.frequencies([term for term, *_ in parse(word).wanted]).values(), default=0)
        size = self._ranker.newest + 2
        return math.log(size / (count + 1)) / math.log(size)

    def _passages(self, document: int) -> Passages:
        row = self._document(document)
        return passages_of(row.text, row.published)

    def _document(self, pk: int) -> Document:
        self.load([pk])
        return self._documents[pk]
