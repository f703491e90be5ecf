"""From an analyst's action to a reward and a new policy."""

import pytest
from django.core.management import call_command

from chainapp import review
from chainapp.dashboard import insight, trends
from chainapp.documents.second_reading import second_reading
from chainapp.errors import UserError
from chainapp.feedback.setup import Setup, change_setup
from chainapp.feedback.updating import latest_replays
from chainapp.jobs.running import run_due
from chainapp.models import Reward, Run, Version
from chainapp.registry.knowledge import knowledge_changed
from chainapp.registry.versions import POLICY, freeze, frozen_names, offer, restore
from chainapp.review.exporting import record_export
from chainapp.search.filters import EventFilter
from learning.promotion import compare
from tests.toys import Reader, report

pytestmark = pytest.mark.pipeline


def live():
    return Version.objects.get(name=POLICY, live=True)


def learn_the_reader(desk):
    documents = [desk.correct(report(number)) for number in range(6)]
    run_due()
    return documents


def test_one_correction_gives_a_reward_and_a_new_version(desk):
    document = desk.correct(report(1))
    run_due()
    reward = Reward.objects.get(document=document)
    assert (reward.action, reward.outcome, reward.chain) == ("edit", "corrected", "normalise language gazetteer stop")
    assert reward.corrections == reward.expert_corrections == 3
    assert reward.reward == pytest.approx(1 - 0.1 * (2 + 1 / 3), abs=0.01)
    assert live().number == 1


@pytest.mark.parametrize(("sign", "weight"), [("export", 0.05), ("open_source", 0.02)])
def test_a_passive_sign_is_weak_and_costs_nothing_until_a_review_follows(desk, monkeypatch, sign, weight):
    monkeypatch.setattr(Reader, "price", 0.01)
    document = desk.receive(report(1))
    record_export(desk.ann, EventFilter()) if sign == "export" else review.open_source(desk.ann, document)
    run_due()
    [(replay, replay_weight)] = latest_replays()
    assert (replay_weight, max(outcome.price for outcome in replay.outcomes)) == (weight, 0)
    assert live().gate["reviews"] == 1
    assert trends.periods() == []

    review.accept(desk.ann, document, desk.seen(document)[0])
    run_due()
    [(replay, replay_weight)] = latest_replays()
    assert (replay_weight, max(outcome.price for outcome in replay.outcomes)) == (1, 0.01)


def test_weak_signs_do_not_push_out_firm_reviews(desk):
    document = desk.receive(report(1))
    review.accept(desk.ann, document, desk.seen(document)[0])
    for number in (2, 3, 4):
        review.open_source(desk.ann, desk.receive(report(number)))
    run_due()
    assert [weight for _, weight in latest_replays(2)] == [0.02, 1]


def test_a_few_corrections_move_documents_to_the_better_service(desk):
    learn_the_reader(desk)
    document = desk.receive(report(50))
    assert [record.type for record in document.events.all()] == ["kidnapping"]
    assert "gazetteer" not in Run.objects.get(document=document).chain
    reason = next(one for one in insight.explain(Run.objects.get(document=document)) if one.step.action == "reader")
    assert (reason.visits, next(iter(reason.values))) == (6, "reader")
    assert insight.contributions()["reader"] > 0.1
    assert insight.state_values()[0].after == "normalise language"
    assert insight.chains_by_kind()[0] == ("en, short", "normalise language gazetteer stop", 6)


def test_undo_withdraws_the_reward_and_what_was_learned(desk):
    learn_the_reader(desk)
    for _ in range(12):
        review.undo_latest(desk.ann)
    run_due()
    assert not Reward.objects.exists()
    assert desk.extract(report(0)).chain == ["normalise", "language", "gazetteer", "stop"]


def test_picking_between_two_readings_is_enough_to_learn_from(desk, monkeypatch):
    monkeypatch.setattr("tests.toys.Pupil.missing", lambda self: "a model")
    for document in [desk.receive(report(number)) for number in range(10)]:
        review.prefer(desk.ann, document, second_reading(document))
    run_due()
    assert "reader" in desk.extract(report(50)).chain


def test_rebuilding_from_the_traces_gives_the_same_policy(desk):
    for number in range(5):
        desk.correct(report(number)) if number % 2 else desk.receive(report(number))
        run_due()
    before, rewards = bytes(live().content), list(Reward.objects.order_by("pk").values())
    Reward.objects.all().delete()
    Version.objects.all().delete()
    knowledge_changed()
    call_command("rebuild")
    assert bytes(live().content) == before
    assert list(Reward.objects.order_by("pk").values()) == rewards


def test_a_preference_scores_past_reviews_again(desk):
    document = desk.receive(report(1, "greeted", None))
    review.reject(desk.ann, document, desk.seen(document)[0])
    run_due()
    before = Reward.objects.get().reward
    change_setup(Setup(("no_false",)))
    run_due()
    assert Reward.objects.get().reward < before - 0.1


@pytest.mark.parametrize(
    ("learner", "reward"),
    [("ql", "default"), ("ql", "paper"), ("mag", "paper"), ("dom", "ordinal"), ("default", "ordinal")],
)
def test_a_desk_can_choose_its_learner_and_reward_by_name(desk, learner, reward):
    change_setup(Setup((), learner, reward))
    learn_the_reader(desk)
    assert Version.objects.filter(name=POLICY).exists()
    assert "events" in desk.extract(report(50)).resource


def test_a_version_that_does_worse_is_kept_but_not_used(desk):
    offer("model", b"first", compare([1], [0], [1]))
    loser = offer("model", b"second", compare([0, 1], [1, 0], [1, 0.3]))
    assert (loser.number, loser.live, loser.gate["passed"]) == (2, False, False)
    assert Version.objects.get(live=True).number == 1


def test_a_restored_version_stays_until_it_is_thawed(desk):
    learn_the_reader(desk)
    restore(POLICY, 0)
    desk.correct(report(20))
    run_due()
    assert frozen_names() == {POLICY}
    assert "reader" not in desk.extract(report(50)).chain
    freeze(POLICY, False)
    run_due()
    assert "reader" in desk.extract(report(50)).chain
    with pytest.raises(UserError, match="no version 9"):
        restore(POLICY, 9)
