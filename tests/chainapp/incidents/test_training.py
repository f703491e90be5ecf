import random

import pytest

from chainapp.events import Event, Submission
from chainapp.incidents import decisions, training
from chainapp.incidents.live import AGENT, live_matcher
from chainapp.incidents.matching import Matcher
from chainapp.incidents.overview import Overview
from chainapp.models import User
from chainapp.operations.teaching import LabelImport
from chainapp.registry.versions import freeze
from tests.reports import grouped, incident, report, seat

pytestmark = pytest.mark.django_db


def name(rng):
    return "".join(rng.choice("bdgklmnprstvz") + rng.choice("aeiou") for _ in range(4)).capitalize()


def test_an_agent_taught_by_reviews_goes_live_and_reconciles_new_reports():
    rng = random.Random(0)

    def story():
        market, killed = f"{name(rng)} {name(rng)} market", rng.randint(2, 60)
        text = f"A bomb killed {killed} people at the {market}, said {name(rng)}."
        return Submission(market, text, title=f"Bomb at {market}", events=(Event("bombing", killed=killed),))

    LabelImport().add([story() for _ in range(training.MIN_EXAMPLES)], "lessons")
    freeze(AGENT)
    assert training.train_agent() == []
    freeze(AGENT, False)
    (version,) = training.train_agent()
    assert version.live
    assert version.gate["candidate"] >= 0.9

    first = report("Bomb at Kolaru Bedani market")
    grouped()
    report("A bomb killed 7 people at the Kolaru Bedani market, said the police.", killed=7)
    grouped()
    dossier = Overview.of(incident(first)).dossier
    assert (dossier.event.killed, dossier.basis("killed")) == (7, "agent")


def test_merges_teach_the_matcher():
    rng, user = random.Random(0), User.objects.create(username="ana")
    pairs = [[report(name(rng), date=None, place=None) for _ in range(2)] for _ in range(training.MIN_PAIRS)]
    grouped()
    for pair in pairs:
        decisions.merge(user, *(seat(record).pk for record in pair))
    (version,) = training.train_matcher()
    assert version.live
    assert live_matcher().weights["any"] > Matcher().weights["any"]
