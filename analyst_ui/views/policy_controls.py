"""The admin's pages for steering the learning: versions, and preferences."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ADMIN, require
from chainapp.dashboard.preferences import preference_effects
from chainapp.dashboard.routes import recent_replays
from chainapp.dashboard.versions import history, versioned_names
from chainapp.errors import UserError
from chainapp.feedback.learners import LEARNER_NAMES, REWARD_NAMES
from chainapp.feedback.setup import Setup, change_setup, current_setup
from chainapp.registry import versions as versioning
from chainapp.registry.preferences import STATEMENTS


class SetupForm(forms.Form):
    preferences = forms.MultipleChoiceField(choices=STATEMENTS, required=False, widget=forms.CheckboxSelectMultiple)
    learner = forms.ChoiceField(
        choices={name: name for name in LEARNER_NAMES},
        help_text="ql, dom and mag are the Q-learners of Nicart et al. (2016). They need far more reviews.",
    )
    reward = forms.ChoiceField(
        choices={name: name for name in REWARD_NAMES},
        help_text="ordinal asks only which of two results is better. paper is σ/t, and ignores the preferences.",
    )


def versions(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    replays = recent_replays()
    histories = [history(name, replays) for name in versioned_names()]
    return render(request, "policy/versions.html", {"histories": histories})


def older_versions(request: HttpRequest, name: str, before: int) -> HttpResponse:
    require(request, ADMIN)
    return render(request, "policy/versions.html", {"histories": [history(_known(name), recent_replays(), before)]})


@require_POST
def freeze(request: HttpRequest, name: str, frozen: bool) -> HttpResponse:
    require(request, ADMIN)
    versioning.freeze(_known(name), frozen)
    messages.success(request, f"“{name}” stays as it is." if frozen else f"“{name}” learns from reviews again.")
    return redirect("policy_versions")


@require_POST
def restore(request: HttpRequest, name: str, number: int) -> HttpResponse:
    require(request, ADMIN)
    try:
        versioning.restore(_known(name), number)
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"Version {number} of “{name}” is live, and frozen so that it stays.")
    return redirect("policy_versions")


def preferences(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    now = current_setup()
    initial = {"preferences": now.preferences, "learner": now.learner, "reward": now.reward}
    form = SetupForm(request.POST or None, initial=initial)
    if form.is_valid():
        chosen = form.cleaned_data
        try:
            change_setup(Setup(tuple(chosen["preferences"]), chosen["learner"], chosen["reward"]))
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Saved.")
            return redirect("policy_preferences")
    context = {"form": form, "frozen": versioning.POLICY in versioning.frozen_names(), "effects": preference_effects()}
    return render(request, "policy/preferences.html", context)


def _known(name: str) -> str:
    if name not in versioned_names():
        raise Http404
    return name


urlpatterns = [
    path("policy/versions", versions, name="policy_versions"),
    path("policy/versions/<name>/before/<int:before>", older_versions, name="older_versions"),
    path("policy/versions/<name>/freeze", freeze, {"frozen": True}, name="freeze"),
    path("policy/versions/<name>/unfreeze", freeze, {"frozen": False}, name="unfreeze"),
    path("policy/versions/<name>/<int:number>/restore", restore, name="restore"),
    path("policy/preferences", preferences, name="policy_preferences"),
]
