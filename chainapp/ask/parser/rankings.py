"""Groupings, comparisons and orders: "by month", "more than in Mali", "the deadliest"."""

from chainapp.ask.fields import FIELDS
from chainapp.ask.parser.amounts import HOW_MANY, take_average
from chainapp.ask.parser.tagging import TaggedQuestion, phrases
from chainapp.ask.parser.thresholds import AMOUNT, range_of
from chainapp.ask.query import BY_MEASURE, MAX_ANSWERS, Condition, QueryError, TableQuery

SEVERAL = 5  # answers to "the deadliest attacks"
_MOST = "most|highest|greatest|largest|biggest|top|leading|main|busiest|commonest|maximum|peak"
_LEAST = "fewest|least|lowest|smallest|rarest|minimum"
_PERIODS = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year"}
_PERIODS |= {"annual": "year", "annually": "year", "timeline": "month", "trend": "month"}


def take_grouping(question: TaggedQuestion) -> str:
    """The field of "by country", "monthly" and their like."""
    if found := question.take(r"(?:from )?(?P<dim>DIM) (?:by|to|on|over) DIM(?! \w*DIM)"):
        if found["dim"].value == found.tokens[found.at[-1]].value:
            question.take(r"how (?:did|has|have|do|does)")
            question.take(r"chang\w+|evolv\w+|var(?:y|ied)|develop\w*")
            return found["dim"].value
        question.used -= set(found.at)
    question.take_all(r"breakdown|broken down|break|down|distribution|distributed|split|grouped|table|chart")
    found = question.take(r"over the (?P<dim>DIM)(?=$)") or question.take(
        r"(?<!sorted )(?<!ordered )(?:by|per|each|every|across(?: all| the)?)(?: (?P<keep>TYPE|EVENT))? (?P<dim>DIM)"
    )
    if found:
        question.take(r"^how(?= (?:are|were|is|do)\b)")
        return found["dim"].value
    found = question.take(rf"(?P<word>{'|'.join(_PERIODS)})|over time")
    return _PERIODS[found["word"].tag if "word" in found else "monthly"] if found else ""


def take_ranking(question: TaggedQuestion, thresholds: list[Condition]) -> TableQuery | None:
    """A choice among groups: "which country had the most attacks?", "which had more than 50 deaths?"."""
    head = question.find(r"(?P<dim>DIM)") or question.find(r"^(?:_ )*(?P<wh>who|where)(?! .*deadliest)")
    if not head:
        return None
    at = head.at[-1]
    name = head["dim"].value if "dim" in head else {"who": "organization", "where": "place"}[head["wh"].tag]
    is_asked = question.find(r"(?:which|what)(?: \S+){0,2}? DIM|^(?:\S+ ){0,3}DIM") and question.tag(at - 1) != "many"
    if is_asked and (query := _take_having(question, thresholds)):
        question.used.add(at)
        question.take("which|what")
        return query.but(group_by=name, order_by=BY_MEASURE)
    if not (query := _take_superlative(question, at)):
        return None
    question.used.add(at)
    question.take("what")
    size = question.take(r"(?:top )?(?P<size>NUM)")
    is_whole = question.find(r"rank|ranked|ranking|sort", used_too=True)
    question.take(r"rank|ranked|ranking|sort")
    question.take("top")
    limit = _limit(size["size"].value) if size else None if is_whole else SEVERAL if question.is_plural(at) else 1
    return query.but(group_by=name, order_by=BY_MEASURE, limit=limit)


def _take_having(question: TaggedQuestion, thresholds: list[Condition]) -> TableQuery | None:
    if (found := question.find(rf"{AMOUNT} (?P<keep>TYPE|EVENT)")) and ("lead" in found or "tail" in found):
        question.take(rf"{AMOUNT} (?P<keep>TYPE|EVENT)")
        return TableQuery("count", having=range_of(found))
    is_bound = len(thresholds) == 1 and FIELDS[thresholds[0].field].kind == "number"
    if is_bound and not any(map(question.is_noun, range(len(question.tokens)))):
        bound = thresholds.pop()
        return TableQuery("sum", bound.field, having=bound.values[0])
    return None


def _take_superlative(question: TaggedQuestion, head: int) -> TableQuery | None:
    """The measure that "most", "deadliest" or "ranked by" puts groups in order of."""
    nouns = [at for at in question.unused() if question.is_noun(at) and not question.is_plural(at)]
    is_of_one_event = any(at not in (head - 1, head + 2) and question.tag(at + 1) != "TOLL" for at in nouns)
    if not is_of_one_event and (worst := question.take(r"(?P<least>least )?deadliest(?! TYPE| EVENT)")):
        toll = question.take(r"(?P<toll>TOLL)")
        return TableQuery("sum", toll["toll"].value if toll else "killed", ascending="least" in worst)
    found = question.find(
        rf"(?:(?P<least>{_LEAST})|{_MOST})(?! deadliest| (?:NUM )?DIM)(?: (?:number|count|amount) of)?"
    )
    found = found or question.find(rf"(?:{_MOST}|rank\w*)(?= (?:\S+ ){{0,2}}DIM(?!.* deadliest))")
    if not found:
        return None
    following, toll = question.tag(found.at.stop), question.find(r"(?P<toll>TOLL)")
    is_frequency = following in ("often", "frequently", "frequent", "common", "commonly", "active", "prolific")
    is_count = question.is_noun(found.at.stop) and question.tag(found.at.stop + 1) != "TOLL"
    if is_of_one_event and toll and not is_frequency:  # "Where was the attack with the most deaths?"
        return None
    if not (is_frequency or following.isupper() or following in {"", ",", "average", *phrases("filler")}):
        if not any(question.is_noun(found.at.stop + gap) for gap in (1, 2)):
            raise QueryError(f"I cannot rank by “{question.tokens[found.at.stop].words}”.")
        is_count = True
    question.used |= {*found.at, *([found.at.stop] if is_frequency else [])}
    question.take(r"in terms of")
    if toll and not (is_frequency or is_count):
        question.used.add(toll.at.start)
        return TableQuery(take_average(question), toll["toll"].value, ascending="least" in found)
    if question.find("PEOPLE"):
        raise QueryError("I can rank by people only as killed or wounded.")
    return TableQuery("count", ascending="least" in found)


def take_comparison(question: TaggedQuestion) -> TableQuery | None:
    """A comparison of the values in a list. It is the caller that finds their field."""
    if question.find("than NUM"):
        return None
    if question.find("(?:many|much) (?:more|fewer|less)"):
        raise QueryError("I cannot subtract. Ask to compare the two.")
    more = question.take(r"(?P<less>fewer|less)|more|higher|greater|(?P<deadly>deadlier|worse)")
    sides = question.find(r"(?P<word>than|versus|vs|(?:compared?|compares|comparison)(?: to| with)?)")
    if not (more or sides):
        return None
    while sides:
        question.used.update(sides.at)
        sides = question.find(r"than|versus|vs|compared?|compares|comparison")
    question.take(HOW_MANY)
    question.take_all(r"DIM|what|^how|between|or|often|frequent(?:ly)?|common|active")
    if toll := question.take(r"(?P<toll>TOLL)"):
        query = TableQuery(take_average(question), toll["toll"].value)
    elif question.find("PEOPLE"):
        raise QueryError("I can compare people only as killed or wounded.")
    else:
        query = TableQuery("sum", "killed") if more and "deadly" in more else TableQuery("count")
    is_choice = more and not question.find("than", used_too=True)
    return query.but(order_by=BY_MEASURE, ascending=bool(more and "less" in more), limit=1 if is_choice else None)


def take_order(question: TaggedQuestion) -> TableQuery | None:
    """An order of events, as the part of a query that says so."""
    size = r"(?:(?:top )?(?P<size>NUM) |top )?"
    orders = [
        rf"{size}(?:(?P<up>first|earliest|oldest)|last|latest|newest|recent|recently)(?: (?P<after>NUM))?(?: time)?",
        rf"{size}(?P<up>least )?(?P<deadly>deadliest)(?: (?P<after>NUM))?",
        rf"(?:(?P<up>{_LEAST})|{_MOST})(?: single)?(?: (?:number|count) of)?(?: PEOPLE)? (?P<toll>TOLL)",
        rf"(?P<toll>TOLL) the (?:(?P<up>{_LEAST})|most)(?: PEOPLE)?(?=$| (?:in|since|_|,|of)\b)",
        r"top (?P<size>NUM)(?= (?:\S+ )?(?:TYPE|EVENT))",
        r"(?P<all>(?:sorted|ordered|ranked) by) (?:(?P<toll>TOLL)|(?P<up>DIM))",
    ]
    rule, found = next(((n, found) for n, rule in enumerate(orders) if (found := question.take(rule))), (0, None))
    if not found:
        return None
    toll = found if "toll" in found else question.take(r"(?:by|in terms of)(?: number of)? (?P<toll>TOLL)")
    name = toll["toll"].value if toll else "date" if rule in (0, 5) else "killed"
    number = next((found[group].value for group in ("size", "after") if group in found), None)
    if number is None and (before := question.take(r"(?P<size>NUM)(?= TYPE| EVENT)")):
        number = before["size"].value
    nouns = [at for at in question.unused() if question.is_noun(at)]
    # "The first of the bombings" is one, and "the first bombings" are several.
    is_several = any(question.is_plural(at) and not question.find("_ of|, which") for at in nouns)
    limit = None if "all" in found else _limit(number) if number else SEVERAL if is_several else 1
    return TableQuery("events", order_by=name, ascending="up" in found, limit=limit)


def _limit(number: int) -> int:
    return min(max(int(number), 1), MAX_ANSWERS)
