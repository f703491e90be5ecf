"""The queries that a question may mean."""

from chainapp.ask.fields import FIELDS
from chainapp.ask.parser import amounts, lookups, rankings
from chainapp.ask.parser.conditions import ConditionReader
from chainapp.ask.parser.normalising import normalise
from chainapp.ask.parser.own_words import with_own_sides
from chainapp.ask.parser.tagging import TaggedQuestion, phrases
from chainapp.ask.parser.thresholds import take_thresholds
from chainapp.ask.query import BY_MEASURE, LOOKUPS, Condition, QueryError, TableQuery
from chainapp.ask.question import Question, is_name_at
from chainapp.ask.scope import OUT_OF_SCOPE, is_in_scope


def queries_for(parsed: Question) -> list[TableQuery]:
    """The readings of a question, best first. Raises QueryError if none uses every word that matters.

    One reading has only conditions on fields. Another, of a question about one event, has a description of it.
    """
    question = TaggedQuestion(parsed)
    normalise(question)
    filters = [*_take_mentions(question), *take_thresholds(question)]
    claim = _take_claim(question)
    query, part_starts = _take_measure(question, filters)
    query, claim = _with_claim(query, claim)
    query = with_own_sides(query)
    is_comparison = query.order_by == BY_MEASURE and not query.group_by
    is_lookup = query.measure == "values" and FIELDS[query.field].kind != "number"
    if is_lookup and not question.find("DIM", used_too=True) and not is_in_scope(parsed):
        raise QueryError(OUT_OF_SCOPE)

    def reader() -> ConditionReader:
        return ConditionReader(question.copy(), is_lookup, is_comparison, claim)

    unknown, is_plain = reader().unknown_words(), not (query.group_by or is_comparison)
    is_specific = is_plain and _is_specific(question, unknown)
    if query.measure == "sum" and is_plain and (is_specific or query.limit == 1):
        query = query.but(measure="values")  # if two events fit "the bombing", their tolls do not add up
    can_describe = is_plain and query.measure in (*LOOKUPS, "exists") and (is_in_scope(parsed) or not is_lookup)
    try:
        exact = [_completed(query, filters, reader().exact(), part_starts)]
    except QueryError:
        if not can_describe or (query.measure == "people" and not is_specific):
            raise
        exact = []
    if exact and not (can_describe and is_specific and query.measure != "exists"):
        return exact
    # Words that only the text has can show an event, but are too weak for a yes.
    described = query.but(measure="events") if query.measure == "exists" else query
    described = described.but(filters=(*reader().described(), *filters))
    return [described, *exact] if unknown and not query.order_by else [*exact, described]


def _take_mentions(question: TaggedQuestion) -> list[Condition]:
    found = question.take(r"(?:mention|mentions|mentioned|mentioning)(?: the| an| a)? (?P<word>\S+)(?=$| in| since)")
    return [Condition("words", (found["word"].words,))] if found else []


def _take_claim(question: TaggedQuestion) -> Condition | None:
    """What is said of a group's part: "claimed", "unclaimed", "suspected", "no known group"."""
    if question.take(r"unclaimed"):
        return Condition("claimant", negated=True)
    if question.take(r"unattributed"):
        return Condition("organization", negated=True)
    claims = r"claim(?:s|ed|ing)?(?: of)?(?: responsibility| credit)?|(?:took|taken?) (?:responsibility|credit)"
    if not (found := question.find(rf"(?P<claim>{claims})|(?<!the )(?:suspected|suspect|alleged|allegedly)")):
        unknown = question.take(r"(?:no|without|unknown|unidentified)(?: a| an| any)?(?: known| named)? (?P<dim>DIM)")
        name = unknown["dim"].value if unknown else ""
        return Condition({"perpetrator": "organization", "day": "date"}.get(name, name), negated=True) if name else None
    if "lives" in question.question.text.words:  # "claimed 20 lives"
        question.used.update(found.at)
        return None
    # As a preposition it lets a negation reach the name after it: "except those claimed by the Front".
    question.merge(found.at, "CLAIM")
    denial = question.take(r"(?:NOT|NOBODY|no(?: DIM)?|without)(?: (?:a|any|been|yet|ever|has|have|had))*(?= CLAIM)")
    denial = denial or question.take(r"(?<=CLAIM )by (?:NOBODY|no DIM)")
    question.take(r"(?:by )?(?:a|any|some) DIM|(?:by )?PEOPLE(?= CLAIM|$)")
    question.retag(found.at.start, "attributed")
    return Condition("claimant" if "claim" in found else "suspect", negated=bool(denial))


def _with_claim(query: TableQuery, claim: Condition | None) -> tuple[TableQuery, Condition | None]:
    """Where groups are what is asked for, a claim says which of an event's groups, and not which events."""
    if not claim or claim.negated:
        return query, claim
    if query.measure == "values" and query.field in ("perpetrator", "organization"):
        # Whoever is suspected is shown as that, so only a claim rules anybody out.
        return query.but(field="claimant") if claim.field == "claimant" else query, None
    asked = (name for name in ("group_by", "field") if getattr(query, name) == "organization")
    return query.but(**dict.fromkeys(asked, claim.field)), claim


def _take_measure(question: TaggedQuestion, thresholds: list[Condition]) -> tuple[TableQuery, int | None]:
    """The query without its filters and, for a share, the position at which its part starts."""
    group_by = rankings.take_grouping(question)
    if share := amounts.take_share(question):
        return share[0].but(group_by=group_by), share[1]
    if not group_by and (query := rankings.take_comparison(question) or rankings.take_ranking(question, thresholds)):
        return query, None
    is_extreme = question.find(r"(?:what|how) (?:is|was) the (?:highest|largest|biggest|greatest|lowest|maximum)")
    order = rankings.take_order(question)
    if order and is_extreme and order.order_by != "date":
        question.take("what")
        return order.but(measure="values", field=order.order_by), None
    query = amounts.take_amount(question) or lookups.take_yes_no(question) or lookups.take_lookup(question)
    if order:
        query = query.but(order_by=order.order_by, ascending=order.ascending, limit=order.limit)
    if group_by:
        question.take("what")
        query = query.but(
            measure="count" if query.measure == "events" and not order else query.measure, group_by=group_by
        )
    return query, None


def _is_specific(question: TaggedQuestion, unknown: list[int]) -> bool:
    """Whether the question is about one event, as "the bombing" or "the mayor" and not "bombings" or "mayors"."""

    def is_definite(at: int) -> bool:
        while question.tag(at - 1) not in {"", *phrases("filler")}:
            at -= 1
        return question.tag(at - 1) in ("the", "this", "that")

    nouns = [at for at in question.unused() if question.is_noun(at)]
    if any(map(question.is_plural, nouns)) or question.find("altogether|overall|combined|in total"):
        return False
    victims = [at for at in question.unused() if question.tokens[at].value == "victim"]
    names = [at for at in unknown if is_name_at(question.question.text, question.tokens[at].at)]
    return bool(victims or names) or any(map(is_definite, (*nouns, *unknown)))


def _completed(
    query: TableQuery, thresholds: list[Condition], conditions: list[tuple[int, Condition]], part_starts: int | None
) -> TableQuery:
    if part_starts is not None:
        part = [*(one for at, one in conditions if at >= part_starts), *thresholds]
        return query.but(filters=tuple(one for at, one in conditions if at < part_starts), part=tuple(part))
    query = query.but(filters=(*(one for _, one in conditions), *thresholds))
    if query.order_by == BY_MEASURE and not query.group_by:
        lists = [one.field for one in query.filters if len(one.values) > 1 and not one.negated]
        if len(lists) != 1:
            raise QueryError("I could not tell what is compared with what.")
        return query.but(group_by=lists[0])
    return query
