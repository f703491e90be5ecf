"""Reports of a few occurrences, for the tests of incidents."""

from chainapp.events import Place, Span
from chainapp.jobs.running import run_due
from chainapp.models import Job, Report
from chainapp.search.filters import EventFilter
from tests.archive import QUETTA, by, days, document, event

KARACHI = Place("Karachi", ("Sindh",), "PK", 24.86, 67.01, "town")
MONDAY = days("2024-03-04")
WIRE = (
    "A motorcycle bomb killed 12 people at the Hazarganji fruit market in Quetta on Monday, officials said. "
    "The Zarin Brigade claimed the attack. Most of the dead were traders unloading lorries at dawn."
)


def report(text, published="", *, type="bombing", source="wire", of=None, status="unreviewed", **fields):
    fields = {"date": MONDAY, "place": QUETTA, "confidence": 0.9} | fields
    if (at := text.find(str(fields.get("killed")))) >= 0:
        fields["killed_span"] = Span.of(text, at, at + len(str(fields["killed"])))
    return event(type, of=of or document(text, published=published, source=source), status=status, **fields)


def alert(**more):
    text = "Blast at Hazarganji fruit market in Quetta, 4 dead"
    return report(text, "2024-03-04T07:00:00+05:00", source="alerts", **{"killed": 4} | more)


def wire(**more):
    return report(WIRE, "2024-03-04T15:00:00+05:00", killed=12, participants=by("Zarin Brigade"), **more)


def reprint():
    return report(f"QUETTA (Wire) - {WIRE[:-9]}.", "2024-03-04T15:00:00+05:00", source="gazette", killed=12)


def sequel():
    text = "The toll of Monday's bomb at the Hazarganji fruit market in Quetta rose to 16, and 30 are in hospital."
    return report(text, "2024-03-06", source="dawn", killed=16, wounded=30)


def grouped():
    run_due("group", "corroborate")
    assert not Job.objects.filter(kind__in=["group", "corroborate"]).values_list("error")


def seat(record):
    return Report.objects.get(event=record.pk)


def incident(record):
    return seat(record).incident_id


def counted(field="killed", **wanted):
    return sorted(EventFilter(**wanted).events().values_list(field, flat=True), key=str)
