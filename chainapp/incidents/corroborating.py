"""Running the agent on incidents."""

from collections.abc import Sequence

from chainapp.incidents.archive import ReportArchive
from chainapp.incidents.cases import case_of
from chainapp.incidents.dossiers import dossiers_of, records_of
from chainapp.incidents.fields import contested
from chainapp.incidents.inquiry import Inquiry
from chainapp.incidents.live import live_agent, live_matcher
from chainapp.incidents.matching import SUGGEST_THRESHOLD
from chainapp.incidents.publishing import publish
from chainapp.incidents.report_text import ReportText
from chainapp.incidents.settling import locked
from chainapp.models import Incident, Match, Report
from chainapp.registry.knowledge import current_knowledge
from learning.corroboration import Case, reconcile


def corroborate(keys: Sequence[str]) -> None:
    """Run the agent on these incidents, each with its first report as the source. A job that follows a new match."""
    if (weights := live_agent()) is None:
        return
    archive, matcher, types = ReportArchive(), live_matcher(), current_knowledge().types
    for incident, dossier in dossiers_of(records_of([int(key) for key in keys])).items():
        inquiry = Inquiry(dossier.reports[0], archive.search, matcher, types)
        case, reports = case_of(inquiry, inquiry.feedback_terms)
        (chosen_documents,) = reconcile(weights, Case.stacked([case]))
        taken = zip(contested(dossier.codebook), chosen_documents, strict=True)
        _store(incident, inquiry, {field: reports[document_index] for field, document_index in taken})


def _store(incident: int, inquiry: Inquiry, taken: dict[str, ReportText]) -> None:
    """Store the agent's picks. A value from outside the incident is not applied: its report is suggested."""
    with locked():
        rows = Report.objects.in_bulk([one.id for one in (inquiry.source, *taken.values())], field_name="event_id")
        inside = {event for event, row in rows.items() if row.incident_id == incident}
        if inquiry.source.id not in inside:
            return
        # Keeping the source's value is no choice among the reports that it did not read.
        picks = {field: one.id for field, one in taken.items() if one.id in inside and one is not inquiry.source}
        if Incident.objects.filter(pk=incident).exclude(picks=picks).update(picks=picks):
            publish([incident])
        for one in set(taken.values()):
            if one.id in rows.keys() - inside and (probability := inquiry.probability(one)) >= SUGGEST_THRESHOLD / 2:
                pair = {"report": rows[inquiry.source.id], "other": rows[one.id]}
                Match.objects.get_or_create(**pair, decision=None, defaults={"chance": probability})
