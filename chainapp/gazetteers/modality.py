"""Whether the text says that what a trigger names really took place, and as news."""

from enum import Enum, auto

from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.triggers import Hit
from chainapp.text.lexicon import listed
from chainapp.text.tokens import word_set

_IRREGULAR_PASTS = word_set(
    "shot blew blown took taken went gone set stole stolen held hit struck fought caught sank broke"
)
_AUXILIARIES = word_set("a ont été est sont avait avaient")
_FUTURE_ENDINGS = ("ará", "arán", "erá", "erán", "irá", "irán")


class Status(Enum):
    REAL = auto()
    UNREAL = auto()  # denied, foiled, feared, planned or supposed
    BACKGROUND = auto()  # recalled, or said of such events in general


def status_of(reading: Reading, hit: Hit) -> Status:
    lead = _lead(reading, hit)
    if _is_negated(reading, hit, lead) or _is_denied(reading, hit, lead) or _is_supposed(reading, hit, lead):
        return Status.UNREAL
    return Status.BACKGROUND if _is_recalled(reading, hit) else Status.REAL


def is_finite(reading: Reading, hit: Hit) -> bool:
    """Whether it is a verb in the past, which states that something happened."""
    text, first = reading.text, hit.tokens.start
    word = text.words[first]
    if hit.kind != "verb":
        return False
    opening = reading.skip_back(first, "adverbs")
    if reading.language == "en":
        is_past = word.endswith("ed") or word in _IRREGULAR_PASTS or word in {"was", "were"}
        return is_past and text.word(opening - 1) not in {"be", "to", "being"} and text.word(first - 1) != "a"
    if reading.language == "fr":
        return not _AUXILIARIES.isdisjoint([*text.before(first, 2), word])
    written = text.span(first, hit.tokens.stop).text.lower().split()
    return any(part.endswith(("ó", "ron", "uvo")) for part in written[:2]) or reading.precedes("passive", opening)


def is_definite(reading: Reading, hit: Hit) -> bool:
    """ "The deadly blast" takes for granted that there was one."""
    text, first = reading.text, hit.tokens.start
    if hit.kind != "noun":
        return False
    has_adjective = reading.language == "en" and text.word(first - 1) not in listed("function words", "en")
    return reading.precedes("definite", first) or (
        has_adjective and text.word(first - 1).isalpha() and reading.precedes("definite", first - 1)
    )


def _lead(reading: Reading, hit: Hit) -> range:
    """The part of the trigger's clause that comes before it."""
    first = hit.tokens.start
    window = range(reading.around(hit.tokens, 14, 0).start, first)
    cuts = [tokens.stop for tokens in reading.found("clause", window)]
    cuts += [
        tokens.stop
        for tokens in reading.found("responsibility", window)
        if not reading.precedes("denial", tokens.start - 0) or True
    ]
    cuts += [toll.cue + 1 for toll in reading.tolls.within(window)]
    return range(min(max([window.start, *cuts]), first), first)


def _is_negated(reading: Reading, hit: Hit, lead: range) -> bool:
    text = reading.text
    for negation in reading.found("negation", lead):
        is_idiom = reading.has("not negation", range(max(negation.start - 1, 0), negation.start + 1))
        between = text.words[negation.stop : hit.tokens.start]
        if is_idiom or "," in between or reading.has("and", range(negation.stop, hit.tokens.start)):
            continue
        is_preposition = text.words[negation.start] in {"without", "sans", "sin"}
        if len(between) <= (1 if is_preposition else 3 if is_finite(reading, hit) else 6) and not is_definite(
            reading, hit
        ):
            return True
    # French puts its negation after the verb, and English may too: "the bomb did not explode".
    after = range(hit.tokens.stop, reading.around(hit.tokens, 0, 2).stop)
    return reading.language == "fr" and hit.kind == "verb" and text.word(after.start) in {"pas", "jamais"}


def _is_denied(reading: Reading, hit: Hit, lead: range) -> bool:
    text = reading.text
    for denial in reading.found("denial", lead):
        between = text.words[denial.stop : hit.tokens.start]
        is_reported = not {"that", "que", "qu", "reports", "claims"}.isdisjoint(
            [*between, *text.words[denial.start : denial.stop]]
        )
        if "," not in between and (
            is_reported or (len(between) <= 6 and not is_finite(reading, hit)) or len(between) <= 2
        ):
            return not reading.precedes("negation", denial.start)
    rest = range(hit.tokens.stop, reading.around(hit.tokens, 0, 20).stop)
    is_retracted = reading.has("retraction", rest) and not reading.casualties(reading.around(hit.tokens, 20, 20))
    return is_retracted or (
        hit.kind == "noun" and reading.starts("not events", hit.tokens.stop + (text.word(hit.tokens.stop) == "-"))
    )


def _is_supposed(reading: Reading, hit: Hit, lead: range) -> bool:
    text = reading.text
    near = reading.around(hit.tokens, 20, 20)
    dates = reading.dates.within(near)
    if dates and all(map(reading.is_ahead, dates)) and not is_finite(reading, hit):
        return True
    dated = {index for when in dates for index in reading.tokens_of(when)}
    cues = [cue for cue in reading.found("unreal", lead) if cue.start not in dated]
    cues = [cue for cue in cues if "," not in text.words[cue.stop : hit.tokens.start]]
    if is_finite(reading, hit):
        return any(
            reading.starts("condition", cue.start)
            or (hit.tokens.start - cue.stop <= 1 and text.word(cue.stop) == "have")
            for cue in cues
        )
    if reading.casualties(near):
        return any(hit.tokens.start - cue.stop <= 1 for cue in cues)
    if cues or any(text.span(i, i + 1).text.lower().endswith(_FUTURE_ENDINGS) for i in lead):
        return True
    # "A strike is planned", "the storm could bring floods"
    following = reading.around(hit.tokens, 0, 6)
    ahead = [cue for cue in reading.found("unreal", range(hit.tokens.stop, following.stop)) if cue.start not in dated]
    is_predicate = bool(ahead) and not reading.has("against", range(hit.tokens.stop, ahead[0].start))
    return hit.kind == "noun" and is_predicate and not is_definite(reading, hit)


def _is_recalled(reading: Reading, hit: Hit) -> bool:
    near = reading.around(hit.tokens, 40, 30)
    before = range(near.start, hit.tokens.start)
    dates = reading.dates.within(near)
    if reading.has("looking back", near):
        is_fresh = any(not reading.is_old(when) for when in dates) or not dates
        is_news = is_finite(reading, hit) or bool(reading.casualties(near))
        is_governed = reading.has("looking back", before) and (hit.kind == "noun" and not reading.has("clause", before))
        if is_governed or not (is_fresh and is_news) or (reading.has("looking back", before) and not dates):
            return True
    is_dated = any(not reading.is_long(when) for when in dates)
    is_general = reading.has("in general", reading.around(hit.tokens, 8, 5))
    if (
        is_general
        and not (is_finite(reading, hit) and is_dated)
        and not (reading.casualties(near) and not reading.has("in general", before))
    ):
        return True
    return False
