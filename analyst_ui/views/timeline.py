"""The timeline, drawn as SVG whose lengths are percentages, so that it fits any width with no script."""

import math
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path

from analyst_ui.access import VIEWER, require
from analyst_ui.charts import round_step
from analyst_ui.filtering import filtered_page
from chainapp.events import DateRange
from chainapp.events.wording import date_words
from chainapp.search.filters import EventFilter
from chainapp.search.timeline import Bar, Timeline, timeline

LABELS = 6
GRID_LINES = 4


def timeline_page(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)

    def results(wanted: EventFilter) -> dict[str, Any]:
        found = timeline(wanted, exact="exact" in request.GET)
        return {"overview": found} | (_chart(found, wanted) if found.bars else {})

    return filtered_page(request, user, "finding/timeline.html", results)


def _chart(found: Timeline, wanted: EventFilter) -> dict[str, Any]:
    tallest = max(bar.events for bar in found.bars)
    step = int(round_step(max(tallest / GRID_LINES, 1)))
    top, width = step * math.ceil(tallest / step), 100 / len(found.bars)
    bars = [
        {
            "title": f"{date_words(DateRange(bar.first, bar.last))}: {'about ' * found.estimated}{bar.events:,.0f}",
            "query": bar.of(wanted).query_string(),
            "x": f"{index * width:.2f}%",
            "top": f"{100 - 100 * bar.events / top:.2f}%",
            "vague": f"{100 * bar.vague / top:.2f}%",
            "middle": f"{100 - 100 * bar.dated / top:.2f}%",
            "dated": f"{100 * bar.dated / top:.2f}%",
        }
        for index, bar in enumerate(found.bars)
        if bar.events
    ]
    labelled = list(enumerate(found.bars))[:: math.ceil(len(found.bars) / LABELS)]
    return {
        "bars": bars,
        "width": f"{width:.2f}%",
        "grid": {count: f"{100 - 100 * count / top:.2f}%" for count in range(0, top + 1, step)},
        "labels": {f"{(index + 0.5) * width:.2f}%": _label(bar, found.unit) for index, bar in labelled},
    }


def _label(bar: Bar, unit: str) -> str:
    if unit in ("day", "week"):
        return date_words(DateRange(bar.first, bar.first))
    return f"{bar.first:%b} {bar.first.year}" if unit in ("month", "quarter") else str(bar.first.year)


urlpatterns = [path("timeline", timeline_page, name="timeline")]
