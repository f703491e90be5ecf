import json

import pytest
from django.core.management import call_command

from chainapp import review
from chainapp.chain.policy.replay import Replayed
from chainapp.errors import UserError
from chainapp.events import Event, Participant, Submission
from chainapp.feedback.training import train_if_due
from chainapp.jobs.running import run_due
from chainapp.models import Document, EventRecord, EventType, Job, Replay, Reward, Trace, Version
from chainapp.operations.teaching import LabelImport, teach
from chainapp.registry import actors
from chainapp.registry.versions import freeze
from tests import toys
from tests.toys import report

pytestmark = pytest.mark.pipeline


def hacks(numbers):
    return [report(number, "hacked", "cyberattack") for number in numbers]


def versions(name):
    return list(Version.objects.filter(name=name).order_by("number").values_list("live", flat=True))


def test_a_new_type_is_learned_from_examples_alone(desk):
    teach(hacks(range(10)), "test")
    assert EventType.objects.filter(name="cyberattack").exists()
    assert set(Document.objects.values_list("status", "review")) == {("processed", "done")}
    assert not Job.objects.filter(kind__in=["process", "judge", "learn", "train"]).exists()
    assert [event.type for event in desk.extract(hacks([40])[0]).resource.events] == ["cyberattack"]


def test_teaching_twice_changes_nothing_and_keeps_later_edits(desk):
    teach(hacks(range(6)), "test")
    document = Document.objects.earliest("pk")
    review.edit(desk.ann, document, desk.seen(document)[0], Event("riot"))
    stored = [list(model.objects.order_by("pk").values()) for model in (Trace, EventRecord)]
    teach(hacks(range(6)), "test")
    assert [list(model.objects.order_by("pk").values()) for model in (Trace, EventRecord)] == stored
    assert versions("pupil") == [True]


def test_rows_that_share_a_text_are_one_document_with_all_their_events(desk):
    rows = [report(1), report(1, type_="riot").but(id="second attack")]
    for _ in range(2):
        teach(rows, "test")
        assert sorted(EventRecord.objects.values_list("type", flat=True)) == ["kidnapping", "riot"]
    assert Trace.objects.count() == 2


def test_a_document_that_was_ingested_gets_its_labels(desk):
    document = desk.receive(report(1))
    teach([report(1)], "test")
    assert [(record.value, record.status) for record in document.events.all()] == [(report(1).events[0], "accepted")]
    assert (Document.objects.count(), Reward.objects.get().corrections) == (1, 3)


def test_the_policy_judges_a_model_only_on_documents_that_it_has_not_seen(desk):
    unique = [report(number, f"verb{number}", "riot") for number in range(8)]
    teach(unique, "test")
    for row in Replay.objects.all():
        replayed = Replayed.from_bytes(bytes(row.content))
        assert {replayed.extractions[end.extraction] for end in replayed.ends if "pupil" in end.chain} == {()}
    assert Replay.objects.count() == 8


def test_a_model_that_does_worse_does_not_go_live(desk, monkeypatch):
    teach(hacks(range(6)), "test")
    monkeypatch.setattr(toys.Pupil, "train", lambda self, examples: b'{"verbs": {}, "seen": []}')
    teach(hacks(range(6, 12)), "test")
    assert versions("pupil") == [True, False]


def test_reviews_train_in_batches_and_not_while_frozen(desk):
    for number in range(20):
        train_if_due()
        assert versions("pupil") == []
        desk.correct(report(number))
        run_due("judge")
    freeze("pupil", True)
    train_if_due()
    assert versions("pupil") == []
    freeze("pupil", False)
    train_if_due()
    assert versions("pupil") == [True]


def test_labels_add_aliases_of_organisations(desk):
    group = Participant("organization", "Shining Path", aliases=("Sendero Luminoso",))
    teach([Submission("a", "Shining Path attacked Lima.", events=(Event("attack", participants=(group,)),))], "test")
    assert actors.find("sendero luminoso").name == "Shining Path"


def test_teaching_again_finishes_what_an_interrupted_course_left(desk):
    group = Participant("organization", "Zorvan Front", aliases=("Frente Zorvan",))
    labelled = [Submission("a", "Zorvan Front attacked Lima.", events=(Event("attack", participants=(group,)),))]
    LabelImport().add(labelled, "test")
    teach(labelled, "test")
    assert actors.find("Frente Zorvan").name == "Zorvan Front"


def test_a_mere_mention_is_no_alias_but_a_name_in_brackets_is(desk):
    group = Participant("organization", "Zorvan Front", aliases=("ZF", "the group"))
    texts = ["The Zorvan\nFront [ZF] attacked. The group fled.", "ZF (Zorvan Front) attacked. The group fled."]
    teach([Submission("a", text, events=(Event("attack", participants=(group,)),)) for text in texts], "test")
    assert actors.find("ZF") == actors.find("Zorvan Front") is not None
    assert actors.find("the group") is None


def test_the_command_counts_what_it_skips_and_refuses_a_file_without_labels(desk, tmp_path, capsys):
    path, unlabelled = tmp_path / "labels.jsonl", {"id": "b", "text": "Nothing happened to Bo."}
    path.write_text(json.dumps(unlabelled))
    with pytest.raises(UserError, match="No document has labels"):
        call_command("teach", path)
    path.write_text("\n".join(map(json.dumps, [unlabelled, {"id": "a", "text": "It rained on Al.", "events": []}])))
    call_command("teach", path)
    assert "Taught: 1. Known already: 0. Skipped as unlabelled: 1." in capsys.readouterr().out
