import pytest

from chainapp.nlp.numbers import number_at
from chainapp.nlp.tokens import analyse


@pytest.mark.parametrize(
    ("language", "written", "value"),
    [
        ("en", "twenty-one men", 21),
        ("en", "two and three", 2),
        ("en", "one thousand two hundred and five", 1205),
        ("en", "two dozen", 24),
        ("en", "12,500", 12_500),
        ("en", "2.5 km", None),
        ("en", "once again", None),
        ("fr", "soixante et onze", 71),
        ("fr", "deux cent quatre-vingt-dix-sept", 297),
        ("fr", "12 500 habitants", 12_500),
        ("es", "once", 11),
        ("es", "ciento cuarenta y tres", 143),
        ("es", "dos mil quinientas", 2500),
    ],
)
def test_numbers_in_digits_and_words(language, written, value):
    number = number_at(analyse(written), 0, language)
    assert (number and number[0]) == value
