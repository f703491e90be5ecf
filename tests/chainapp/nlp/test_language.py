import pytest

from chainapp.nlp.language import identify


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "A bomb exploded in Kano on Monday."),
        ("en", "Calm"),
        ("en", "Bomb blast rocks Quetta"),
        ("en", "Gunmen kill 12 in Zamfara"),
        ("it", "Tre morti in Calabria"),
        ("ha", "Yan bindiga sun kashe mutane 12 a Zamfara"),
        ("es", "Asesinan a periodista en Sonora"),
        ("en", "12:30 🔥"),
        ("fr", "Des hommes armés ont attaqué un convoi à Gao."),
        ("fr", "Attentat à Gao"),
        ("es", "El ejército bombardeó Tibú el 4 de marzo."),
        ("pt", "Um ataque a tiros deixou três mortos em Salvador na segunda-feira."),
        ("it", "Una bomba è esplosa in una stazione di Roma."),
        ("de", "In Berlin ist am Montag eine Bombe in einem Zug explodiert."),
        ("ru", "Взрыв в Москве"),
    ],
)
def test_short_texts_in_any_case(language, text, case):
    assert identify(case(text)) == language


@pytest.mark.parametrize(
    "headline", ["Al-Shabaab raids Dhusamareb", "Troops kill 30 in Dan Sadau", "Zamfara: 12 die in Maru"]
)
def test_names_do_not_make_a_headline_foreign(headline):
    assert identify(headline) == "en"
