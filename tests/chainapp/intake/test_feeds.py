import json

import pytest

from chainapp.errors import UserError
from chainapp.intake.feeds import read_feed
from tests.chainapp.intake.files import feed, read, refusal


def test_an_item_keeps_its_headline_and_the_publishers_offset():
    item = {"title": "Riot in Goma", "description": "&lt;p&gt;Two hurt&lt;/p&gt;Shops shut"}
    [found] = read("a.rss", feed(item | {"pubDate": "Mon, 04 Mar 2024 23:30:00 -0500"}))
    assert (found.content, found.published) == ("Riot in Goma\n\nTwo hurt\n\nShops shut", "2024-03-04T23:30:00-05:00")


def test_an_atom_entry_gives_its_full_content_and_first_date():
    atom = """<?xml version="1.0" encoding="iso-8859-1"?><feed xmlns="http://www.w3.org/2005/Atom"><entry>
        <id>tag:1</id><title>Tibú</title><updated>2024-09-01T00:00:00Z</updated><published>2024-03-04</published>
        <summary>Bomba</summary><content>Bomba en Tibú: 3 &lt; 4</content></entry></feed>"""
    [found] = read("a.atom", atom.encode("iso-8859-1"))
    assert (found.content, found.published, found.url) == ("Bomba en Tibú: 3 < 4", "2024-03-04", "")


def test_entities_are_not_resolved():
    xml = '<!DOCTYPE rss [\n<!ENTITY e "inside">\n]>' + feed({"title": "&e;"})
    assert "entities" in refusal("a.xml", xml)
    assert "entities" in refusal("a.xml", xml.encode("utf-16"))


def test_other_xml_is_not_an_empty_feed():
    assert "not an RSS or Atom feed" in refusal("a.xml", "<report>Riot</report>")


def test_a_page_that_is_given_as_a_feed_says_where_its_feed_is():
    page = b'<html><head><link rel="alternate" type="application/rss+xml" href="/rss"></head><body>News</body></html>'
    with pytest.raises(UserError, match=r"its feed is at https://wire\.example/rss$"):
        read_feed("wire", page, "text/html", "https://wire.example/world/")


def test_one_bad_byte_costs_a_feed_one_character():
    xml = '<?xml version="1.0" encoding="utf-8"?>' + feed({"title": "Trois tués à Tibú"}, {"title": "It?s calm"})
    found = read("a.rss", xml.encode().replace(b"It?s", b"It\x92s"))
    assert [item.content for item in found] == ["Trois tués à Tibú", "It\ufffds calm"]


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_json_feed(sort_keys):
    first = {"id": 1, "url": "https://news.example/1", "title": "Riot", "content_html": "<p>Two <b>hurt</b></p>" * 99}
    items = [first | {"date_published": "2024-03-04T23:30:00-05:00"}, {"id": "2"}, {"content_text": "3 < 4"}]
    written = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items}, sort_keys=sort_keys)
    riot, empty, plain = read("feed.json", written)
    assert (riot.content[:14], riot.url, riot.published) == (
        "Riot\n\nTwo hurt",
        first["url"],
        "2024-03-04T23:30:00-05:00",
    )
    assert (str(empty), plain.content) == ("feed.json, item 2: It has no text.", "3 < 4")


@pytest.mark.parametrize(
    ("source", "outlet"),
    [
        ('<source url="https://daily.example/rss">The Daily</source>', "daily.example"),
        ("<source>The Daily</source>", "The Daily"),
    ],
)
def test_an_aggregator_names_the_outlet(source, outlet):
    xml = feed({"title": "Riot in Goma - The Daily", "link": "https://aggregator.example/1"})
    [found] = read("a.rss", xml.replace("</item>", f"{source}</item>"))
    assert (found.outlet, found.content) == (outlet, "Riot in Goma")


def test_other_items_tell_whether_the_day_comes_first():
    items = [{"title": "Riot", "pubDate": "03/04/2024"}, {"title": "Fire", "pubDate": "03/25/2024"}]
    assert [item.published for item in read("a.rss", feed(*items))] == ["2024-03-04", "2024-03-25"]
