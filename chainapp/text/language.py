"""Which language a text is in."""

import re
import unicodedata
from collections import Counter

# Words that are frequent in one language and rare in its neighbours. "other" holds those of the neighbours.
_MARKERS = {
    "en": "the of and was were with from that has have had said after at by near his their been this not two three on to",
    "fr": "le les des du et est été ont une dans au aux sur pour avec selon près deux trois qui ce cette sont pas lors à",
    "es": "el los las del y una fue fueron según con tras este hubo ayer personas murieron heridos muertos había en",
    "other": "não do da das dos em uma com foi foram ao pelo pela um il di che della nel sono è alla amb els dels i va "
    "der die und ist im ein eine mit von het een van zijn bij og och att det på ett dan yang di wa ya ve bir și în w się",
}
_LANGUAGE_OF = {word: language for language, words in reversed(_MARKERS.items()) for word in words.split()}
_SAMPLE = 2000  # characters
# What py3langid's scores must be beaten by, on a few words, before a rarer language is believed.
_HEAD_START = {"en": 8.0, "fr": 6.0, "es": 6.0}


def identify(text: str) -> str:
    """The ISO 639 code. Text with no letters counts as English, which needs no translation."""
    sample = unicodedata.normalize("NFC", text[:_SAMPLE]).lower()
    words = re.findall(r"[^\W\d_]+", sample)
    if not words:
        return "en"
    votes = Counter(_LANGUAGE_OF[word] for word in set(words) if word in _LANGUAGE_OF)
    (language, count), *_ = votes.most_common(1) or [("other", 0)]
    marked = sum(_LANGUAGE_OF.get(word) == language for word in words)
    # The model takes half a second to load, so it is kept for the texts that leave a doubt.
    is_plain = language != "other" and count >= max(2, 3 * (votes.total() - count)) and marked >= len(words) / 12
    return language if is_plain else _by_model(sample)


def _by_model(sample: str) -> str:
    import py3langid

    return max(py3langid.rank(sample), key=lambda ranked: ranked[1] + _HEAD_START.get(ranked[0], 0))[0]
