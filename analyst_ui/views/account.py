"""A user's own password and API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analyst_ui.access import VIEWER, require
from chainapp.errors import UserError
from chainapp.models import User
from chainapp.review.accounts import create_token


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=80)


class PasswordForm(PasswordChangeForm):
    # As Django's, without the autofocus that would scroll a new token out of sight.
    old_password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))


def account(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)
    form = PasswordForm(user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed. Your other sessions are signed out.")
        return redirect("account")
    return _page(request, user, password_form=form)


@require_POST
@never_cache
def add_token(request: HttpRequest) -> HttpResponse:
    user = require(request, VIEWER)
    form = TokenForm(request.POST)
    if form.is_valid():
        try:
            return _page(request, user, secret=create_token(user, form.cleaned_data["name"]))
        except UserError as error:
            form.add_error("name", str(error))
    return _page(request, user, token_form=form)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(require(request, VIEWER).api_tokens, pk=pk)
    token.delete()
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("account")


def _page(request: HttpRequest, user: User, **context: object) -> HttpResponse:
    blank = {"password_form": PasswordForm(user), "token_form": TokenForm()}
    return render(request, "accounts/account.html", blank | context | {"tokens": user.api_tokens.order_by("pk")})


urlpatterns = [
    path("account/", account, name="account"),
    path("account/tokens", add_token, name="add_token"),
    path("account/tokens/<int:pk>/revoke", revoke_token, name="revoke_token"),
]
