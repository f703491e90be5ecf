"""Questions that ask for events, for their values in a field, or for yes or no."""

from chainapp.ask.fields import FIELDS
from chainapp.ask.parser.tagging import Found, TaggedQuestion
from chainapp.ask.query import QueryError, TableQuery
from chainapp.ask.scope import OUT_OF_SCOPE

ASKED_FIELDS = ("perpetrator", "organization", "victim", "target", "weapon", "place", "country", "date")
_LISTING = "list|show|give|find|display|get|describe|summari[sz]e|pull_up|bring_up|search|any"
# Where "what" asks for events. Elsewhere it stays unused: "what caused the fire?", "what were they protesting about?".
_WHAT_HAPPENED = (
    r"what(?= (?:else )?(?:has |have |is |was )?(?:been )?(?:happen|going_on|went_on|took_place|occurred)"
    r"| (?:do|can) (?:we|you)| (?:did|has|have) (?:the )?NAME(?: been)? (?:do|done|doing))"
    r"|what(?! caused| led_to| (?:is|was|are|were) PEOPLE)"
    r"(?=(?: (?:is|was|are|were))?(?: (?!of |for )\S+){0,4}? (?:TYPE|EVENT)\b(?! (?:against|about|over|for)$))"
)


def find_yes_no(question: TaggedQuestion) -> Found | None:
    return question.find(
        r"^(?:_ |, )*(?:is|are|was|were|did|do|does|has|have|had|if|whether)(?! you| it known| we know)"
    )


def take_yes_no(question: TaggedQuestion) -> TableQuery | None:
    if not find_yes_no(question) or question.find("PEOPLE(?: been)? (?:blamed|accused|suspected)"):
        return None
    if question.find("all"):
        raise QueryError("I could not work “all” into a query.")
    question.take("if|whether")
    return TableQuery("exists")


def take_lookup(question: TaggedQuestion) -> TableQuery:
    """The values of a field, or else the events themselves."""
    parsed = question.question
    asked = question.find(
        r"(?P<wh>which|what)(?: other| (?:is|are|was|were) the(?: _)*)?(?: (?P<keep>PLACE))? (?P<dim>DIM)(?: or DIM)?"
    )
    asked = asked or question.find(rf"^(?:_ )*(?:{_LISTING}|name)(?: me| us)?(?: all)?(?: the)? (?P<dim>DIM)")
    if asked:
        question.used.update(set(asked.at) - set(asked.groups.get("keep", ())))
        name, is_one = asked["dim"].value, not question.is_plural(asked.groups["dim"].start)
        if FIELDS[name].is_time and (is_one or name == "day"):
            return TableQuery("values", "date")
        return TableQuery("values", "place" if is_one and name in ("town", "province") else name)
    if parsed.answer_type == "other":
        raise QueryError(OUT_OF_SCOPE)
    if parsed.answer_type in ASKED_FIELDS and (phrase := _question_phrase(question)):
        question.used.update(at for at in phrase if question.tag(at) not in ("PLACE", "DATE", "NAME", "TYPE"))
        # "Which shooting was claimed?" asks for the shooting, and "which embassy was bombed?" for the target.
        if not (parsed.answer_type == "target" and question.is_noun(phrase[-1] + 1)):
            question.take(r"what(?= (?:is|was|are|were) _)")  # "what was the scene of"
            return TableQuery("values", parsed.answer_type)
    question.take(_WHAT_HAPPENED)
    return TableQuery("events")


def _question_phrase(question: TaggedQuestion) -> list[int]:
    """The positions of "who" or "in which town", unless they open a clause: "attacks where nobody died"."""
    text, characters = question.question.text, question.question.question_phrase
    phrase = [at for at, token in enumerate(question.tokens) if text.starts[token.at.start] in characters]
    if not phrase:
        return []
    follows_noun = question.is_noun(phrase[0] - 1) and text.word(question.tokens[phrase[0]].at.start - 1).isalpha()
    return [] if follows_noun and phrase[-1] < len(question.tokens) - 1 else phrase
