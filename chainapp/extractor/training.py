"""Training the extractor. The second pass learns how far to trust the first on documents that it had not seen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from chainapp.events import ROLES
from chainapp.extractor import first_lessons, second_lessons
from chainapp.extractor.clues import Clues
from chainapp.extractor.fitting import Lesson, fit_calibrated, fit_members, merged
from chainapp.extractor.labels import Labelled
from chainapp.extractor.network import FOLDS, Network
from chainapp.extractor.topics import document_row, sentence_rows

Parents = Mapping[str, Network]


def train_gate(documents: Sequence[Labelled], parent: Network | None) -> Network:
    lessons = [Lesson.of(document_row(one.page), [bool(one.events)], _say(one), one.fold) for one in documents]
    return fit_calibrated(Lesson.joined(lessons), first_lessons.DOCUMENT, parent)


def train_filter(documents: Sequence[Labelled], parent: Network | None) -> Network:
    lessons = [
        Lesson.of(sentence_rows(one.page), one.evidence.max(axis=0, initial=0), _say(one), one.fold)
        for one in documents
    ]
    return fit_calibrated(Lesson.joined(lessons), first_lessons.SENTENCE, parent)


def _say(document: Labelled) -> float:
    """One that may report an event of a type that it does not judge says little about what is irrelevant."""
    return document.example.weight * (0.1 if document.unjudged and not document.events else 1)


def train_extractor(documents: Sequence[Labelled], parents: Parents) -> dict[str, Network]:
    members = first_pass(documents, parents)
    clues = [
        Clues.gather(
            {name: networks[document.fold] for name, networks in members.items()},
            document.page,
            document.setting,
            np.arange(len(document.page.text.sentences)),
        )
        for document in documents
    ]
    return {name: merged(networks) for name, networks in members.items()} | second_pass(documents, clues, parents)


def first_pass(documents: Sequence[Labelled], parents: Parents) -> dict[str, list[Network]]:
    known = parents["document"].outputs if parents else ()
    types = sorted({*known, *(event.type for document in documents for event in document.events)})
    courses = {
        "document": ((first_lessons.document_lesson(one, types) for one in documents), types, first_lessons.DOCUMENT),
        "sentence": ((first_lessons.sentence_lesson(one, types) for one in documents), types, first_lessons.SENTENCE),
        "phrase": (filter(None, map(first_lessons.phrase_lesson, documents)), ROLES, first_lessons.PHRASE),
    }
    members = {}
    for name, (lessons, outputs, recipe) in courses.items():
        taught = list(lessons)
        members[name] = (
            fit_members(Lesson.joined(taught), outputs, recipe, parents.get(name))
            if taught
            else [parents[name].member(fold) for fold in range(FOLDS)]
        )
    return members


def second_pass(documents: Sequence[Labelled], clues: Sequence[Clues], parents: Parents) -> dict[str, Network]:
    pairs = list(zip(documents, clues, strict=True))
    networks = {name: network for name, network in parents.items() if name in second_lessons.RECIPES}
    networks |= _fitted((lesson for pair in pairs for lesson in second_lessons.frame_lessons(*pair)), parents)
    details = (lesson for pair in pairs for lesson in second_lessons.detail_lessons(*pair, networks))
    return networks | _fitted(details, parents)


def _fitted(lessons: Iterable[tuple[str, Lesson]], parents: Parents) -> dict[str, Network]:
    by_network = defaultdict(list)
    for name, lesson in lessons:
        by_network[name].append(lesson)
    return {
        name: fit_calibrated(Lesson.joined(its), second_lessons.RECIPES[name], parents.get(name))
        for name, its in sorted(by_network.items())
    }
