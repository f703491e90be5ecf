import json
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from tqdm import tqdm

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert, full
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.core.crashes import FAULTS_IN_CODE
from chainapp.documents.processing import checked, unread_language
from chainapp.errors import UserError
from chainapp.intake.rows import ChosenColumns, Unreadable
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.policy import live_policy
from workers.command import DeskCommand
from workers.inputs import Inputs, add_column_arguments

FIXED_CHAINS = {"expert": expert, "full": full}


class Command(DeskCommand):
    help = "Print each document's events as one line of JSON. Nothing is stored, and labels are ignored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="+", metavar="FILE", help="a file, a folder or a URL")
        parser.add_argument("--chain", choices=["learned", *FIXED_CHAINS], default="learned")
        add_column_arguments(parser)

    def handle(self, *, sources: list[str], text_column: str, date_column: str, chain: str, **_: Any) -> None:
        toolbox = current_toolbox()
        policy = FIXED_CHAINS.get(chain) or live_policy(current_knowledge())[0]
        inputs = Inputs(sources, "Extracting", columns=ChosenColumns(text_column, date_column))
        for submission in inputs:
            try:
                episode = checked(run(Episode(toolbox, Resource(submission)), policy))
                if cause := unread_language(episode.resource):
                    raise UserError(cause)
            except UserError as error:
                inputs.report(Unreadable(submission.id, str(error)))
            except FAULTS_IN_CODE as error:
                inputs.report(Unreadable(submission.id, f"Its chain crashed: {error!r}"))
            else:
                with tqdm.external_write_mode() if self.stdout.isatty() else nullcontext():
                    self.stdout.write(json.dumps(_result(episode)))
        inputs.finish()


def _result(episode: Episode) -> dict[str, Any]:
    resource = episode.resource
    errors = {"normalise": resource.get("unread")} | {step.action: step.error for step in episode.steps if step.error}
    when_known = {
        "title": resource.title,
        "url": resource.document.url,
        "published": resource.published,
        "untranslated_text": resource.untranslated_text,
        "errors": {service: error for service, error in errors.items() if error},
    }
    return {
        "id": resource.document.id,
        "text": resource.text,
        "language": resource.original_language or None,
        "events": [event.to_json() for event in resource.events],
        "chain": episode.chain,
        "cpu_ms": round(episode.cpu_ms, 3),
    } | {key: value for key, value in when_known.items() if value}
