"""How likely a trigger is to be meant literally, as odds in natural logarithms."""

from functools import cached_property

from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.triggers import Hit

LIKELY = 0.0
# Weak triggers of these types are too common for a toll alone to bear them out.
_NEED_A_SIGN = frozenset(
    {
        "shelling",
        "kidnapping",
        "arson",
        "riot",
        "protest",
        "strike",
        "arrest",
        "trafficking",
        "epidemic",
        "robbery",
        "attack",
    }
)
_NEAR = 25  # tokens


class Judge:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading

    def odds(self, hit: Hit) -> float:
        reading = self.reading
        near = reading.around(hit.tokens, _NEAR, _NEAR)
        has_toll = bool(reading.tolls.within(near))
        has_sign = self._has_sign(hit, near)
        if hit.is_weak and not (has_sign or (has_toll and hit.type not in _NEED_A_SIGN)):
            return -9.0
        if self._is_part_of_a_name(hit):
            return -9.0
        is_violent = has_toll or reading.has("assailants", near)
        is_dated = bool(reading.dates.within(near))
        odds = (
            -0.9
            - 0.5 * hit.is_weak
            + 1.5 * has_toll
            + 0.8 * has_sign
            + 0.7 * is_dated
            + 0.7 * bool(reading.sites(near))
        )
        odds += 0.6 * (hit.kind == "verb") + 0.5 * any(
            reading.has(name, near) for name in ("people", "assailants", "things", "forces")
        )
        odds += 0.4 * self._has_evidence + 0.5 * self._has_casualties
        if hit.kind == "noun" and hit.is_inflected and not (has_toll or is_dated):
            odds -= 0.9  # "kidnappings have fallen"
        if not has_toll:
            odds -= 3 * self._is_figurative(hit) * (0.3 if is_violent else 1) + 1.2 * self._is_quoted(hit)
        return odds - self._strangeness * (0.3 if is_violent or self._has_casualties else 1)

    def _has_sign(self, hit: Hit, near: range) -> bool:
        is_loose = hit.is_weak and hit.type in {"shelling", "accident", "strike", "bombing"}
        window = self.reading.around(hit.tokens, 14, 10) if is_loose else near
        return any(
            hit.type in types and tokens.start not in hit.tokens for tokens, types in self.reading.signs.within(window)
        )

    def _is_part_of_a_name(self, hit: Hit) -> bool:
        """ "the Fire Department", "Mr Rob Jones"."""
        text, first, stop = self.reading.text, hit.tokens.start, hit.tokens.stop
        sentence = text.sentence_around(first)
        if not (text.cased and text.capitalised(first)) or first == sentence.start or hit.type == "natural disaster":
            return False
        is_title_case = sum(map(text.capitalised, self.reading.around(hit.tokens, 5, 5))) > 0.6 * len(
            self.reading.around(hit.tokens, 5, 5)
        )
        return (
            not is_title_case
            and text.word(first - 1).isalpha()
            and (text.capitalised(stop) or text.capitalised(first - 1))
        )

    def _is_figurative(self, hit: Hit) -> bool:
        """Whether its subject or object is something that cannot burn or bleed: "prices exploded"."""
        reading, first, stop = self.reading, hit.tokens.start, hit.tokens.stop
        if hit.type in {"protest", "strike", "riot"}:  # these are always about prices and policies
            return reading.has("figurative", range(max(first - 1, 0), first))
        subject = reading.skip_back(first, "adverbs", "passive")
        window = reading.around(range(subject, stop), 2 if hit.kind == "verb" else 1, 4)
        for noun in reading.found("figurative", window):
            between = range(stop, noun.start)
            is_blocked = any(reading.has(name, between) for name in ("things", "people", "clause")) or reading.sites(
                between
            )
            if noun.start not in hit.tokens and not is_blocked and not reading.starts("things", noun.stop):
                return True
        return False

    def _is_quoted(self, hit: Hit) -> bool:
        before = self.reading.text.before(hit.tokens.start, _NEAR)
        return before.count('"') % 2 == 1

    @cached_property
    def _has_evidence(self) -> bool:
        return self.reading.has("evidence", self.reading.everything)

    @cached_property
    def _has_casualties(self) -> bool:
        return any(toll.count for toll in self.reading.tolls.within(self.reading.everything))

    @cached_property
    def _strangeness(self) -> float:
        """How much of the text is about sport, science, fiction or money, where these words mean other things."""
        reading = self.reading
        words = {
            reading.text.words[tokens.start].removesuffix("s")
            for tokens in reading.found("other fields", reading.everything)
        }
        return min(1.3 * len(words) * min(60 / len(reading.everything), 1) ** 0.7, 4)
