"""A resource as XML, for download and for remote services. docs/services.md describes the form."""

import base64
import re
from typing import Any

import msgspec
from lxml import etree

from chainapp.chain.resource import Annotation, Resource
from chainapp.events import Event, Span, Submission

MAX_DEPTH = 20
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("text", "title", "published", "unread", "language"), str),
    "novelty": float,
    "relevance": float,
    "passages": tuple[Span, ...],
    "events": tuple[Event, ...],
}
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def to_xml(resource: Resource) -> bytes:
    document = resource.document
    about = {"id": document.id, "title": document.title, "url": document.url, "published": document.published}
    root = etree.Element("resource", {name: _printable(value) for name, value in about.items() if value})
    content = etree.SubElement(root, "content", type=document.media_type)
    if isinstance(document.content, str):
        content.text = _printable(document.content)
    else:
        content.set("encoding", "base64")
        content.text = base64.b64encode(document.content).decode()
    for annotation in resource.annotations:
        made_by = {"service": annotation.service, "version": annotation.version}
        element = etree.SubElement(root, "annotation", {"key": annotation.key, **made_by})
        _write(element, msgspec.to_builtins(annotation.value))
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def from_xml(data: bytes) -> Resource:
    """Parse a resource. Raises ValueError, saying what is wrong."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(f"it is not well-formed XML: {error}") from error
    if root.tag != "resource" or root.getroottree().docinfo.doctype:
        raise ValueError("it must be a <resource> element, with no DOCTYPE")
    return Resource(_document(root), tuple(map(_annotation, root.iterfind("annotation"))))


def _document(root: etree._Element) -> Submission:
    about = {name: root.get(name, "") for name in ("id", "title", "url", "published")}
    if (element := root.find("content")) is None:
        return Submission(content="", **about)
    text = element.text or ""
    content = base64.b64decode(text) if element.get("encoding") == "base64" else text
    return Submission(content=content, media_type=element.get("type", "text/plain"), **about)


def _annotation(element: etree._Element) -> Annotation:
    key = element.get("key", "")
    try:
        value = msgspec.convert(_read(element), _TYPES.get(key, Any), strict=False)
    except ValueError as error:
        raise ValueError(f"annotation {key!r}: {error}") from error
    return Annotation(key, value, element.get("service", ""), element.get("version", ""))


def _printable(text: str) -> str:
    """Replace each character that XML cannot hold with one space, so that spans still line up."""
    return _NOT_XML.sub(" ", text)


def _write(element: etree._Element, value: Any) -> None:
    if isinstance(value, str):
        element.text = _printable(value)
    elif isinstance(value, list | tuple):
        element.set("type", "list")
        for item in value:
            _write(etree.SubElement(element, "item"), item)
    elif isinstance(value, dict) and value and all(_NAME.fullmatch(str(name)) for name in value):
        for name, item in value.items():
            _write(etree.SubElement(element, name), item)
    else:
        element.set("type", "json")
        element.text = msgspec.json.encode(value).decode()


def _read(element: etree._Element, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError(f"its elements nest more than {MAX_DEPTH} deep")
    if element.get("type") == "json":
        return msgspec.json.decode(element.text or "")
    if element.get("type") == "list":
        return [_read(child, depth + 1) for child in element]
    if len(element):
        return {child.tag: _read(child, depth + 1) for child in element}
    return element.text or ""
