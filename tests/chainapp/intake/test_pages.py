import pytest

from chainapp.errors import UserError
from tests.chainapp.intake.files import CASES, article

STORY = "Gunmen attacked convoy number {} on the road north of Gao on Monday, officials said, and traffic was stopped."


def page(body, head=""):
    return article("a.html", f"<html><head>{head}</head><body>{body}</body></html>")


def case(name):
    return article(name, (CASES / name).read_bytes())


def test_a_page_is_read_in_the_charset_that_it_declares():
    assert case("latin-1.html").text == "El ejército bombardeó Tibú el 4 de marzo de 2024."
    assert article("a.html", '<meta charset="koi8-r"><p>Взрыв</p>'.encode("koi8-r")).text == "Взрыв"
    assert article("a.html", b'<meta charset="iso-8859-1"><p>l\x92arm\xe9e</p>').text == "l’armée"


def test_typesetting_does_not_break_words():
    assert page("bom&shy;ba en Tibu\u0301").text == "bomba en Tibú"


def test_a_short_page_is_read_once_with_its_words_apart():
    paragraphs = ["Bulletin, 4 March 2024", "A bomb killed 3 people in Quetta", "Markets stay shut", "Roads are open."]
    assert case("short.html").text.split("\n\n") == paragraphs


@pytest.mark.parametrize("length", [2, 30])
def test_the_article_is_taken_without_its_surroundings(length):
    paragraphs = [STORY.format(number) for number in range(length)]
    teasers = '<li><a href="/x">Bomb kills nine in a market in Quetta</a></li>' * 5
    found = page(
        f"<nav>Home</nav><article><h1>Convoy hit</h1>{''.join(f'<p>{each}</p>' for each in paragraphs)}</article>"
        f'<div class="sidebar"><ul>{teasers}</ul></div><footer>Terms</footer>'
    )
    assert (found.title, found.text.split("\n\n")) == ("Convoy hit", ["Convoy hit", *paragraphs])


@pytest.mark.parametrize(
    ("lead", "length"),
    [
        *((lead, 4) for lead in ("{}", "<div>{}</div>", "<table><tr><td>{}</table>", "<h1>{}</h1>")),
        ("<header><h1>Blast</h1><p>{}</p></header>", 30),
    ],
)
def test_the_sentence_that_matters_is_kept_once(lead, length):
    sentence = "A bomb killed 3 people in Quetta"
    body = "".join(f"<p>{STORY.format(number)}</p>" for number in range(length))
    found = page(f'<article>{lead.format(sentence)}<div class="article-body">{body}</div></article>')
    assert found.text.split("\n\n").count(sentence) == 1


def test_the_date_is_not_the_last_edit_or_one_in_a_script():
    assert case("dated.html").published == "2024-03-05"


@pytest.mark.parametrize(
    ("head", "body", "published"),
    [
        ('<meta property="article:published_time" content="2024-03-05T23:00-05:00">', "", "2024-03-05T23:00:00-05:00"),
        (
            '<script type="application/ld+json">{"dateModified": "2024-09-01", "datePublished": "2024-03-05"}</script>',
            "",
            "2024-03-05",
        ),
        ("", '<p>Updated <time datetime="2024-09-01"></time></p><time datetime="2024-03-05"></time>', "2024-03-05"),
        ('<link rel="canonical" href="https://news.example/2024/03/05/riot">', "", "2024-03-05"),
        ('<meta property="article:modified_time" content="2024-09-01">', "<p>© 2021</p>", ""),
        ("", '<p>It began on <time datetime="2019-01-01">New Year</time> and has not stopped since.</p>', ""),
    ],
)
def test_where_a_page_gives_its_date(head, body, published):
    assert page(f"<article>{body}<p>A riot broke out.</p></article>", head).published == published


@pytest.mark.parametrize(
    ("body", "cause"),
    [("<script>load()</script>", "no text"), ("<div>" * 300 + "Riot", "nested"), ("<br>" * 100_001, "100,000 tags")],
    ids=["empty", "deep", "long"],
)
def test_a_page_that_cannot_be_read_whole_is_refused(body, cause):
    with pytest.raises(UserError, match=cause):
        page(body)
