from functools import reduce

import pytest

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert
from chainapp.chain.policy.learned import LearnedPolicy
from chainapp.chain.policy.options import options
from chainapp.chain.policy.replay import Replayed, replay, start
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.service import Service, Stage
from chainapp.chain.toolbox import Toolbox
from chainapp.events import STARTING_TYPES
from chainapp.feedback.learners import Setup
from chainapp.feedback.scored_replay import ScoredReplay
from learning.replay.induction import fit
from learning.replay.table import ReplayTable
from tests import toys
from tests.toys import report

KIDNAPPINGS = [report(number) for number in range(8)]


def learned(documents, toolbox):
    replays = [(replay(start(toolbox, one), expert), one.events) for one in documents]
    scored = [ScoredReplay.of(replayed, events, (), Setup(), STARTING_TYPES) for replayed, events in replays]
    rules = fit(ReplayTable([one.to_tree(Setup(), 1) for one in scored]))[0]
    return LearnedPolicy.from_bytes(LearnedPolicy(rules).to_bytes())


def outcome(policy, toolbox, document=KIDNAPPINGS[0]):
    return run(Episode(toolbox, Resource(document)), policy)


def test_it_starts_as_the_expert():
    assert outcome(LearnedPolicy(), toys.toolbox()).chain == outcome(expert, toys.toolbox()).chain


def test_replay_calls_each_service_once_for_each_input():
    episode = start(toys.toolbox(), report(1))
    replayed = replay(episode, expert)
    assert len(episode.calls) == 6  # the gazetteer with each of its two lists, and the other four
    assert "normalise language gate gazetteer.verbs=none gazetteer stop" in {end.chain for end in replayed.ends}
    assert Replayed.from_bytes(replayed.to_bytes()) == replayed


def test_replay_leaves_out_what_the_budget_refuses():
    replayed = replay(start(toys.toolbox(), report(1), lambda service, _: service.name != "gazetteer"), expert)
    assert replayed.expert is None
    assert {end.chain for end in replayed.ends if "reader" in end.chain}
    assert not any("gazetteer" in end.chain for end in replayed.ends)


def test_a_service_that_crashes_in_a_replay_counts_as_failed(monkeypatch):
    monkeypatch.setattr(toys.Reader, "run", lambda self, resource: 1 / 0)
    chains = {end.chain for end in replay(start(toys.toolbox(), report(1)), expert).ends}
    assert "normalise language reader gazetteer stop" in chains


def test_a_new_service_is_learned_without_an_edit():
    class Translator(Service):
        name, stage, provides = "interpreter", Stage.TRANSLATE, frozenset({"text", "language"})

        def run(self, resource):
            return {"text": resource.text.replace("enlevé", "kidnapped"), "language": "en"}

    french, toolbox = [report(number, "enlevé") for number in range(8)], toys.toolbox(Translator)
    assert {"interpreter", "reader"} <= set(outcome(learned(french, toolbox), toolbox, french[0]).chain)


@pytest.mark.parametrize("count", [5, 80])
def test_empty_reviews_never_stop_it_reading_what_the_gate_finds_likely(count):
    toolbox = toys.toolbox()
    policy = learned([report(number, "greeted", None) for number in range(count)], toolbox)
    assert "events" in outcome(policy, toolbox).resource


def test_another_extractor_stands_in_for_one_that_fails_or_is_gone():
    toolbox = toys.toolbox()
    policy = learned(KIDNAPPINGS, toolbox)
    assert outcome(policy, toolbox).resource.events[0].type == "kidnapping"
    toolbox["reader"].broken = True
    without = Toolbox(service for service in toolbox.values() if service.name != "reader")
    assert [outcome(policy, tools).resource.events[0].type for tools in (toolbox, without)] == ["attack", "attack"]


class Sieve(Service):
    name, stage, provides = "sieve", Stage.FILTER, frozenset({"passages"})

    def run(self, resource):
        return {"passages": resource.passages}


def offered(services, *way):
    episode = Episode(toys.toolbox(*services), Resource(report(1)))
    return options(reduce(Episode.after, ("normalise", "language", *way), episode))


def test_a_filter_does_not_commit_a_chain_to_the_paid_service_that_reads_its_passages():
    class Paid(toys.Reader):
        name, stage, uses, price = "paid", Stage.CONSULT, frozenset({"passages"}), 0.01

    offer = offered([Sieve, Paid], "sieve")
    assert (offer.advised, "paid" in offer.actions) == ("reader", True)


def test_a_second_reading_of_passages_waits_for_the_filter_if_there_is_one():
    class Close(toys.Reader):
        name, stage, uses = "close", Stage.RE_EXTRACT, frozenset({"passages"})

    assert "close" in offered([Close]).actions
    assert "close" not in offered([Sieve, Close]).actions
    assert "sieve" in offered([Sieve, Close]).actions
    assert offered([Sieve, Close], "sieve").advised == "close"
