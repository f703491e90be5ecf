"""Where each ticked preference has taken effect, and why not where it has not."""

from collections.abc import Iterator
from typing import NamedTuple

from chainapp.chain.policy.options import extracts
from chainapp.chain.toolbox import Toolbox
from chainapp.dashboard.arrivals import novel_share
from chainapp.dashboard.changes import SAMPLES
from chainapp.dashboard.fields import listed
from chainapp.feedback.learners import DEFAULT, ORDINAL
from chainapp.feedback.setup import Setup, current_setup
from chainapp.models import Job, Reward, Version
from chainapp.registry.knowledge import current_toolbox
from chainapp.registry.preferences import STATEMENTS, Preferences
from chainapp.registry.versions import POLICY, frozen_names

WARY = ("gazetteer", "trained", "neural")  # the extractors that read `Knowledge.wariness`


class PreferenceEffect(NamedTuple):
    applies: bool
    text: str


def preference_effects() -> dict[str, list[PreferenceEffect]]:
    """By the sentence of each preference that is ticked."""
    setup = current_setup()
    if not setup.preferences:
        return {}
    on_policy, toolbox = _on_policy(setup), current_toolbox()
    return {STATEMENTS[key]: list(_effects(Preferences.stated([key]), on_policy, toolbox)) for key in setup.preferences}


def _effects(weights: Preferences, on_policy: PreferenceEffect, toolbox: Toolbox) -> Iterator[PreferenceEffect]:
    if weights.false != Preferences.false:
        extractors = [name for name, service in toolbox.items() if extracts(service)]
        if wary := [name for name in extractors if name in WARY]:
            change = "more" if weights.wariness > 1 else "less"
            yield PreferenceEffect(True, f"New documents need {change} evidence for an event in {listed(wary)}.")
        if others := [name for name in extractors if name not in WARY]:
            yield PreferenceEffect(
                False, f"It can change whether to call {listed(others)}, but not what is found there."
            )
        yield on_policy
    elif weights.price != Preferences.price and not any(service.price for service in toolbox.values()):
        yield PreferenceEffect(False, "No service has a price, so there is nothing to save.")
    else:
        yield on_policy
        novel = novel_share()
        lately = f" Lately those were {novel.share:.0%} of all documents." if novel else ""
        yield PreferenceEffect(False, f"Documents unlike any reviewed one go through the expert chain.{lately}")


def _on_policy(setup: Setup) -> PreferenceEffect:
    if obstacle := _obstacle(setup):
        return PreferenceEffect(False, obstacle)
    return PreferenceEffect(True, "The policy weighs it when it chooses services. It changes a chain only for a gain.")


def _obstacle(setup: Setup) -> str:
    """Why the live policy does not follow the preferences, if it does not."""
    if setup.reward not in (DEFAULT, ORDINAL):
        return f"The policy's reward, “{setup.reward}”, ignores preferences."
    if POLICY in frozen_names():
        return "The policy is frozen, so its choice of services stays as it is."
    if not Reward.objects.filter(lesson__isnull=False).exists():
        return "The policy has no reviews to learn from yet, so every document goes through the expert chain."
    if job := Job.objects.filter(kind="rebuild").first():
        if job.due is None:
            return f"Past reviews could not be scored again: {job.error}"
        return "Past reviews are being scored again. The policy follows when that is done."
    latest = Version.objects.filter(name=POLICY).order_by("-number").first()
    if latest and not latest.live and _failed_on_stream(latest):
        return (
            f"Version {latest.number} of the policy is not live, so a change made since the live one has not reached "
            f"the choice of services. {latest.gate['note']}"
        )
    return ""


def _failed_on_stream(version: Version) -> bool:
    test = version.gate
    return not test["passed"] and bool(test["note"]) and any(test.get(key, {}).get("unexplained") for key in SAMPLES)
