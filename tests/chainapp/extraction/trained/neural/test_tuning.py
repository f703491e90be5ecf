import os
import sys
from itertools import product

import numpy as np
import pytest

from chainapp.chain.knowledge import Example, Knowledge, Model
from chainapp.events import ROLES, Event, Participant, Span
from chainapp.extraction.trained.neural.pretrained import has_extra
from chainapp.extraction.trained.phrases import CandidateSpans
from chainapp.services.neural import Neural
from chainapp.services.trained import Trained
from tests.chainapp.extraction.trained.neural import tiny
from tests.chainapp.extraction.trained.reading import BOMBING, CHATTER, events, resource, taught

pytestmark = pytest.mark.skipif(not has_extra() and not os.environ.get("CI"), reason="needs the `neural` extra")

REPORT = "Rebels burned the {} in town {}."
TARGETS = ("mill", "school", "depot", "clinic")


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    fires = [
        Example(REPORT.format(target, number), (Event("arson", participants=(Participant("target", target),)),))
        for target, number in product(TARGETS, range(40))
    ]
    others = [Example(f"The {target} opened {number}.", ()) for target, number in product(TARGETS, range(40))]
    # `trained` lacks a type while it is frozen, or if the version that learned it lost its trial.
    others.append(Example("Hackers locked the mill.", (Event("cyberattack"),)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHAINAPP_NEURAL_MODEL", str(tmp_path_factory.mktemp("models")))
        patch.setattr("chainapp.extraction.trained.neural.bert.LAYERS", 3)
        tiny.install(["rebels", "burned", "the", "opened", "in", "town", *TARGETS])
        return taught(Neural, [*fires, *others])


def test_the_transformer_learns_the_desks_types_and_roles(tuned):
    doc = tuned.doc(resource(REPORT.format("depot", 999)))
    phrases = CandidateSpans.of(doc, doc.every_sentence)
    of_sentences, of_phrases = tuned.model.tuned.opinions(doc, doc.every_sentence, phrases)
    phrase, role = np.unravel_index(of_phrases.logits.argmax(), of_phrases.logits.shape)
    assert (doc.key(phrases.firsts[phrase], phrases.lasts[phrase]), ROLES[role]) == ("depot", "target")
    assert tuned.model.by_name["sentence"].outputs[of_sentences.logits.argmax()] == "arson"


def test_it_has_no_say_in_what_the_desk_never_showed_it(tuned):
    (event,), (untuned,) = events(tuned, BOMBING), events(Trained(Knowledge()), BOMBING)
    assert (event.type, event.named("weapon")) == ("bombing", untuned.named("weapon"))


def test_it_reads_only_the_passages(tuned):
    doc = tuned.doc(resource(f"{BOMBING} {CHATTER}"))
    sentences = doc.sentences_in([Span(0, len(BOMBING), BOMBING)])
    phrases = CandidateSpans.of(doc, doc.every_sentence)
    of_sentences, of_phrases = tuned.model.tuned.opinions(doc, sentences, phrases)
    assert np.isnan(of_sentences.logits[:, 0]).tolist() == [False, False, True, True, True]
    assert np.isnan(of_phrases.logits[:, 0]).tolist() == (doc.sentence_of[phrases.firsts] > 1).tolist()


@pytest.mark.parametrize("kept", ["", BOMBING.partition(" The Sarlat")[0]], ids=["no passage", "the first sentence"])
def test_it_finds_a_culprit_who_is_named_outside_the_passages(tuned, kept):
    (event,) = events(tuned, BOMBING, passages=(Span(0, len(kept), kept),) if kept else ())
    assert [one.name for one in event.named("organization")] == ["Sarlat Liberation Front"]


@pytest.mark.parametrize("text", ["The.", "x" * 5000, " ".join(["x" * 60] * 12)], ids=["no phrase", "one word", "list"])
def test_text_with_little_that_it_can_read_has_no_events(tuned, text):
    assert events(tuned, text) == ()


def test_a_host_without_torch_runs_the_stored_model(tuned, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    content = tuned.knowledge.models["neural"].read()
    elsewhere = Neural(Knowledge(models={"neural": Model("2", lambda: content)}))
    (event,) = events(elsewhere, REPORT.format("mill", 999))
    assert (event.type, [one.name for one in event.named("target")]) == ("arson", ["mill"])
    assert elsewhere.has_seen(REPORT.format("mill", 1))
