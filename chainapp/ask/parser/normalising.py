"""Reducing the ways of saying one thing to one, before the rules that build a query."""

from dataclasses import replace

from chainapp.ask.fields import FIELDS
from chainapp.ask.parser.tagging import TaggedQuestion
from chainapp.ask.query import QueryError
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.vocabulary import demonyms

_SYNONYMS = {
    r"most recent(?:ly)?|most up to_date": "latest",
    r"most (?:deadly|lethal|fatal|dangerous|serious|severe)|bloodiest|worst(?! TYPE| affected)": "deadliest",
    r"(?:when|where) and (?:when|where)": "list",
    r"NOT (?:been )?(?:attributed|linked) to (?:any|a) DIM": "unattributed",
    r"(?<=least )(?:deadly|lethal)": "deadliest",
    r"(?:worst|hardest) affected|hardest": "most",
    r"more (?:deadly|lethal|dangerous)": "deadlier",
}
# Words that only say what kind of thing a name beside them is, or that open a question politely.
_IDLE = (
    r"^(?:can|could|would|will) you(?: please)?(?: tell (?:me|us)| check| say)?",
    r"^(?:do (?:you|we)(?: happen to)? know|is it known|(?:please )?tell (?:me|us)|check)(?= if| whether| wh| how)",
    r"(?<=for )what happened to",
    r"armed(?= TYPE)",
    r"(?<!which )(?<!what )(?:the DIM of|the DIM) (?P<keep>PLACE|DATE|NAME)",
    r"(?:in|from|by) (?:any |all |the )?(?:other )?DIM (?P<keep>EXCEPT|OUTSIDE)",
    r"(?<!part )(?:in|across) the DIM(?=$| in| ,)",
)

_KINDS_OF_NAME = {"PLACE": ("town", "province", "place"), "NAME": ("organization",)}
_UNARMED = ("protest", "strike", "riot", "robbery")  # of which the biggest is not the deadliest


def normalise(question: TaggedQuestion) -> None:
    for pattern, tag in _SYNONYMS.items():
        while found := question.find(pattern):
            question.merge(found.at, tag)
    if question.find("list") and question.question.says("when") and question.question.says("where"):
        question.question = replace(question.question, answer_type="events")
    _read_worst(question)
    _read_fields(question)
    if question.find(r"and (?:who|whom|where|when|which|how|what)"):
        raise QueryError("Ask one question at a time.")
    for pattern in _IDLE:
        question.take_all(pattern)


def _read_worst(question: TaggedQuestion) -> None:
    if found := question.find(r"(?:worst|biggest|largest) (?P<noun>TYPE|EVENT)"):
        if found["noun"].words.lower() == "hit":
            question.merge(found.at, "most")
        elif found["noun"].tag == "EVENT" or found["noun"].value.meanings[0] not in _UNARMED:
            question.retag(found.at.start, "deadliest")


def _read_fields(question: TaggedQuestion) -> None:
    """Tell a field's name from the same word in "did not target police" and "Borno state", and join those of one."""
    verb = question.find(r"(?:NOT|to|that|TYPE|EVENT|NAME) (?P<verb>DIM) (?:[a-z]+s|the|a|police|NAME)")
    if verb and verb["verb"].words.lower() == "target":
        question.retag(verb.groups["verb"].start, "against")
    for at, token in enumerate(question.tokens):
        is_kind = token.tag == "DIM" and token.value in _KINDS_OF_NAME.get(question.tag(at - 1), ())
        if is_kind and not question.is_plural(at) and question.tag(at - 2) not in ("which", "what"):
            question.used.add(at)
        beside = (question.tokens[other] for other in (at - 1, at + 1) if question.tag(other) == "CHOICE")
        if token.tag == "DIM" and any(one.value[0] == token.value for one in beside):  # "with the disease cholera"
            question.used.add(at)
        is_in_country = question.tag(at + 1) == "DIM" and question.tokens[at + 1].value in _KINDS_OF_NAME["PLACE"]
        if is_in_country and token.tag in demonyms():  # "Nigerian towns", but not "Russian attacks"
            question.retag(at, "PLACE", ("country", country_name(demonyms()[token.tag])))
    pair = r"(?P<one>TOLL)(?: PEOPLE)? (?:or|and|/|plus)(?: how many)?(?: were)? (?P<other>TOLL)"
    found = question.find(rf"{pair}(?! NUM| more| at least| over)")
    if found and {found["one"].value, found["other"].value} == {"killed", "wounded"}:
        question.merge(found.at, "TOLL", "casualties")
    for at, token in enumerate(question.tokens[:-1]):
        row = FIELDS[token.value] if token.tag == "DIM" and question.tag(at + 1) == "NAME" else None
        if row and row.own and row.kind == "names" and question.tag(at - 1) not in ("which", "what"):
            question.used.add(at)  # "with the supplier Acme"
    if (found := question.find(r"DIM of (?P<dim>DIM)")) and found.tokens[found.at.start].value == "type":
        question.merge(found.at, "DIM", found["dim"].value)  # "what kind of weapon"
