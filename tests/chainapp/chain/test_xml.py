import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.chain.resource import Resource
from chainapp.chain.xml import from_xml, to_xml
from chainapp.events import Submission
from tests import strategies


@given(strategies.texts, st.binary() | strategies.texts, st.lists(strategies.events, max_size=2).map(tuple))
def test_a_resource_survives_xml(text, content, events):
    resource = (
        Resource(Submission("a", content, title=text, published="2024-03-04"))
        .annotated({"text": text}, "normalise", "1")
        .annotated({"events": events, "relevance": 0.5, "a plug-in's": {"two words": [1, None]}}, "other", "2+3")
    )
    assert from_xml(to_xml(resource)) == resource


def test_characters_that_xml_cannot_hold_keep_their_place():
    resource = Resource(Submission("a", "")).annotated({"text": "a\x0cb"}, "normalise", "1")
    assert from_xml(to_xml(resource)).text == "a b"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<resource", "well-formed"),
        (b"<html/>", "<resource>"),
        (b'<!DOCTYPE r [<!ENTITY e "x">]><resource>&e;</resource>', "DOCTYPE"),
        (b'<resource><annotation key="relevance">high</annotation></resource>', "relevance"),
        (b"<resource><annotation>" + b"<a>" * 30 + b"</a>" * 30 + b"</annotation></resource>", "nest"),
    ],
)
def test_bad_xml_is_refused_with_its_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        from_xml(data)
