"""What every installed service owes the chain. Each one really runs, or its test fails or says why it did not."""

import warnings
from functools import cache, partial

import pytest

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import first_of
from chainapp.chain.knowledge import Example, Knowledge, Model
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.service import Service, Stage
from chainapp.chain.toolbox import Toolbox, service_classes
from chainapp.chain.xml import from_xml, to_xml
from chainapp.events import Event, Field, Span, Submission
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.events.evidence import evidence
from chainapp.extraction.memory.sentences import reviewed_sentences
from chainapp.services.novelty import Novelty
from tests.chainapp.services import stand_ins

REPORT = "Alert 🔥\r\n\r\nGunmen shot dead two policemen in Peshawar on 3 March 2024. The market reopened."
PAGE = """<html><head><title>Port strike</title><meta property="article:published_time" content="2024-03-05"></head>
<body><p>Dockers went on strike in Durban yesterday. Eighteen ships are waiting at anchor.</p></body></html>"""
DOCUMENTS = [
    Submission("report", REPORT),
    Submission("spanish", "Una bomba mató a tres personas en Cali el 4 de marzo de 2024, según la policía."),
    Submission("page", PAGE.encode(), "text/html"),
    Submission("paywall", PAGE.replace("</body>", "<p>Subscribe to continue.").encode(), "text/html"),
    Submission("wordless", "..."),
]
CHAINS = [
    ["normalise", "language", "gazetteer", "geocode"],
    ["normalise", "language", "gate", "filter", "gazetteer"],
]


@cache
def resources():
    """Each document at each point along each chain."""
    toolbox, found = Toolbox.installed(Knowledge()), []
    for document in DOCUMENTS:
        for chain in CHAINS:
            final = run(Episode(toolbox, Resource(document)), partial(first_of, chain)).resource
            found += [Resource(document, final.annotations[:length]) for length in range(len(final.annotations) + 1)]
    return found


@cache
def knowledge_of_a_review():
    """That of a desk where the report has been reviewed, so that the services which go by reviews have one."""
    text = next(resource.text for resource in resources() if "text" in resource)
    start = text.index("shot")
    reviewed = Example(text, (Event("shooting", type_span=Span.of(text, start, start + 4), killed=2),))
    copies = [Example(f"{text} Report {number}.", ()) for number in range(3)]
    rejections = [sentence for copy in copies for sentence in reviewed_sentences(copy, None, Knowledge())]
    retypings = [sentence._replace(settled="attack") for sentence in rejections]
    detector = Novelty(Knowledge()).train([reviewed])
    return Knowledge.of(
        DEFAULT_CODEBOOK.but(fields=(*DEFAULT_CODEBOOK.fields, Field("policemen", "number"))),  # for `fields`
        models={"novelty": Model("1", lambda: detector)},
        reviewed_like=lambda other: [reviewed] if other == text else [],
        reviewed_sentences=lambda: retypings,
    )


def is_built_in(service):
    return type(service).__module__.startswith("chainapp.services.")


def check_contract(service):
    if cause := service.missing():
        assert cause.strip()
        assert not is_built_in(service), f"{service.name} needs a stand-in in stand_ins.py. It says: {cause}"
        warnings.warn(reason := f"{service.name} was not checked. It says: {cause}", stacklevel=1)
        pytest.skip(reason)  # pytest lists warnings by default, but not the reasons for skips
    service.prepare()
    suited = [one for one in resources() if all(key in one for key in service.requires) and service.suits(one)]
    assert suited, f"{service.name} suits none of the documents, so it never ran. Add one that it suits to DOCUMENTS."
    results = [check_call(service, resource) for resource in suited]
    assert any(results), f"{service.name} gave nothing for any document. Add one that it can annotate to DOCUMENTS."
    return results


def check_call(service, resource):
    defaults = {name: choices[0] for name, choices in service.parameters.items()}
    values = service.run(resource, **defaults)
    assert values.keys() <= service.provides

    read = tuple(one for one in resource.annotations if one.key in service.requires | service.uses)
    assert service.run(Resource(resource.document, read), **defaults) == values

    after = resource.annotated(values, service.name, service.version)
    assert from_xml(to_xml(after)) == after
    if "events" in values:
        spans = [span for event in after.events for _, span in evidence(event)]
        assert all(after.text[span.start : span.end] == span.text for span in spans)
    return values


def test_names_are_distinct_and_can_be_actions():
    names = [service.name for service in service_classes()]
    assert len(set(names)) == len(names)
    assert all(name.isidentifier() and name != "stop" for name in names)


@pytest.mark.parametrize("kind", service_classes(), ids=lambda kind: kind.name)
def test_a_service_keeps_to_what_it_declares(kind, server, monkeypatch, tmp_path):
    stand_ins.install(server, monkeypatch, tmp_path)
    service = kind(knowledge_of_a_review())
    results = check_contract(service)
    if is_built_in(service):  # or the checks of an annotation could all have been made on an empty one
        assert {key for values in results for key, value in values.items() if value} == service.provides


class PlugIn(Service):
    name, stage, provides = "plug_in", Stage.ENRICH, frozenset({"length"})

    def run(self, resource, **parameters):
        return {"length": len(resource.text)}


def test_a_sound_plug_in_passes():
    check_contract(PlugIn(Knowledge()))


@pytest.mark.parametrize(
    ("member", "value", "message"),
    [
        ("suits", lambda resource: resource.language == "sw", "suits none"),
        ("requires", frozenset({"text", "weather"}), "suits none"),
        ("run", lambda resource: {}, "gave nothing"),
        ("run", lambda resource: {"undeclared": 1}, "undeclared"),
        ("run", lambda resource: {"length": len(resource.language or "")}, "length"),  # which is not in its `uses`
    ],
)
def test_a_plug_in_that_never_runs_or_breaks_the_contract_fails(member, value, message):
    service = PlugIn(Knowledge())
    setattr(service, member, value)
    with pytest.raises(AssertionError, match=message):
        check_contract(service)


def test_a_plug_in_that_is_not_configured_is_skipped_aloud():
    service = PlugIn(Knowledge())
    service.missing = lambda: "Set its key."
    with pytest.warns(UserWarning, match="Set its key"), pytest.raises(pytest.skip.Exception):
        check_contract(service)
