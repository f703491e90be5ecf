"""The admin's pages on how the policy is doing, and what it has learned."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import formats, timezone

from analyst_ui.access import ADMIN, require
from analyst_ui.charts import Chart, line_chart
from chainapp.dashboard import insight, trends, usage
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
    context = {
        "live": live_version(POLICY),
        "frozen": POLICY in frozen_names(),
        "periods": periods,
        "charts": [_chart(measure, periods) for measure in trends.MEASURES if periods],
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


def _chart(measure: str, periods: list[trends.TrendPoint]) -> Chart:
    times = [formats.date_format(timezone.localtime(period.last_judged), "j M Y, H:i") for period in periods]
    used, expert = zip(*(period.means[measure] for period in periods), strict=True)
    return line_chart(*CHARTS[measure], times, {"Chains used": used, "Expert chain": expert})


urlpatterns = [
    path("policy/", progress, name="policy"),
    path("policy/chains", chains, name="policy_chains"),
    path("policy/values", values, name="policy_values"),
]
