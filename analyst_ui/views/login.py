"""Signing in and out, and the link that creates the first admin."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from chainapp.events.shipped_codebooks import SHIPPED, shipped_codebook
from chainapp.models import User
from chainapp.registry.rates import TooOftenError
from chainapp.review import accounts
from chainapp.review.codebook import adopt, is_untouched


def client_address(request: HttpRequest) -> str:
    """The client's IP address. Behind a proxy it is the one that the proxy added: a client can forge the rest."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.PUBLIC_URL else ""
    return forwarded.rpartition(",")[2].strip() or request.META["REMOTE_ADDR"]


class LimitedLoginForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That username and password do not match."}

    def clean_username(self) -> str:
        user = accounts.user_called(self.cleaned_data["username"])
        return user.username if user else self.cleaned_data["username"]

    def clean(self) -> dict[str, Any]:
        if self.errors or not self.request:
            return self.cleaned_data
        try:
            with accounts.login_attempt(self.cleaned_data["username"], client_address(self.request)):
                return super().clean()
        except TooOftenError as error:
            raise ValidationError(str(error), code="too_often") from error


class Login(LoginView):
    form_class = LimitedLoginForm
    template_name = "accounts/login.html"
    extra_context = {"needs_setup": accounts.needs_setup}

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("__all__", "too_often"):
            response.status_code = 429
        return response


class FirstAdminForm(UserCreationForm):
    codebook = forms.ChoiceField(
        choices=SHIPPED,
        required=False,
        label="What the desk records",
        help_text="You can change it, and add your own types and fields, under Admin → Codebook.",
    )

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


@login_not_required
@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not accounts.needs_setup():
        return redirect("login")
    if not accounts.is_setup_secret(secret):
        raise Http404
    form = FirstAdminForm(request.POST or None, instance=User(role=User.Role.ADMIN))
    if not is_untouched():  # a command has already set it, or events are stored under it
        del form.fields["codebook"]
    if form.is_valid():
        if name := form.cleaned_data.get("codebook"):
            adopt(shipped_codebook(name))
        auth.login(request, form.save())
        return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/setup.html", {"form": form})


urlpatterns = [
    path("login", Login.as_view(), name="login"),
    path("logout", login_not_required(LogoutView.as_view()), name="logout"),
    path("setup/<slug:secret>/", setup, name="setup"),
]
