"""Training the extractor by stacking: the second pass learns from the first's out-of-fold predictions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from chainapp.core.crashes import left_out_on_crash
from chainapp.events import ROLES
from chainapp.extraction.trained import second_pass_targets
from chainapp.extraction.trained.bag_of_words import document_features, sentence_features
from chainapp.extraction.trained.features import FeatureMatrix, Floats
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.first_pass_targets import (
    DOCUMENT,
    PHRASE,
    SENTENCE,
    document_dataset,
    phrase_dataset,
    sentence_dataset,
)
from chainapp.extraction.trained.fitting import Dataset, Hyperparameters, fit_calibrated, fit_members, merged
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import FOLDS, Network
from chainapp.extraction.trained.relevance import relevance_features

Parents = Mapping[str, Network]
_RELEVANCE = Hyperparameters(units=8, batch_size=16, hidden_lr=0.02)


def train_gate(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, Network]:
    wholes = Dataset.joined(
        [_relevance_dataset(one, document_features(one.doc), [bool(one.events)]) for one in documents]
    )
    document = fit_members(wholes, ["yes"], DOCUMENT, parents.get("document"))
    sentence = fit_members(_sentence_relevance_dataset(documents), ["yes"], SENTENCE, parents.get("sentence"))
    stacked = [
        _relevance_dataset(one, relevance_features(document[one.fold], sentence[one.fold], one.doc), [bool(one.events)])
        for one in documents
    ]
    relevance = fit_calibrated(Dataset.joined(stacked), _RELEVANCE, parents.get("verdict"))
    return {"document": merged(document), "sentence": merged(sentence), "verdict": relevance}


def train_filter(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, Network]:
    return {"sentence": fit_calibrated(_sentence_relevance_dataset(documents), SENTENCE, parents.get("sentence"))}


def _sentence_relevance_dataset(documents: Sequence[LabelledDoc]) -> Dataset:
    return Dataset.joined(
        [_relevance_dataset(one, sentence_features(one.doc), one.evidence.max(axis=0, initial=0)) for one in documents]
    )


def _relevance_dataset(document: LabelledDoc, features: FeatureMatrix, targets: Floats | Sequence[float]) -> Dataset:
    # One without events may still report a type that it does not judge.
    is_doubtful = any(hit.type in document.unjudged and not hit.is_weak for hit in document.doc.hits)
    doubt = 0.1 if is_doubtful and not document.events else 1
    return Dataset.of(features, targets, document.example.weight * doubt, document.fold)


def train_extractor(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, Network]:
    members = train_first_pass(documents, parents)
    first_passes = {}
    for document in documents:
        out_of_fold = {name: networks[document.fold] for name, networks in members.items()}
        with left_out_on_crash(document.example.text):
            first_passes[document] = FirstPass.in_all_of(document.doc, out_of_fold)
    return {name: merged(networks) for name, networks in members.items()} | train_second_pass(first_passes, parents)


def train_first_pass(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, list[Network]]:
    known = documents[0].doc.context.rules.renamed(parents["document"].outputs) if parents else ()
    if parents:
        parents = {**parents, **{name: replace(parents[name], outputs=known) for name in ("document", "sentence")}}
    types = sorted({*known, *(event.type for document in documents for event in document.events)})

    def fit(
        name: str, datasets: Iterable[Dataset | None], outputs: Sequence[str], hyperparameters: Hyperparameters
    ) -> list[Network]:
        if not (parts := list(filter(None, datasets))):
            return [parents[name].member(fold) for fold in range(FOLDS)]
        dataset = Dataset.joined(parts)
        parts.clear()  # they are as large as the joined one
        return fit_members(dataset, outputs, hyperparameters, parents.get(name))

    return {
        "document": fit("document", (document_dataset(one, types) for one in documents), types, DOCUMENT),
        "sentence": fit("sentence", (sentence_dataset(one, types) for one in documents), types, SENTENCE),
        "phrase": fit("phrase", map(phrase_dataset, documents), ROLES, PHRASE),
    }


def train_second_pass(first_passes: Mapping[LabelledDoc, FirstPass], parents: Parents) -> dict[str, Network]:
    networks = {name: network for name, network in parents.items() if name in second_pass_targets.HYPERPARAMETERS}
    # Each step's questions are those that the steps before it will really ask.
    for targets_of in (
        second_pass_targets.candidate_datasets,
        second_pass_targets.count_datasets,
        second_pass_targets.field_datasets,
    ):
        by_network = defaultdict(list)
        for document, first_pass in first_passes.items():
            with left_out_on_crash(document.example.text):
                for name, dataset in targets_of(document, first_pass, networks):
                    by_network[name].append(dataset)
        for name, parts in sorted(by_network.items()):
            networks[name] = fit_calibrated(
                Dataset.joined(parts), second_pass_targets.HYPERPARAMETERS[name], parents.get(name)
            )
    return networks
