"""What the desk has learned and what that changed, for the Progress page and for the end of `teach`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from chainapp.dashboard import trends
from chainapp.dashboard.arrivals import event_share_warning, novel_share
from chainapp.dashboard.changes import StreamChange, stream_changes
from chainapp.dashboard.fields import counted, field_names
from chainapp.dashboard.precedents import FollowedCorrection, followed_corrections
from chainapp.dashboard.routes import Route, recent_replays, routes
from chainapp.dashboard.taught import TaughtEstimate, taught_estimate
from chainapp.dashboard.versions import fate
from chainapp.models import Version
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.policy import live_policy


@dataclass(frozen=True)
class DeskSummary:
    warnings: list[str]
    progress: list[str]  # sentences on corrections per document
    taught: TaughtEstimate | None
    routes: list[Route]
    novelty: str
    corrections: list[FollowedCorrection]
    latest: Version | None  # the newest live version that was tried on the stream
    changes: list[StreamChange]  # its


def summarise(periods: Sequence[trends.TrendPoint]) -> DeskSummary:
    rules, replays = live_policy(current_knowledge())[0].rules, recent_replays()
    taught = taught_estimate(rules, replays)
    live = Version.objects.filter(live=True).order_by("-created", "-pk")
    latest, changes = next(((one, found) for one in live if (found := stream_changes(one))), (None, []))
    warnings = [
        f"With version {latest.number} of {latest.name}: {one.warning}" for one in changes if latest and one.warning
    ]
    return DeskSummary(
        warnings=[*filter(None, [event_share_warning()]), *warnings],
        progress=list(_progress(periods, taught)),
        taught=taught,
        routes=routes(rules, replays),
        novelty=_novelty(),
        corrections=followed_corrections(),
        latest=latest,
        changes=changes,
    )


def summary_text(versions: Sequence[Version]) -> str:
    """What became of these new versions and what they changed, then the desk's summary."""
    lines: list[str] = []
    # The versions of one release share their test on the stream, which is told once.
    for changes, release in groupby(versions, stream_changes):
        lines += map(fate, release)
        for change in changes:
            lines += [f"  {change.sentence} {change.warning}".rstrip(), *(f"    {one}" for one in change.examples)]
    summary = summarise(trends.periods())
    lines += summary.progress
    for heading, items in (("Chains", summary.routes), ("Corrections now followed", summary.corrections)):
        lines += [f"{heading}:", *(f"  {item}" for item in items)] if items else []
    lines += [summary.novelty, *(f"Warning. {warning}" for warning in summary.warnings)]
    return "\n".join(filter(None, lines))


def _progress(periods: Sequence[trends.TrendPoint], taught: TaughtEstimate | None) -> Iterator[str]:
    if periods:
        first, last = (sum(period.by_field.values()) for period in (periods[0], periods[-1]))
        earlier = f", against {first:.2f} at first" if periods[1:] else ""
        lately = counted(periods[-1].documents, "review")
        yield f"Analysts made {last:.2f} corrections per document in their latest {lately}{earlier}."
        field, most = max(periods[-1].by_field.items(), key=lambda item: item[1])
        if most:
            yield f"The largest part, {most:.2f}, was for {field_names()[field].lower()}."
    if taught:
        documents, (used, expert) = counted(taught.documents, "taught document"), taught.total
        yield (
            f"In replays of {documents} that the models had not seen, "
            f"the live policy needs {used:.2f} corrections per document and the expert chain {expert:.2f}."
        )


def _novelty() -> str:
    if not (novel := novel_share()):
        return ""
    latest = f"the latest {counted(novel.whole, 'document')}"
    if not novel.part:
        return f"None of {latest} was unlike the reviewed ones."
    return f"Unlike any reviewed one, and so read by the expert chain: {novel.part:,} of {latest} ({novel.share:.0%})."
