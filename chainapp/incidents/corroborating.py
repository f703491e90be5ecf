"""Running the agent on incidents."""

from collections.abc import Sequence

from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.cases import case_of
from chainapp.incidents.dossiers import dossiers_of, records_of
from chainapp.incidents.fields import CONTESTED
from chainapp.incidents.inquiry import Inquiry
from chainapp.incidents.live import live_agent, live_matcher
from chainapp.incidents.matching import DOUBTFUL
from chainapp.incidents.publishing import publish
from chainapp.incidents.report_text import Account
from chainapp.incidents.settling import locked
from chainapp.models import Incident, Match, Report
from chainapp.registry.knowledge import current_knowledge
from learning.corroboration import Case, reconcile


def corroborate(keys: Sequence[str]) -> None:
    """The job that follows a related report. The source is the incident's first."""
    if (weights := live_agent()) is None:
        return
    archive, matcher, types = ReportArchive(), live_matcher(), current_knowledge().types
    for incident, dossier in dossiers_of(records_of([int(key) for key in keys])).items():
        inquiry = Inquiry(dossier.accounts[0], archive.search, matcher, types)
        case, accounts = case_of(inquiry, inquiry.feedback_terms)
        (holders,) = reconcile(weights, Case.stacked([case]))
        _store(incident, inquiry, {field: accounts[holder] for field, holder in zip(CONTESTED, holders, strict=True)})


def _store(incident: int, inquiry: Inquiry, taken: dict[str, Account]) -> None:
    """A value from outside the incident is not applied: its report is suggested."""
    with locked():
        reports = Report.objects.in_bulk([one.id for one in (inquiry.source, *taken.values())], field_name="event_id")
        inside = {event for event, report in reports.items() if report.incident_id == incident}
        if inquiry.source.id not in inside:
            return
        # Keeping the source's value is no choice among the reports that it did not read.
        picks = {field: one.id for field, one in taken.items() if one.id in inside and one is not inquiry.source}
        if Incident.objects.filter(pk=incident).exclude(picks=picks).update(picks=picks):
            publish([incident])
        for one in set(taken.values()):
            if one.id in reports.keys() - inside and (chance := inquiry.chance(one)) >= DOUBTFUL / 2:
                pair = {"report": reports[inquiry.source.id], "other": reports[one.id]}
                Match.objects.get_or_create(**pair, decision=None, defaults={"chance": chance})
