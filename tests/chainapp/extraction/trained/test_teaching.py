import io
from itertools import product
from pkgutil import resolve_name

import numpy as np
import pytest

from chainapp.chain.knowledge import Example, Knowledge, Model, Trigger
from chainapp.events import STARTING_TYPES, Event, Participant, Taxonomy
from chainapp.events.event import FIELDS
from chainapp.extraction.trained import dataset
from chainapp.extraction.trained.model import STARTERS
from chainapp.extraction.trained.neural import encoder
from chainapp.extraction.trained.phrases import CandidateSpans
from chainapp.services import neural
from chainapp.services.filter import Filter
from chainapp.services.gate import Gate
from chainapp.services.trained import Trained
from tests.chainapp.extraction.trained.reading import BOMBING, CHATTER, events, resource, taught

TOWNS = ("Lagos", "Nairobi", "Lima", "Oslo", "Quito", "Accra", "Perth", "Porto")


def only_type(name):
    return Event(name, unlabelled=frozenset(FIELDS))


def reports(wordings, *labels):
    return [Example(wording.format(town), labels) for wording, town in product(wordings, TOWNS)]


@pytest.fixture(scope="module")
def desk():
    """One that records cyberattacks, by type alone, and does not count protests."""
    hacks = "Hackers locked the computers of a hospital in {}.", "Ransomware shut down the servers of a bank in {}."
    marches = "Hundreds of people protested in {} on Monday.", "Students marched through {} to protest against fees."
    examples = [*reports(hacks, only_type("cyberattack")), *reports(marches), *reports(["A museum opened in {}."])]
    return taught(Trained, examples, types=Taxonomy({**STARTING_TYPES.parents, "cyberattack": None}))


def test_a_new_type_is_learned_from_examples_alone(desk):
    (event,) = events(desk, "Hackers used ransomware to lock the servers of a port in Durban on Monday.")
    assert (event.type, event.place.name) == ("cyberattack", "Durban")


def test_a_desks_own_coding_rule_is_learned(desk):
    text = "Hundreds of farmers protested in Madrid on Sunday."
    assert [event.type for event in events(Trained(Knowledge()), text)] == ["protest"]
    assert events(desk, text) == ()


def test_what_the_examples_leave_unlabelled_is_not_forgotten(desk):
    (event,) = events(desk, BOMBING)
    assert (event.type, event.place.name, event.killed) == ("bombing", "Quetta", 3)
    assert [one.name for one in event.named("weapon")] == ["car bomb"]


def test_it_knows_which_texts_it_learned_from(desk):
    assert desk.has_seen("A MUSEUM OPENED\nIN LIMA.")
    assert not desk.has_seen("A museum opened in Bern.")


@pytest.mark.parametrize("kind", [Gate, Filter, Trained])
@pytest.mark.parametrize("examples", [[Example("", ())], [Example("!", (Event("riot"),)), Example(CHATTER, ())]])
def test_the_same_few_examples_give_the_same_model(kind, examples):
    assert kind(Knowledge()).train(examples) == kind(Knowledge()).train(examples)


@pytest.mark.parametrize(
    "rule", ["rules.triggers.TriggerIndex.find", "rules.extraction.RuleContext", "trained.rule_candidates.find_tolls"]
)
def test_a_document_that_crashes_the_rules_is_left_out(rule, monkeypatch, caplog):
    real = resolve_name(f"chainapp.extraction.{rule}")

    def fragile(*arguments):
        if any("Lima" in getattr(argument, "raw", "") for argument in arguments):
            raise IndexError("a fault in a rule")
        return real(*arguments)

    monkeypatch.setattr(f"chainapp.extraction.{rule}", fragile)
    desk = taught(Trained, reports(["A bomb killed two people in {}."], Event("bombing", killed=2)))
    assert desk.has_seen("A bomb killed two people in Oslo.")
    assert [event.type for event in events(desk, BOMBING)] == ["bombing"]
    assert {"in Lima" in message and "a fault in a rule" in message for message in caplog.messages} == {True}


def test_enough_examples_open_up_a_language():
    wordings = [f"In {{}} ist am {day} eine Bombe explodiert und hat die Brücke zerstört." for day in "123"]
    gate = taught(Gate, reports(wordings, only_type("bombing")))
    assert gate.suits(resource("Eine Bombe ist explodiert.", "de"))


@pytest.mark.parametrize(("phrase", "name"), [("ransomware attack", "cyberattack"), ("walkabout", "strike")])
def test_an_admins_trigger_counts_until_reviews_overrule_it(phrase, name):
    types = Taxonomy({**STARTING_TYPES.parents, "cyberattack": None})
    desk = {"types": types, "added_triggers": [Trigger(phrase, name, "en", "noun")]}
    text = f"A {phrase} hit a hospital in Leeds on 4 March 2024."
    assert [(event.type, event.place.name) for event in events(Trained(Knowledge(**desk)), text)] == [(name, "Leeds")]
    assert Gate(Knowledge(**desk)).run(resource(text))["relevance"] > 0.5

    rejected = reports([f"A {phrase} hit a {what} in {{}}." for what in ("hospital", "bank")])
    assert events(taught(Trained, rejected, **desk), text) == ()


def test_a_model_of_the_first_format_still_opens():
    arrays = dict(np.load(STARTERS / "gate.npz")) | {"format": 1}
    arrays.pop("triggers", None)
    np.savez(stream := io.BytesIO(), **arrays)
    stored = Gate(Knowledge(models={"gate": Model("1", stream.getvalue)}))
    assert stored.run(resource(BOMBING)) == Gate(Knowledge()).run(resource(BOMBING))


def test_aliases_and_respelled_names_are_found_in_the_text():
    group = Participant("organization", "Northern Front", aliases=("the NF",))
    event = Event("attack", participants=(group, Participant("victim", "Ana María Ruiz")))
    (document,) = dataset.labelled([Example("The NF killed Ana M. Ruiz.", (event,))], Knowledge())
    assert document.accepted(event) == {("organization", "nf"), ("victim", "ana m ruiz")}
    assert document.role_targets(CandidateSpans.of(document.doc, document.doc.every_sentence)).max() == 1


def test_training_takes_the_latest_examples_that_fit(monkeypatch):
    monkeypatch.setattr(dataset, "MOST_CHARACTERS", 10)
    examples = [Example(text, ()) for text in ("first", "older", "far too long for it", "last")]
    assert [example.text for example in dataset.latest(examples)] == ["older", "last"]


def test_the_neural_reader_says_how_to_get_its_model(monkeypatch, tmp_path):
    monkeypatch.setenv("CHAINAPP_NEURAL_MODEL", str(tmp_path))
    assert "chainapp download" in neural.Neural(Knowledge()).missing()


def test_the_neural_reader_encodes_only_the_passages(monkeypatch):
    asked = []

    class Blank:
        def encode(self, doc, sentences):
            asked.append(sentences.tolist())
            return np.zeros((len(doc.text.words), encoder.WIDTH), np.float16)

    monkeypatch.setattr(neural, "encoder", Blank)
    text = f"{BOMBING} {CHATTER}"
    passages = Filter(Knowledge()).run(resource(BOMBING))["passages"]
    assert events(neural.Neural(Knowledge()), text, passages=passages)[0].type == "bombing"
    assert events(neural.Neural(Knowledge()), CHATTER, passages=()) == ()
    assert asked == [[0, 1], []]
