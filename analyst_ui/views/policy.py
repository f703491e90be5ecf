"""The admin's pages on how the policy is doing, and what it has learned."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import formats, timezone

from analyst_ui.access import ADMIN, require
from analyst_ui.charts import Chart, line_chart
from chainapp.dashboard import insight, trends, usage
from chainapp.dashboard.fields import field_names
from chainapp.dashboard.summary import summarise
from chainapp.dashboard.values import by_language
from chainapp.dashboard.versions import live_version
from chainapp.registry.knowledge import current_toolbox
from chainapp.registry.versions import POLICY, frozen_names

CHARTS = {
    "corrections": ("Corrections per document", "Edits, additions and rejections. Lower is better."),
    "reward": ("Reward per document", "Quality less cost. Higher is better."),
    "cpu_ms": ("CPU ms per document", "The cost of the chain. Lower is better."),
}


def progress(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    periods, feedback = trends.periods(), usage.feedback_by_kind()
    charts = [chart for measure in trends.MEASURES if (chart := _chart(measure, periods))]
    context = {
        "summary": summarise(periods),
        "live": live_version(POLICY),
        "frozen": POLICY in frozen_names(),
        "periods": periods,
        "charts": charts,
        "measures": {measure: title for measure, (title, _) in CHARTS.items()},
        "field_names": field_names(),
        "fields": _field_charts(periods),
        "feedback": feedback,
        "actions": sum(kind.number for kind in feedback),
    }
    return render(request, "policy/progress.html", context)


def chains(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    runs = usage.recent_runs()
    context = {
        "kinds": usage.chain_shares(),
        "services": usage.service_use(runs, current_toolbox(), insight.contributions()),
        "runs": len(runs),
        "days": usage.DAYS_OF_SPENDING,
        "unfinished": sum(not run.stopped for run in runs),
    }
    return render(request, "policy/chains.html", context)


def values(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    return render(request, "policy/values.html", {"languages": by_language(insight.state_values())})


def _chart(measure: str, periods: list[trends.TrendPoint]) -> Chart | None:
    if not (periods := [period for period in periods if measure in period.means]):
        return None
    used, expert = zip(*(period.means[measure] for period in periods), strict=True)
    return line_chart(*CHARTS[measure], _times(periods), {"Chains used": used, "Expert chain": expert})


def _field_charts(periods: list[trends.TrendPoint]) -> list[Chart]:
    """A line for each field that has needed any correction, all on one scale that starts at 0."""
    series = {
        name: values for field, name in field_names().items() if any(values := [one.by_field[field] for one in periods])
    }
    if not series:
        return []
    chart = line_chart("", "", _times(periods), {**series, "": [0] * len(periods)})
    return [Chart(line.label, "", [line], chart.ticks) for line in chart.lines if line.label]


def _times(periods: list[trends.TrendPoint]) -> list[str]:
    return [formats.date_format(timezone.localtime(period.last_judged), "j M Y, H:i") for period in periods]


urlpatterns = [
    path("policy/", progress, name="policy"),
    path("policy/chains", chains, name="policy_chains"),
    path("policy/values", values, name="policy_values"),
]
