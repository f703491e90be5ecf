from dataclasses import replace

import pytest

from chainapp.events import Field
from chainapp.incidents import decisions
from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.cases import case_of
from chainapp.incidents.corroborating import corroborate
from chainapp.incidents.fields import contested
from chainapp.incidents.inquiry import Inquiry
from chainapp.incidents.live import AGENT, agent_bytes, live_agent, live_matcher
from chainapp.incidents.overview import Overview
from chainapp.models import Incident
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.versions import offer
from chainapp.review.codebook import add_fields
from chainapp.review.renaming import rewrite_events
from chainapp.search.filters import EventFilter
from learning.corroboration import Case, CorroborationConfig, train
from learning.promotion import PromotionTest
from tests.recalls import change_field
from tests.reports import WIRE, grouped, incident, report, seat, wire

pytestmark = pytest.mark.pipeline

LATER = "Monday's bomb at the Hazarganji fruit market in Quetta killed 12, and the stalls wrecked rose to 55."


@pytest.fixture(autouse=True)
def codebook(user):
    add_fields(
        [
            Field("stalls", "number"),
            Field("setting", "choice", choices=("Market", "School")),
            Field("goods", "names"),
            Field("responder", "actor"),
            Field("wingspan", "flag"),
        ]
    )


def reports():
    first = wire(fields={"stalls": 40, "setting": "Market", "goods": ("fruit",), "wingspan": False})
    fields = {"stalls": 55, "setting": None, "goods": ("Fruit", "lorries"), "responder": "Edhi"}
    later = report(LATER, "2024-03-06", source="dawn", killed=12, fields=fields)
    grouped()
    assert incident(first) == incident(later)
    return first, later


def counted(**params):
    wanted = EventFilter.from_params({f"field.{name}": value for name, value in params.items()})
    return [record.counted_value.fields for record in wanted.events()]


def test_numbers_follow_the_latest_report_lists_are_pooled_and_gaps_are_filled(analyst):
    actors.learn("Edhi Foundation", ["Edhi"])
    first, _ = reports()
    assert counted(stalls="55") == [
        {
            "stalls": 55,
            "setting": "Market",
            "goods": ("fruit", "lorries"),
            "responder": "Edhi Foundation",
            "wingspan": False,
        }
    ]
    assert not counted(stalls="40")
    assert Overview.of(incident(first)).numbers["stalls"] == {"low": 40, "best": 55, "high": 55}
    page = analyst.get(f"/incidents/{incident(first)}").text
    assert ("rose to <mark>55</mark>" in page, "Against: <bdi>40</bdi>" in page) == (True, True)
    assert "Edhi Foundation" in analyst.get("/events?field.responder=edhi").text


def test_an_analysts_value_holds_through_a_renaming_until_it_is_undone(user):
    first, _ = reports()
    taken = decisions.take(user, seat(first).pk, "stalls", "40")
    decisions.set_value(user, incident(first), "goods", "nuts; dates")
    change_field("stalls", name="shops", formerly=("stalls",))
    rewrite_events()
    grouped()
    assert [(fields["shops"], fields["goods"]) for fields in counted(shops="40")] == [(40, ("nuts", "dates"))]
    decisions.undo(user, taken)
    assert counted()[0]["shops"] == 55


def test_reports_that_are_coded_as_different_things_are_not_merged_unasked():
    market = wire(fields={"setting": "Market"})
    school = report(WIRE, "2024-03-04T16:00:00+05:00", source="gazette", killed=12, fields={"setting": "School"})
    grouped()
    assert incident(market) != incident(school)
    assert Overview.of(incident(market)).suggestions


def test_the_agent_reads_for_the_desks_fields_and_gives_way_when_they_change():
    first, later = reports()
    knowledge, archive = current_knowledge(), ReportArchive()
    fields = contested(knowledge.codebook)
    inquiry = Inquiry(archive.of([first.document_id])[0][0], archive.search, live_matcher(), knowledge.types)
    case, _ = case_of(
        inquiry, inquiry.feedback_terms, lambda event, name: name == "stalls" and event.fields[name] == 55
    )
    weights = train(Case.stacked([case]), 0, replace(CorroborationConfig(), updates=15, episodes=32))
    offer(AGENT, agent_bytes(weights, fields), PromotionTest(True))
    corroborate([str(incident(first))])
    assert Incident.objects.get(pk=incident(first)).picks["stalls"] == later.pk
    add_fields([Field("vehicles", "number")])
    assert live_agent() is None
