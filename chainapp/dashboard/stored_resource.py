"""A run's resource, put together again from what was stored."""

from typing import Any

from chainapp.chain.resource import Resource
from chainapp.chain.service import Stage
from chainapp.chain.toolbox import service_classes
from chainapp.models import Run


def stored_resource(run: Run) -> Resource:
    """A run's text, language and events. Running the chain again could cost money, and give another result."""
    document, extraction = run.document, run.extractions.filter(shown=True).first()
    stages = {service.name: service.stage for service in service_classes()}
    by_stage: dict[Stage | None, dict[str, Any]] = {
        Stage.READ: {"text": document.untranslated_text or document.text},
        Stage.IDENTIFY: {"language": document.language},
        Stage.TRANSLATE: {"text": document.text, "language": "en"} if document.untranslated_text else {},
    }
    calls = [step for step in run.steps if step.version and not step.error]
    resource = Resource(document.submission())
    for step in calls:
        values = by_stage.get(stages.get(step.action), {})
        # Only the final events are stored, and they are the last service's.
        if step is calls[-1] and extraction and (extraction.service or extraction.events):
            values = values | {"events": extraction.events}
        resource = resource.annotated(values, step.action, step.version)
    return resource
