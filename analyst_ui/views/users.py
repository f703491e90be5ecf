"""The admin's pages of users and their roles."""

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyst_ui.access import ADMIN, require
from chainapp.errors import UserError
from chainapp.models import User
from chainapp.review.accounts import set_access, user_called

ROLE_HELP = "Viewers read and export. Analysts also review and add documents. Admins also run the desk."


class NewUserForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "role"]
        help_texts = {"username": "", "role": ROLE_HELP}

    def clean_username(self) -> str:
        if user := user_called(self.cleaned_data["username"]):
            raise forms.ValidationError(f"There is already a user called {user.username}.")
        return self.cleaned_data["username"]


class AccessForm(forms.Form):
    role = forms.TypedChoiceField(choices=User.Role.choices, coerce=int, help_text=ROLE_HELP)
    is_active = forms.BooleanField(
        label="May sign in",
        required=False,
        help_text="Untick to remove someone and end their sessions and tokens. Their name stays in events' history.",
    )


def users(request: HttpRequest) -> HttpResponse:
    require(request, ADMIN)
    form = NewUserForm(request.POST or None)
    form.fields["username"].widget.attrs["autofocus"] = False  # it would scroll the list out of sight
    if form.is_valid():
        messages.success(request, f"{form.save().username} can now sign in.")
        return redirect("users")
    people = User.objects.order_by("-is_active", "username")
    return render(request, "accounts/users.html", {"people": people, "form": form})


def user(request: HttpRequest, pk: int) -> HttpResponse:
    admin = require(request, ADMIN)
    person = get_object_or_404(User, pk=pk)
    form = AccessForm(request.POST or None, initial=vars(person))
    if form.is_valid():
        try:
            set_access(person, **form.cleaned_data)
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Saved {person.username}.")
            return redirect("account" if person == admin else "users")  # they may no longer be an admin
    return _user_page(request, person, form, SetPasswordForm(person))


@require_POST
def set_password(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ADMIN)
    person = get_object_or_404(User, pk=pk)
    form = SetPasswordForm(person, request.POST)
    if form.is_valid():
        form.save()
        messages.success(request, f"{person.username} has a new password, and is signed out everywhere.")
        return redirect("users")
    return _user_page(request, person, AccessForm(initial=vars(person)), form)


def _user_page(request: HttpRequest, person: User, access: forms.Form, password: forms.Form) -> HttpResponse:
    return render(request, "accounts/user.html", {"person": person, "access_form": access, "password_form": password})


urlpatterns = [
    path("users/", users, name="users"),
    path("users/<int:pk>", user, name="user"),
    path("users/<int:pk>/password", set_password, name="set_password"),
]
