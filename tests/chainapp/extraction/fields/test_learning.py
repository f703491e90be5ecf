"""What reviews teach a field."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from chainapp.chain.knowledge import Example, Knowledge
from chainapp.events import Event, Field, Place
from chainapp.events.comparison import same_value
from chainapp.extraction.fields import ranker
from chainapp.extraction.fields.candidates import Candidates
from chainapp.extraction.trained.dataset import labelled
from chainapp.services.fields import FillFields
from tests.chainapp.extraction.fields.deals import CODEBOOK, TAUGHT, UNSEEN
from tests.chainapp.extraction.fields.reading import bare_events, codebook_of, filled, service_for

COUNTRIES = {"PE": "Peru", "CL": "Chile", "KE": "Kenya", "NP": "Nepal", "BO": "Bolivia"}


def review(text, place=None, **fields):
    return Example(text, (Event("report", place=place, fields=fields),))


def test_reviews_fill_the_fields_of_each_event_of_unseen_reports():
    def share_right(service):
        pairs = (zip(filled(service, one.text, bare_events(one)), one.events, strict=True) for one in UNSEEN)
        events = [pair for several in pairs for pair in several]
        return np.mean([same_value(said.fields[k], v) for said, label in events for k, v in label.fields.items() if v])

    assert share_right(service_for(CODEBOOK, TAUGHT)) > max(0.75, share_right(service_for(CODEBOOK)))


def test_ten_reviews_teach_a_number_whose_name_says_nothing():
    text = "The storm shut {} roads, and {} pylons were toppled across {} districts."
    codebook = codebook_of(Field("q7", "number"))
    service = service_for(codebook, [review(text.format(n + 3, 7 * n + 2, 30 - n), q7=7 * n + 2) for n in range(10)])
    unseen = "In 4 districts, 310 pylons were toppled."
    assert filled(service_for(codebook), unseen)[0].fields == {"q7": None}
    assert filled(service, unseen)[0].fields == {"q7": 310}
    assert filled(service, "In 4 districts, 310 schools were shut.")[0].fields == {"q7": None}


def test_a_missing_key_teaches_nothing_and_unknown_does():
    codebook, text = codebook_of(Field("displaced", "number")), "The storm displaced {} sheep."
    for fields, value in (({}, 40), ({"displaced": None}, None)):
        service = service_for(codebook, [review(text.format(n + 5), **fields) for n in range(12)])
        assert filled(service, text.format(40))[0].fields == {"displaced": value}


GRADE = Field("grade", "choice", choices=("A", "B"))
GRADED = [
    review(f"{what} {n} times.", grade=grade)
    for n in range(6)
    for what, grade in (("Rain fell", "A"), ("Fire spread", "B"))
]


def test_a_choice_need_not_be_in_the_text_and_follows_a_renaming():
    renamed = Field("level", "choice", choices=("A", "Two"), formerly=("grade",), former_choices={"B": "Two"})
    service = service_for(codebook_of(renamed), GRADED, trained_under=codebook_of(GRADE))
    assert [filled(service, text)[0].fields["level"] for text in ("More rain fell.", "The fire spread.")] == [
        "A",
        "Two",
    ]


def test_a_doubtful_value_is_only_suggested_on_a_novel_document():
    service = service_for(codebook_of(GRADE), GRADED)
    [usual], [novel] = (filled(service, "Rain spread 2 times and fire fell.", novelty=novelty) for novelty in (0, 0.9))
    assert usual.fields["grade"] in ("A", "B")
    assert novel.fields == {"grade": None}
    assert set(novel.runners_up.fields["grade"]) == {"A", "B"}


def test_a_list_of_choices_gets_each_that_applies():
    needs = {"water": "Wells ran dry.", "shelter": "Roofs blew off.", "food": "Crops failed."}
    field = Field("needs", "choice", many=True, choices=tuple(needs))
    lists = [("water",), ("shelter",), ("food",), ("water", "food"), ("shelter", "food")] * 4
    service = service_for(codebook_of(field), [review(" ".join(map(needs.get, one)), needs=one) for one in lists])
    assert set(filled(service, "Roofs blew off. Wells ran dry.")[0].fields["needs"]) == {"water", "shelter"}


def test_an_actor_that_follows_the_desks_pattern_is_offered_before_it_has_been_seen():
    deeds = {"Protesters": "Teachers marched for better pay.", "Rioters": "A mob burned and looted shops."}
    reviews = [
        review(text, Place(name, country=code), side=f"{sort} ({name})")
        for code, name in list(COUNTRIES.items())[:-1]
        for sort, text in deeds.items()
    ]
    service = service_for(codebook_of(Field("side", "actor")), reviews)
    [event] = filled(service, "Miners marched for pay.", (Event("report", place=Place("Oruro", country="BO")),))
    assert event.fields == {"side": "Protesters (Bolivia)"}


def test_the_same_reviews_give_the_same_model():
    first, second = (FillFields(Knowledge.of(CODEBOOK)).train(TAUGHT[:4]) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("is_list", [False, True])
def test_the_gradient_is_that_of_the_loss(is_list):
    found = Candidates([1, 2, 3, 4], [None] * 4)
    found.add(np.arange(4)[:, None])
    labels = ([0, -1, 0, -1], [-1] * 4, [0, 1, -1, 1])
    likelihood = ranker._Likelihood([ranker.FieldExample.of(found, np.array(one), 0.7, is_list) for one in labels])
    logits = np.random.default_rng(0).normal(size=15)
    estimate = approx_fprime(logits, lambda point: likelihood.loss(point)[0])
    assert likelihood.loss(logits)[1] == pytest.approx(estimate, abs=1e-5)


def test_the_extractor_learns_from_the_values_of_fields_where_each_event_is_told():
    knowledge = Knowledge.of(CODEBOOK)
    [document] = labelled([TAUGHT[2]], knowledge)
    assert document.evidence.argmax(axis=1).tolist() == [0, 1]
