"""What every installed service owes the chain."""

import pytest

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.toolbox import Toolbox, service_classes
from chainapp.chain.xml import from_xml, to_xml
from chainapp.events import Submission
from chainapp.events.evidence import evidence

TEXTS = [
    "Alert 🔥\r\n\r\nGunmen shot dead two policemen in Peshawar on 3 March 2024. The market reopened.",
    "Una bomba mató a tres personas en Cali el 4 de marzo de 2024, según la policía.",
    "...",
]
TOOLBOX = Toolbox.installed(Knowledge())


def resources_for(service):
    """Those that it suits, from each point along the expert chain."""
    for text in TEXTS:
        final = run(Episode(TOOLBOX, Resource(Submission("a", text))), expert).resource
        for length in range(len(final.annotations) + 1):
            resource = Resource(final.document, final.annotations[:length])
            if all(key in resource for key in service.requires) and service.suits(resource):
                yield resource


def test_names_are_distinct_and_can_be_actions():
    names = [service.name for service in service_classes()]
    assert len(set(names)) == len(names)
    assert all(name.isidentifier() and name != "stop" for name in names)


@pytest.mark.parametrize("kind", service_classes(), ids=lambda kind: kind.name)
def test_a_service_keeps_to_what_it_declares(kind):
    service = kind(Knowledge())
    if cause := service.missing():
        assert cause.strip()
        return
    service.prepare()
    defaults = {name: choices[0] for name, choices in service.parameters.items()}
    for resource in resources_for(service):
        values = service.run(resource, **defaults)
        assert values.keys() <= service.provides

        read = tuple(one for one in resource.annotations if one.key in service.requires | service.uses)
        assert service.run(Resource(resource.document, read), **defaults) == values

        after = resource.annotated(values, service.name, service.version)
        assert from_xml(to_xml(after)) == after
        if "events" in values:
            spans = [span for event in after.events for _, span in evidence(event)]
            assert all(after.text[span.start : span.end] == span.text for span in spans)
