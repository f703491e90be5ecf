from dataclasses import replace

import pytest

from benchmarks.paper.__main__ import Result, plot_all
from benchmarks.paper.experiments import FEEDBACK, GRID, score
from benchmarks.paper.world import ACTIONS, EXPERT, CachedDocument
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Event, Submission
from learning.experience import Move

TEXTS = {
    "Rebels bombed a bridge over the river on Monday night, the police said.": "bombing",
    "Armed men kidnapped the mayor from his home on Friday, his family said.": "kidnapping",
    "The council met on Tuesday to talk about the price of bread.": None,
}


@pytest.fixture(scope="module")
def cases():
    toolbox = Toolbox.installed(Knowledge())
    labels = {text: (Event.from_json({"type": type_}),) if type_ else () for text, type_ in TEXTS.items()}
    return [CachedDocument(toolbox, Submission("one", text, events=events)) for text, events in labels.items()]


def follow(case, actions):
    script = iter(actions)
    return case.play(lambda state: Move(state, next(script), ACTIONS))


def test_the_expert_chain_finds_each_event_in_ten_seconds(cases):
    assert [case.play_expert()[:3] for case in cases] == [(1, 10, 1), (1, 10, 1), (0, 10, 0)]


@pytest.mark.parametrize(
    "actions",
    [
        ["language", "normalise", "gazetteer.verbs=all", "gazetteer", "stop"],
        ["normalise", "language", "gazetteer", "stop"],
        ["normalise", "language", "gazetteer.verbs=none", "gazetteer", "stop"],
        ["normalise", "language", "gazetteer.verbs=shooting", "gazetteer", "stop"],
        [*EXPERT[:-1], *["geocode"] * 40],
    ],
    ids=["out of order", "no gazetteer", "a dummy gazetteer", "the wrong gazetteer", "never stopping"],
)
def test_a_faulty_chain_extracts_nothing(cases, actions):
    assert follow(cases[0], actions)[1].found == 0


def test_the_state_has_the_papers_descriptors(cases):
    assert follow(cases[0], EXPERT)[0][-1].state == (
        "format=text/plain language=en any=True interesting=True verbs=all nouns=all time=0 services=0-5"
    )


def test_there_are_36_settings():
    assert len(set(GRID)) == 36


def test_a_learner_gets_to_the_expert_and_its_curve_is_drawn(cases, tmp_path):
    experiment = replace(GRID[1], documents=3000, check_every=500)
    result = Result(experiment, [experiment.run(cases, cases, 0)], score([case.play_expert() for case in cases]))
    assert result.figures()["documents_to_all_events"]["median"] <= 3000
    plot_all(tmp_path, {"instant": result}, {"ql": [result]})
    assert "expert chain" in (tmp_path / "paper-best.svg").read_text()


def test_batched_feedback_teaches_nothing_until_the_round_ends(cases):
    experiment = replace(FEEDBACK["batched"], documents=62, check_every=1)
    assert len(set(experiment.run(cases, cases, 0))) == 1
