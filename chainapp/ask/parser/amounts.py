"""Questions that ask for a number: of events, of values or of people, a toll or a share."""

from typing import Literal

from chainapp.ask.fields import BUILT_IN
from chainapp.ask.parser.lookups import ASKED_FIELDS, find_yes_no
from chainapp.ask.parser.tagging import TaggedQuestion, phrases
from chainapp.ask.query import QueryError, TableQuery

HOW_MANY = r"how many|(?:number|count|tally|amount|sum|frequency) of|^(?:count|tally|total)(?: up)?|(?:sum|add) up"
_BE = "(?:was|were|is|are|got|get|(?:has|have|had)(?: been)?|been|being|reportedly|reported|left|in|total)"
_COUNTABLE = ("country", "continent", "place", "town", "province", "organization", "type", "month", "year")


def take_share(question: TaggedQuestion) -> tuple[TableQuery, int] | None:
    """A share of events, and the position at which the part starts: "what share of attacks | were claimed?"."""
    found = question.take(
        r"(?:what(?: is| was)?(?: the)? )?(?:percentage|percent|per cent|%|share|proportion|fraction) of"
    )
    if not found:
        return None
    noun = next((at for at in range(found.at.stop, len(question.tokens)) if question.is_noun(at)), None)
    if noun is None or any(question.tag(at) in ("TOLL", "PEOPLE") for at in range(found.at.stop, noun)):
        raise QueryError("I can give a share only of events.")
    verbs = (at for at in range(noun + 1, len(question.tokens)) if question.is_verb(at))
    return TableQuery("share"), next(verbs, noun + 1)


def take_amount(question: TaggedQuestion) -> TableQuery | None:
    """A count of events or of a field's values, a toll, or a count of people of some kind."""
    if question.take(r"how (?:often|frequently|common)"):
        return TableQuery("count")
    if question.take(r"how (?:deadly|lethal)"):
        return TableQuery("sum", "killed")
    if not (how_many := question.take(HOW_MANY)):
        return _take_toll(question) if _opens_with_toll(question) else None
    question.take(r"what(?= (?:is|was|are|were) (?:\S+ ){1,3}?_)")
    at = how_many.at.stop
    while question.tag(at) in ("of", "the", "these", "those", "different", "distinct", "separate", "total", "_"):
        at += 1
    stop = at
    while _is_in_subject(question, stop):
        stop += 1
    head = stop - 1
    if question.tag(head) == "DIM" and head >= at:
        if (name := question.tokens[head].value) in BUILT_IN and name not in _COUNTABLE:
            raise QueryError(f"I cannot count “{question.tokens[head].words}”.")
        question.used.add(head)
        return TableQuery("distinct", name)
    if any(map(question.is_noun, range(at, stop))) and question.is_noun(head) and question.tag(stop) != "PEOPLE":
        is_toll = question.tag(stop) == "TOLL" and question.is_plural(stop) and not question.is_plural(head)
        return _take_toll(question) if is_toll else TableQuery("count")
    is_of_events = any(question.is_noun(one) and question.is_plural(one) for one in range(how_many.at.start))
    if at == stop and is_of_events and not question.find("PEOPLE|TOLL"):  # "Of the attacks, how many were claimed?"
        return TableQuery("count")
    return _take_people(question, range(at, stop))


def _is_in_subject(question: TaggedQuestion, at: int) -> bool:
    tag = question.tag(at)
    if question.is_noun(at - 1) and question.is_plural(at - 1) and question.tag(at - 2) != "":
        return False
    if tag == "DIM" or question.is_noun(at) or tag in ("PLACE", "NAME", "CHOICE", "NOT", "DATE"):
        return question.tag(at - 1) != "DIM"
    is_modifier = at in question.used or tag in ("terrorist", "terror", "recorded", "reported", "documented")
    if is_modifier:
        return question.is_noun(at + 1)
    return tag.islower() and tag not in phrases("filler") | phrases("operators") and not question.is_verb(at)


def _take_people(question: TaggedQuestion, subject: range) -> TableQuery:
    """A toll has the number only if the subject is anybody: not in "how many teachers were killed?"."""
    nouns = [at for at in subject if question.tag(at).islower()]
    who = " ".join(question.tokens[at].words for at in nouns).lower()
    question.used.update(nouns)
    verb = question.find(rf"^(?:\S+ ){{{subject.stop}}}(?:PEOPLE )?(?:{_BE} )*(?P<verb>\S+)")
    at = verb.groups["verb"].start if verb else -1
    is_fate = question.is_verb(at) and question.tag(at) not in phrases("filler") and question.tag(at) != "TOLL"
    is_kidnap_victims = who == "victims" and "kidnap" in question.tokens[subject.start].words.lower()
    if (who in ("hostages", "captives") or is_kidnap_victims) and not question.find("TOLL"):
        question.take("taken|seized")
        return TableQuery("people", fate="kidnapped")
    who = "" if who in ("victims", "hostages") and (is_fate or question.find("TOLL")) else who
    if is_fate and question.tag(at + 1) != "TOLL":
        question.used.add(at)
        return TableQuery("people", who=who, fate=question.tokens[at].words.lower())
    if toll := _take_toll(question):
        return toll if not who else TableQuery("people", who=who, fate=toll.field)
    verbs = [at for at in question.unused() if question.tag(at) == "TYPE" and not question.is_noun(at)]
    if verbs:  # "How many people did they kidnap?"
        question.used.add(verbs[0])
        return TableQuery("people", who=who, fate=question.tokens[verbs[0]].words.lower())
    if not who or who == "victims":
        raise QueryError("Say what befell them: killed, wounded, kidnapped or arrested, for example.")
    return TableQuery("people", who=who)


def _opens_with_toll(question: TaggedQuestion) -> bool:
    """Whether a toll is the subject, as in "deaths in Mali" and not in "attacks with deaths"."""
    toll = question.find("TOLL")
    nouns = (at for at in range(toll.at.start if toll else 0) if question.is_noun(at))
    is_subject = all(question.tag(at + 1) == "TOLL" and not question.is_plural(at) for at in nouns)
    asked = question.question.answer_type
    # "What were the casualties?" asks for a number, and "who were the casualties?" for names.
    is_number = asked not in ASKED_FIELDS or (asked == "victim" and not question.find("who|whom|which|name|list"))
    return bool(toll) and is_subject and is_number and not find_yes_no(question)


def _take_toll(question: TaggedQuestion) -> TableQuery | None:
    if not (found := question.take(r"(?P<toll>TOLL)")):
        return None
    name, at = found["toll"].value, found.at.start
    question.take(r"what(?= (?:is|was|are|were)\b)")
    question.used.update(at for at in question.unused() if question.tokens[at].value == name)
    # "Civilian deaths" and "deaths among police" are not the whole toll.
    for other in (at - 1, at + 2 if question.tag(at + 1) in ("of", "among") else -1):
        if other in question.unused() and question.tag(other).islower() and question.is_person(other):
            question.used.add(other)
            return TableQuery("people", who=question.tokens[other].words.lower(), fate=name)
    return TableQuery(take_average(question), name)


def take_average(question: TaggedQuestion) -> Literal["sum", "average"]:
    is_average = [question.take(r"per (?P<keep>TYPE|EVENT)"), question.take(r"average|mean|avg")]
    if is_average[1]:
        question.take(r"each (?P<keep>TYPE|EVENT)")
    return "average" if any(is_average) else "sum"
