import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.errors import ServiceError
from chainapp.extraction.trained import model
from chainapp.extraction.trained.features import FeatureMatrix, sigmoid
from chainapp.extraction.trained.fitting import Dataset, Hyperparameters, fit_calibrated, fit_members, merged
from chainapp.extraction.trained.model import Networks
from chainapp.extraction.trained.network import FOLDS, Network


def rows_of(*words):
    return FeatureMatrix.of_features(([word], [0.0]) for word in words)


def dataset_of(answers, times=40):
    return Dataset.joined([Dataset.of(rows_of(*answers), [*answers.values()], 1, n % FOLDS) for n in range(times)])


def fitted(answers, outputs=("yes",), parent=None):
    return merged(fit_members(dataset_of(answers), outputs, Hyperparameters(batch_size=8, linear_lr=0.3), parent))


@given(st.lists(st.lists(st.text(), min_size=1, max_size=4), min_size=1, max_size=6), st.data())
def test_choosing_rows_is_the_same_as_making_just_those(features, data):
    chosen = data.draw(st.lists(st.integers(0, len(features) - 1), min_size=1))
    taken = FeatureMatrix.of_features((names, [len(names)]) for names in features)[np.array(chosen)]
    made = FeatureMatrix.joined([FeatureMatrix.of_features([(features[at], [len(features[at])])]) for at in chosen])
    for part in ("keys", "values", "bounds", "dense"):
        assert getattr(taken, part).tolist() == getattr(made, part).tolist()


def test_probabilities_are_calibrated():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(3000, 1))
    truth = sigmoid(2 * numbers[:, 0] - 1)
    rows = FeatureMatrix.of_features((["row"], row) for row in numbers)
    labels = rng.random(3000) < truth
    dataset = Dataset.joined(
        [Dataset.of(rows[np.arange(fold, 3000, FOLDS)], labels[fold::FOLDS], 1, fold) for fold in range(FOLDS)]
    )
    assert np.abs(sigmoid(fit_calibrated(dataset, Hyperparameters(), None)(rows)[:, 0]) - truth).mean() < 0.03


def test_a_member_has_not_seen_its_own_fold():
    datasets = [Dataset.of(rows_of(*[f"fold {fold}"] * 9), [1] * 9, 1, fold) for fold in range(FOLDS)]
    for fold, member in enumerate(fit_members(Dataset.joined(datasets), ["yes"], Hyperparameters(), None)):
        weights = member.weights_of(rows_of(*(f"fold {other}" for other in range(FOLDS))))[:, 0]
        assert (weights == 0).tolist() == [other == fold for other in range(FOLDS)]


def test_an_average_network_gives_its_members_mean():
    members = fit_members(dataset_of({"bomb": 1, "cake": 0}), ["yes"], Hyperparameters(), None)
    rows = FeatureMatrix.of_features([(["bomb"], [0.5]), (["other"], [-2.0])])
    assert Network.average(members)(rows) == pytest.approx(np.mean([one(rows) for one in members], axis=0), abs=1e-5)


def test_going_on_from_a_parent_adds_outputs_and_keeps_what_is_not_contradicted():
    parent = fitted({"bomb": 1, "mine": 1, "cake": 0, "tea": 0}, ["bombing"])
    child = fitted({"mine": [0, 0], "virus": [np.nan, 1], "tea": [0, 0]}, ["bombing", "hacking"], parent)
    said = child(rows_of("bomb", "mine", "virus")) > 0
    assert said[:2, 0].tolist() == [True, False]
    assert said[:, 1].tolist() == [False, False, True]


def test_a_choice_learns_which_row_wins_among_those_offered():
    offers = [("town", "country"), ("country", "nowhere")] * 20
    dataset = Dataset.joined([Dataset.of(rows_of(*offer), [1, 0], 1, n // 2 % FOLDS) for n, offer in enumerate(offers)])
    network = fit_calibrated(dataset, Hyperparameters(batch_size=4, is_choice=True), None)
    town, country, nowhere = network(rows_of("town", "country", "nowhere"))[:, 0]
    assert town > country > nowhere


def test_a_stored_model_answers_as_before():
    network, rows = fitted({"bomb": 1, "cake": 0}), rows_of("bomb", "cake", "unknown")
    read = Networks.from_bytes(Networks({"one": network}, frozenset({7}), frozenset({"de"})).to_bytes())
    assert (read.seen, read.languages) == ({7}, {"de"})
    assert read.by_name["one"](rows) == pytest.approx(network(rows), abs=0.03)


def test_a_model_from_a_newer_release_is_refused(monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(model, "FORMAT", model.FORMAT + 1)
        data = model.NOTHING_LEARNED.to_bytes()
    with pytest.raises(ServiceError, match="newer Chainapp"):
        Networks.from_bytes(data)
