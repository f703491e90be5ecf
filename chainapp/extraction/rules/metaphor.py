"""Metaphor detection: selectional preferences of a trigger that the words around it violate."""

from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.grammar import is_passive
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import CIVIL
from chainapp.nlp.places.vocabulary import never_names

CONCRETE = ("people", "assailants", "things", "forces", "weapons")
_TRADES = ("ist", "ian", "man", "men", "iste", "ista", "eur", "dor")  # endings of words for people


def is_figurative(context: RuleContext, hit: Hit) -> bool:
    """Whether the trigger's subject or object is something that cannot burn or bleed: "prices exploded"."""
    first, stop = hit.tokens.start, hit.tokens.stop
    subject = context.skip_back(first, "adverbs", "passive")
    if hit.type in CIVIL:
        has_object = context.starts("figurative", context.skip(stop, "articles"))  # "struck a deal"
        return (hit.is_weak and hit.kind == "verb" and has_object) or context.precedes("not events after", first)
    is_wordy = (
        hit.type in {"attack", "clash"} and hit.kind == "verb" and (hit.type == "clash" or not is_passive(context, hit))
    )
    if context.precedes("not events after", first) or (is_wordy and context.precedes("prominent", subject)):
        return True
    if hit.kind == "verb" and _has_figurative_head(context, subject):
        return True
    window = context.around(range(subject, stop), 2 if hit.kind == "verb" else 1, 5)
    return any(_is_argument(context, noun, hit) for noun in context.found("figurative", window))


def _has_figurative_head(context: RuleContext, verb: int) -> bool:
    """Whether the subject's head is abstract, though another noun is nearer: "sales of bicycles exploded"."""
    opening = context.text.sentence_around(verb).start
    head = context.skip(opening, "articles")
    head += head > opening and not context.starts_any(head, "figurative", *CONCRETE)  # an adjective
    stop = context.end_of("figurative", head)
    rest = range(stop, verb)
    is_plain = len(rest) <= 6 and not context.has_any(rest, "clause", "speech", "assailants", "weapons", "people")
    return head < stop <= verb and context.starts_any(stop, "of", "at") and is_plain


def _is_argument(context: RuleContext, noun: range, hit: Hit) -> bool:
    between = range(hit.tokens.stop, noun.start)
    is_blocked = context.has_any(between, "things", "people", "clause") or context.sites(between)
    is_modifier = context.starts_any(noun.stop, *CONCRETE)  # "government troops"
    is_attached = context.precedes("of", context.skip_back(noun.start, "definite")) and noun.start < hit.tokens.start
    return noun.start not in hit.tokens and not (is_blocked or is_modifier or is_attached)


def has_abstract_object(context: RuleContext, hit: Hit) -> bool:
    """Whether the trigger's object is on no list of concrete things: "shelled peas", "une explosion d'idées"."""
    stop = hit.tokens.stop
    is_personal = context.language == "es" and context.text.word(stop) in {"a", "al"}
    if hit.type in CIVIL or is_personal or (hit.kind == "noun" and not context.starts("of", stop)):
        return False
    return _is_abstract(context, hit, context.skip(stop, "of", "articles", "definite"), 2)


def has_abstract_complement(context: RuleContext, hit: Hit) -> bool:
    """Whether an abstract noun follows "of", "with" or "by": "a riot of colour", "bombarded with leaflets"."""
    link = context.text.word(hit.tokens.stop)
    if hit.kind == "noun":
        is_bare = not context.starts_any(hit.tokens.stop + 1, "articles", "definite")
        is_linked = link == "of" and is_bare and hit.type not in CIVIL - {"riot"}
    else:
        is_linked = link in {"with", "by"} and hit.type in {"attack", "shelling"} and not hit.is_weak
    return is_linked and _is_abstract(context, hit, context.skip(hit.tokens.stop + 1, "articles", "definite"), 5)


def _is_abstract(context: RuleContext, hit: Hit, first: int, length: int) -> bool:
    """Whether the phrase that starts here has only everyday words that no list knows."""
    word = context.text.word(first)
    phrase = range(first, min(first + length, context.text.sentence_around(hit.tokens.start).stop))
    if not phrase or not word.isalpha() or word in never_names(context.language):
        return False
    ends = ("at", "near", "clause", "harm", "passive", "adverbs")
    stop = next((index for index in phrase if context.starts_any(index, *ends)), phrase.stop)
    phrase = range(first, stop)
    names = (index for index in phrase if context.text.words[index] not in never_names(context.language))
    is_named = context.text.is_cased_at(first) and any(map(context.text.capitalised, names))
    is_known = context.has_any(phrase, *CONCRETE) or any(
        hit.type in types for _, types in context.type_cues.within(phrase)
    )
    is_known |= any(context.text.words[index].removesuffix("s").endswith(_TRADES) for index in phrase)
    return not (is_named or is_known or context.places.within(phrase))


def has_unlikely_agent(context: RuleContext, hit: Hit) -> bool:
    """Whether a passive's agent does no physical harm: "ambushed by reporters", "asesinado por la prensa"."""
    if hit.type in CIVIL or not context.starts("by", hit.tokens.stop):
        return False
    agent = context.skip(hit.tokens.stop + 1, "articles", "definite")
    noun = max(context.end_of(name, agent) for name in ("figurative", "questioners"))
    return noun > agent and not context.starts_any(noun, *CONCRETE)


def is_said_of_something(context: RuleContext, hit: Hit) -> bool:
    """Whether the trigger is a predicate noun: "the visit was a car crash", but not "there was a car crash"."""
    first = hit.tokens.start
    if hit.kind != "noun" or not (context.precedes("indefinite", first) and context.precedes("passive", first - 1)):
        return False
    subject = context.around(range(first - 2, first - 2), 3, 0)
    return context.starts("often figurative", first) and not context.has("occurrence", subject)
