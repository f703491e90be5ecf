"""An event that no trigger names, but that a toll in the lead gives away: "eight died when a truck clipped a bus"."""

from collections import Counter
from dataclasses import replace

from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.grammar import is_finite
from chainapp.extraction.rules.triggers import Hit

# Those that leave a toll. The earlier wins a tie.
_DEADLY = ("shelling", "bombing", "shooting", "attack", "epidemic", "fire", "accident", "natural disaster")
_LEAD = 2  # sentences


def implied_hits(context: RuleContext) -> list[Hit]:
    """The word for the toll stands in for a trigger, of the type that most of the lead's cues point to."""
    for sentence in context.text.sentences[:_LEAD]:
        lead = range(sentence.stop)
        tolls = [toll for toll in context.casualties(sentence) if toll.is_firm or context.has("evidence", lead)]
        if not (tolls and context.places.within(lead)):
            continue
        votes = Counter(
            type_
            for tokens, types in context.type_cues.within(lead)
            for type_ in types
            if type_ != "bombing" or context.starts("weapons", tokens.start)  # "ripped" and "damaged" show no bomb
        )
        type_ = max(_DEADLY, key=votes.__getitem__)
        if votes[type_] or len({toll.kind for toll in tolls}) > 1:
            cue = range(tolls[0].cue, tolls[0].cue + 1)
            return [Hit(cue, type_ if votes[type_] else "attack", "verb", is_weak=False, is_inflected=True)]
    return []


def stand_in(context: RuleContext, sentence: range, hits: list[Hit], type_: str) -> Hit:
    """A trigger for a sentence that is known to tell of this type: any that it has, or its verb, or its toll."""
    if own := [hit for hit in hits if hit.tokens.start in sentence]:
        return replace(min(own, key=lambda hit: (hit.type != type_, hit.is_weak)), type=type_, is_weak=False)
    words = [Hit(range(at, at + 1), type_, "verb", is_weak=False, is_inflected=True) for at in sentence]
    cues = {toll.cue for toll in context.tolls.within(sentence)}
    verbs = (
        hit
        for at, hit in zip(sentence, words, strict=True)
        if at in cues or (context.text.words[at].endswith("ed") and is_finite(context, hit))
    )
    return next(verbs, words[0])
