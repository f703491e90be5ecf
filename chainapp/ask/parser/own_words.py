"""What a question may call a desk's own choices and flags, and which of its own fields a name belongs to."""

from collections import Counter
from collections.abc import Iterator

from chainapp.ask.fields import FIELDS
from chainapp.ask.query import TableQuery
from chainapp.ask.query_field import QueryField
from chainapp.ask.words import is_stop_word
from chainapp.models import EventRecord
from chainapp.nlp.tokens import words_of
from chainapp.nlp.word_lists import is_english_word
from chainapp.registry.knowledge import current_knowledge


def own_rows() -> list[QueryField]:
    return [row for row in FIELDS.values() if row.own]


def choice_phrases(row: QueryField) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each choice under its name, and under a rare word that no other has: "Ebola" for "Ebola virus"."""
    phrases = {words_of(choice): choice for choice in row.choices()}
    counts = Counter(word for words in phrases for word in set(words))
    for words, choice in phrases.items():
        if len(words) > 1 and len(words[0]) > 3 and counts[words[0]] == 1 and not is_english_word(words[0]):
            yield words[:1], choice
    yield from ((words, choice) for words, choice in phrases.items() if not all(map(is_stop_word, words)))


def sides() -> dict[str, str]:
    """The own field that stands for each role, on a desk that codes two actors: the first acts on the second."""
    actors = [row.name for row in own_rows() if row.own and row.own.kind == "actor"]
    if len(actors) < 2:
        return {}
    return {"perpetrator": actors[0], "organization": actors[0], "target": actors[1], "victim": actors[1]}


def with_own_sides(query: TableQuery) -> TableQuery:
    """The query asking for the desk's actors in place of the roles that its codebook leaves out."""
    own = {role: name for role, name in sides().items() if not current_knowledge().codebook.uses(role)}
    return query.but(field=own.get(query.field, query.field), group_by=own.get(query.group_by, query.group_by))


def rows_naming(name: str) -> list[QueryField]:
    """The desk's own fields of names in which some event has this one."""
    rows = (row for row in own_rows() if row.kind == "names")
    return [row for row in rows if row.where and EventRecord.objects.filter(row.where(name)).exists()]
