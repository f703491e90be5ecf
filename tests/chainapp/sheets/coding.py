"""Model-written rows of past coding, and importing them as the page does."""

import csv
import io

from chainapp.jobs.running import run_due
from chainapp.models import CodedRow
from chainapp.registry.knowledge import current_knowledge
from chainapp.search.exports.acled import COLUMNS, write_acled
from chainapp.search.filters import EventFilter
from chainapp.sheets import uploads
from chainapp.sheets.mapping import guess_mapping

LOG = """\
Ref,Date,Type,Town,Country,Deaths,Group,Report,Checked by
A1,2024-03-04,Bombing,Quetta,Pakistan,3,BLA (claimed),A bomb at a market in Quetta killed three people.,Desk 2
A2,March 2024,Flash flood,Herat,AFG,,,,
"""

_FIRST = (
    "KEN901|2023-02-07|2023|2|Political violence|Explosions/Remote violence|Remote explosive/landmine/IED|"
    "Unidentified Armed Group (Kenya)||3|Civilians (Kenya)|Farmers (Kenya); Women (Kenya)|7|37|Civilian targeting|404|"
    "Eastern Africa|Kenya|Lamu|Lamu West||Witu|-2.3880|40.4380|2|Coast Radio; The Example Post|Subnational-National|"
    'Around 7 February 2023, a "roadside" bomb hit a lorry near Witu (Lamu).  Casualties unknown.|0|crowd size=no|1676'
)
ACLED_ROW = dict(zip(COLUMNS, _FIRST.split("|"), strict=True))


def csv_of(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def imported(content, name="log.csv", **changes):
    draft = uploads.upload(name, content.encode() if isinstance(content, str) else content)
    mapping = guess_mapping(uploads.stored_survey(draft), current_knowledge().codebook)
    uploads.start(draft.pk, mapping.but(uses=mapping.uses | changes.pop("uses", {}), **changes))
    run_due("import_sheet")
    draft.refresh_from_db()
    assert draft.status == "learning", draft.error
    draft.textless = draft.counts.pop("textless", 0)
    return draft


def causes(sheet_import):
    return [row.cause for row in sheet_import.failed_rows.order_by("pk")]


def record(key):
    return CodedRow.objects.get(key=key).event


def exported():
    return list(csv.DictReader(io.StringIO(b"".join(write_acled(EventFilter())).decode())))
