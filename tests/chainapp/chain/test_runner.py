from functools import partial

from chainapp.chain.episode import Episode, setting
from chainapp.chain.fixed import first_of, full
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.runner import Budget, Choice, run
from chainapp.chain.service import Service, Stage
from chainapp.chain.toolbox import Toolbox
from chainapp.errors import ServiceError
from chainapp.events import Event, Submission
from chainapp.services.normalise import Normalise


class Guess(Service):
    name, stage, provides = "guess", Stage.EXTRACT, frozenset({"events"})
    parameters = {"type": ("fire", "riot")}

    def run(self, resource, **parameters):
        return {"events": (Event(parameters["type"]),)}


class Down(Service):
    name, stage, provides = "down", Stage.CONSULT, frozenset({"events"})

    def run(self, resource, **parameters):
        raise ServiceError("no answer")


class Absent(Guess):
    name = "absent"

    def missing(self):
        return "install it"


def start():
    toolbox = Toolbox(service(Knowledge()) for service in (Down, Guess, Absent, Normalise))
    return Episode(toolbox, Resource(Submission("a", "Some text.")))


def test_services_run_in_the_order_of_their_stages_and_sign_their_annotations():
    episode = run(start(), full)
    assert episode.chain == ["normalise", "guess", "down", "stop"]
    assert (episode.resource.latest("events").service, episode.resource.latest("events").version) == ("guess", "1")


def test_a_failure_is_recorded_and_keeps_earlier_results():
    episode = run(start(), full)
    assert episode.steps[2].error == "no answer"
    assert episode.resource.events == (Event("fire"),)


def test_a_service_that_cannot_run_says_what_is_missing():
    assert start().toolbox.missing == {"absent": "install it"}


def test_a_parameter_is_set_by_an_action():
    episode = run(start().after(setting("guess", "type", "riot")), partial(first_of, ["normalise", "guess"]))
    assert episode.resource.events == (Event("riot"),)


def test_a_service_called_too_early_adds_nothing():
    assert start().after("guess").resource.annotations == ()


def test_running_out_of_budget_is_not_stopping():
    episode = run(start(), lambda _: Choice("normalise"), Budget(steps=3))
    assert len(episode.steps) == 3
    assert not episode.stopped


def test_an_annotation_that_was_not_declared_fails_the_call():
    class Misspelt(Guess):
        def run(self, resource, **parameters):
            return {"event": ()}

    toolbox = Toolbox([Normalise(Knowledge()), Misspelt(Knowledge())])
    episode = Episode(toolbox, Resource(Submission("a", "Riot"))).after("normalise").after(Misspelt.name)
    assert "It gave event," in episode.steps[-1].error
    assert "event" not in episode.resource
