"""Every export format. Each writer yields bytes as it reads rows, so memory does not grow with the export."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chainapp.search.exports import acled, labelled, tables
from chainapp.search.filters import EventFilter


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    media_type: str
    write: Callable[[EventFilter], Iterator[bytes]]


CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = {
    "csv": Format("CSV", ".csv", CSV, tables.write_csv),
    "xlsx": Format("Excel workbook", ".xlsx", XLSX, tables.write_xlsx),
    "geojson": Format("GeoJSON", ".geojson", "application/geo+json", tables.write_geojson),
    "acled": Format("CSV with ACLED's columns", "-acled.csv", CSV, acled.write_acled),
    "jsonl": Format("Labelled JSON Lines", ".jsonl", "application/jsonl", labelled.write_json_lines),
}
