"""Training the extractor. The second pass learns how far to trust the first on documents that it had not seen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from chainapp.core.crashes import left_out_on_crash
from chainapp.events import ROLES
from chainapp.extraction.trained import second_pass_targets
from chainapp.extraction.trained.bag_of_words import document_row, sentence_rows
from chainapp.extraction.trained.features import FeatureMatrix, Floats
from chainapp.extraction.trained.first_pass import FirstPass
from chainapp.extraction.trained.first_pass_targets import (
    DOCUMENT,
    PHRASE,
    SENTENCE,
    document_lesson,
    phrase_lesson,
    sentence_lesson,
)
from chainapp.extraction.trained.fitting import Dataset, Hyperparameters, fit_calibrated, fit_members, merged
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.network import FOLDS, Network
from chainapp.extraction.trained.relevance import verdict_row

Parents = Mapping[str, Network]
_VERDICT = Hyperparameters(units=8, batch=16, hidden_rate=0.02)


def train_gate(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, Network]:
    wholes = Dataset.joined([_relevance_lesson(one, document_row(one.page), [bool(one.events)]) for one in documents])
    document = fit_members(wholes, ["yes"], DOCUMENT, parents.get("document"))
    sentence = fit_members(_telling_lesson(documents), ["yes"], SENTENCE, parents.get("sentence"))
    verdicts = [
        _relevance_lesson(one, verdict_row(document[one.fold], sentence[one.fold], one.page), [bool(one.events)])
        for one in documents
    ]
    verdict = fit_calibrated(Dataset.joined(verdicts), _VERDICT, parents.get("verdict"))
    return {"document": merged(document), "sentence": merged(sentence), "verdict": verdict}


def train_filter(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, Network]:
    return {"sentence": fit_calibrated(_telling_lesson(documents), SENTENCE, parents.get("sentence"))}


def _telling_lesson(documents: Sequence[LabelledDoc]) -> Dataset:
    return Dataset.joined(
        [_relevance_lesson(one, sentence_rows(one.page), one.evidence.max(axis=0, initial=0)) for one in documents]
    )


def _relevance_lesson(document: LabelledDoc, rows: FeatureMatrix, targets: Floats | Sequence[float]) -> Dataset:
    # One without events may still report a type that it does not judge.
    is_doubtful = any(hit.type in document.unjudged and not hit.is_weak for hit in document.page.hits)
    doubt = 0.1 if is_doubtful and not document.events else 1
    return Dataset.of(rows, targets, document.example.weight * doubt, document.fold)


def train_extractor(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, Network]:
    members = first_pass(documents, parents)
    clues = {}
    for document in documents:
        unseeing = {name: networks[document.fold] for name, networks in members.items()}
        with left_out_on_crash(document.example.text):
            clues[document] = FirstPass.in_all_of(document.page, unseeing)
    return {name: merged(networks) for name, networks in members.items()} | second_pass(clues, parents)


def first_pass(documents: Sequence[LabelledDoc], parents: Parents) -> dict[str, list[Network]]:
    known = documents[0].page.setting.rules.renamed(parents["document"].outputs) if parents else ()
    if parents:
        parents = {**parents, **{name: replace(parents[name], outputs=known) for name in ("document", "sentence")}}
    types = sorted({*known, *(event.type for document in documents for event in document.events)})

    def fit(
        name: str, lessons: Iterable[Dataset | None], outputs: Sequence[str], recipe: Hyperparameters
    ) -> list[Network]:
        if not (taught := list(filter(None, lessons))):
            return [parents[name].member(fold) for fold in range(FOLDS)]
        lesson = Dataset.joined(taught)
        taught.clear()  # they are as large as the joined one
        return fit_members(lesson, outputs, recipe, parents.get(name))

    return {
        "document": fit("document", (document_lesson(one, types) for one in documents), types, DOCUMENT),
        "sentence": fit("sentence", (sentence_lesson(one, types) for one in documents), types, SENTENCE),
        "phrase": fit("phrase", map(phrase_lesson, documents), ROLES, PHRASE),
    }


def second_pass(clues: Mapping[LabelledDoc, FirstPass], parents: Parents) -> dict[str, Network]:
    networks = {name: network for name, network in parents.items() if name in second_pass_targets.RECIPES}
    # Each step's questions are those that the steps before it will really ask.
    for lessons in (
        second_pass_targets.frame_lessons,
        second_pass_targets.count_lessons,
        second_pass_targets.detail_lessons,
    ):
        by_network = defaultdict(list)
        for document, its_clues in clues.items():
            with left_out_on_crash(document.example.text):
                for name, lesson in lessons(document, its_clues, networks):
                    by_network[name].append(lesson)
        for name, taught in sorted(by_network.items()):
            networks[name] = fit_calibrated(
                Dataset.joined(taught), second_pass_targets.RECIPES[name], parents.get(name)
            )
    return networks
