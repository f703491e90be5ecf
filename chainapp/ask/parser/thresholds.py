"""Bounds on a number in a question: "more than 10 dead", "killed nobody", "fatal"."""

from chainapp.ask.fields import FIELDS
from chainapp.ask.parser.tagging import Found, TaggedQuestion
from chainapp.ask.query import Condition, QueryError, as_range

AMOUNT = (
    r"(?:(?P<lead>(?:no |NOT )?(?:more|greater|higher|fewer|less|lower) than|at least|at most|up to|over|above"
    r"|exceed\w*|in excess of|under|below|exactly|[<>](?: =)?) )?(?:between |from )?(?<!top )(?P<low>NUM)"
    r"(?: (?:and |to )?(?P<high>NUM))?(?: PEOPLE)?"
    r"(?: (?P<tail>or (?:more|above|higher|over|fewer|less|below|under)|\+|plus))?(?: PEOPLE)?"
)
_LINK = r"(?: (?:was|were|is|are|being|got|had|have|has|been|reported|of|left|any|a|in|with))*"
_UPWARDS = {"more", "greater", "higher", "over", "above", "exceed", "excess", ">", "least", "+", "plus"}
_INCLUSIVE = {"at", "up", "="}


def take_thresholds(question: TaggedQuestion) -> list[Condition]:
    # A number before any other noun counts that noun: "killed two engineers".
    ends = r"(?=$| (?:[A-Z]{4,}(?<!TYPE)(?<!EVENT)|,|_|and|or|in|on|at|since|by|w\w+|ha\w+|t\w+|d\w+|occur\w*)(?!\S))"
    bounded = question.take_all(rf"{AMOUNT}{_LINK} (?P<toll>TOLL)(?! (?:NUM|more|at least|over))")
    bounded += question.take_all(rf"(?P<toll>TOLL){_LINK} {AMOUNT}{ends}")
    found = [Condition(one["toll"].value, (range_of(one, _is_whole(one["toll"].value)),)) for one in bounded]
    if len({one.field for one in found}) > 1 and question.find("_ or _"):
        raise QueryError("A query cannot ask for one toll or another.")
    nothing = question.take_all(
        rf"(?:NOBODY|no|without|NOT(?: cause| result| involve| leave)?)(?: PEOPLE)?{_LINK} (?P<toll>TOLL)"
        r"(?: any)?(?: PEOPLE)?(?=$| (?![a-z]+s\b)|.*PLACE)"
    )
    nothing += question.take_all(r"(?P<toll>TOLL) (?:NOBODY|no PEOPLE)")
    question.take(r"but(?= _)")
    found += [Condition(one["toll"].value, ("0",)) for one in nothing]
    if fatal := question.take(r"(?<!how )(?:(?P<no>NOT) )?(?:fatal|deadly|lethal)"):
        found.append(Condition("killed", ("0" if "no" in fatal else "1..",)))
    return found


def _is_whole(name: str) -> bool:
    return not FIELDS[name].own


def range_of(amount: Found, is_whole: bool = True) -> str:
    """The range that a match of AMOUNT stands for. Only among whole numbers is "more than 6" from 7."""
    number = amount["low"].value
    if "high" in amount:
        return as_range(*sorted((number, amount["high"].value)))
    words = {amount.tokens[at].tag for name in ("lead", "tail") for at in amount.groups.get(name, ())}
    words = {"exceed" if word.startswith("exceed") else word for word in words} - {"exactly"}
    if not words:
        return str(number)
    is_denied = not words.isdisjoint({"no", "NOT"})
    is_upwards = words.isdisjoint(_UPWARDS) == is_denied
    is_inclusive = is_denied or "tail" in amount or not words.isdisjoint(_INCLUSIVE)
    if not (is_inclusive or (is_whole and isinstance(number, int))):
        return f"{'>' if is_upwards else '<'}{number}"
    return as_range(number + (not is_inclusive), None) if is_upwards else as_range(None, number - (not is_inclusive))
