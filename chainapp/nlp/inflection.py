"""The regular forms of a word, so that a list needs only the dictionary form. Irregular ones are listed by hand."""

import re

Words = tuple[str, ...]

_ENDINGS = {
    "fr": {
        "er": "er e es ee ees ent ait aient ant erent",
        "ir": "ir i is ie ies it issent issait issaient issant",
        "re": "re u us ue ues ent ait aient ant",
    },
    "es": {
        "ar": "ar a an o aron ado ada ados adas aba aban ando",
        "er": "er e en io ieron ido ida idos idas ia ian iendo",
        "ir": "ir e en io ieron ido ida idos idas ia ian iendo",
    },
}
_LINKS = frozenset({"of", "de", "du", "d", "a", "en", "au", "aux", "par", "por", "con", "del", "-"})


def verb_forms(words: Words, language: str) -> set[Words]:
    """The phrase with its first word (after a reflexive pronoun) in each tense that reports use."""
    at = {"se": 1, "s": 2}.get(words[0], 0) if len(words) > 1 else 0
    return {
        words,
        *((*words[:at], form, *words[at + 1 :]) for form in _conjugate(words[min(at, len(words) - 1)], language)),
    }


def noun_forms(words: Words, language: str) -> set[Words]:
    """The phrase in the singular and the plural."""
    head = next((at for at, word in enumerate(words) if at and word in _LINKS), len(words))
    if language == "en":
        at = head - 1 if "of" in words else len(words) - 1
        return {words, (*words[:at], _plural(words[at], language), *words[at + 1 :])}
    return {words, (*(_plural(word, language) for word in words[:head]), *words[head:])}


def _plural(word: str, language: str) -> str:
    if language == "es":
        return word + "s" if word[-1] in "aeiou" else word if word[-1] == "s" else re.sub("z$", "c", word) + "es"
    if language == "fr":
        return (
            word
            if word[-1] in "sxz"
            else re.sub("al$", "au", word) + ("x" if word.endswith(("al", "au", "eu")) else "s")
        )
    if word.endswith("man"):
        return word[:-3] + "men"
    return re.sub("(?<=[^aeiou])y$", "ie", word) + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _conjugate(verb: str, language: str) -> set[str]:
    if language != "en":
        endings = _ENDINGS.get(language, {}).get(verb[-2:], "")
        return {verb[:-2] + ending for ending in endings.split()}
    if verb.endswith("ed") and not verb.endswith("eed"):
        return set()
    stems = {verb.removesuffix("e"), verb + verb[-1] if re.search("[^aeiou][aeiou][bdglmnpt]$", verb) else verb}
    pasts = {re.sub("(?<=[^aeiou])y$", "i", stem) + "ed" for stem in stems}
    return {_plural(verb, language), *pasts, *(stem + "ing" for stem in stems)}
