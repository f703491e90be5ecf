import json

import pytest

from chainapp.errors import UserError
from tests.chainapp.intake.files import CASES, article, events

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


def story(count, first=0):
    return "".join(f"<p>{STORY.format(number)}</p>" for number in range(first, first + count))


CONSENT = "<p>We and our partners store cookies on your device, and you can withdraw your consent at any time.</p>"
TEASER = '<h3><a href="/other">Gunman on the run</a></h3><p>Police say that a gunman shot two people in Lyon.</p>'


@pytest.mark.parametrize("length", [1, 6, 30])
@pytest.mark.parametrize(
    "layout",
    [
        '<h1>Convoy hit</h1><div class="container sidebar-right">{}</div>',
        '<h1>Convoy hit</h1><div class="post share-enabled">{}</div>',
        f'<div id="consent">{CONSENT * 20}</div><aside><article><h1>Convoy hit</h1>{{}}</article></aside>',
        f'<article><h1>Convoy hit</h1>{{}}</article><div class="related">{TEASER * 3}</div>',
    ],
    ids=["sidebar-right", "share-enabled", "aside", "related"],
)
def test_an_article_is_read_whatever_its_wrapper_is_called(layout, length):
    text = page(layout.format(story(length))).text.removeprefix("Convoy hit\n\n")
    assert text.split("\n\n") == [STORY.format(number) for number in range(length)]


@pytest.mark.parametrize(
    "part", ['<div class="article-body">{}</div>', '<div class="row"><div class="text">{}</div></div>']
)
def test_an_article_goes_on_after_an_advert(part):
    parts = '<div class="ad">Advert</div>'.join(part.format(story(15, first)) for first in (0, 15, 30))
    text = page(f'<main><h1>Convoy hit</h1>{parts}<div class="more"><div class="text">{TEASER}</div></div></main>').text
    assert text.removeprefix("Convoy hit\n\n").split("\n\n") == [STORY.format(number) for number in range(45)]


def test_a_teaser_inside_an_article_is_left_out():
    teaser = '<p><strong>READ MORE: <a href="/other">Gunman shoots two in Lyon</a></strong></p>'
    assert "Lyon" not in page(f"<article>{story(15)}{teaser}{story(15, 15)}</article>").text


POSTS = {
    "2024-03-07T10:00:00Z": "A bomb killed three people in Quetta today.",
    "2024-03-05T09:00:00Z": "Floods killed twelve people in Sylhet.",
    "2024-03-04T09:00:00Z": "A bus crash killed nine people in Multan yesterday.",
}
POSTED = [("Quetta", "2024-03-07", 3), ("Sylhet", "2024-03-05", 12), ("Multan", "2024-03-03", 9)]
CALM = "<p>Traders said that the road had been busy since dawn and that most shops had opened, in note {}.</p>"


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("padding", [0, 8])
@pytest.mark.parametrize("tag", ["article", "div", "li"])
def test_each_post_of_a_live_blog_counts_from_its_own_day(tag, padding, order):
    posts = (
        f'<{tag} class="post"><header><time datetime="{when}">{when[11:16]}</time></header><p>{text}</p>'
        f"{''.join(CALM.format(f'{when[9]}{number}') for number in range(padding))}</{tag}>"
        for when, text in order(POSTS.items())
    )
    assert events("a.html", f"<main><h1>Live updates</h1><div>{''.join(posts)}</div></main>") == list(order(POSTED))


def test_a_live_blog_that_lists_its_posts_only_in_its_metadata():
    updates = [{"datePublished": when, "articleBody": text} for when, text in POSTS.items()]
    script = f'<script type="application/ld+json">{json.dumps({"liveBlogUpdate": updates})}</script>'
    assert events("a.html", f"<html>{script}<h1>The day in the region</h1>") == POSTED


def test_dated_teasers_and_comments_are_no_posts():
    time = '<time datetime="2024-03-01T10:00">Friday</time>'
    teasers, comments = (
        f"<article>{time}{TEASER}</article>" * 3,
        f"<div>{time}<p>Lyon is worse than that, I say.</div>" * 3,
    )
    found = page(f'<article><h1>Where we live</h1>{story(20)}</article>{teasers}<div id="comments">{comments}</div>')
    assert "Lyon" not in found.text


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (f'<div class="consent"><h1>Before you continue</h1>{CONSENT}</div>', ""),
        (f'<div id="cookie-banner">{CONSENT * 20}</div>', ""),
        ("<p>Redirecting…</p>", ""),
        ('<a href="/new">Click here</a>', '<meta http-equiv="Refresh" content="0; URL=/new">'),
        ("<h1>news.example</h1><p>Checking your browser before accessing the site.</p>", ""),
        ("<h1>404 Not Found</h1><hr>nginx", ""),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_that_only_turns_its_visitor_away_is_refused(body, head):
    with pytest.raises(UserError, match="shows no article"):
        page(body, head)


def test_the_opening_of_an_article_behind_a_paywall_is_read_and_marked():
    found = page(f"<article>{story(1)}<p>Subscribe now to continue reading.</p></article>")
    assert found.text.startswith(STORY.format(0))
    assert "only a part" in found.unread


def test_a_report_that_speaks_of_redirecting_or_has_a_cookie_notice_is_read():
    report = "Police are redirecting traffic after a bomb killed 3 people."
    assert page(f'<p>{report}</p><div class="cookie-notice">{CONSENT}</div>') == (report, "", "", "")
