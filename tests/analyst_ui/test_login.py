import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from chainapp.models import RateCount, User
from chainapp.review.accounts import create_token, setup_path, token_user
from tests.conftest import PASSWORD

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
NEW = "another long password"


def login(name="analyst", password=PASSWORD, url="/login", **request):
    return Client().post(url, {"username": name, "password": password}, **request)


def test_the_setup_link_makes_one_admin_and_dies(client):
    link, form = setup_path(), {"username": "first", "password1": NEW, "password2": NEW}
    assert client.post("/setup/guess/", form).status_code == 404
    assert client.post(link, form | {"password1": "123", "password2": "123"}).status_code == 200
    client.post(link, form)
    assert client.get("/users/").status_code == 200
    Client().post(link, form | {"username": "second"})
    assert (setup_path(), User.objects.count()) == (None, 1)


def test_login_returns_only_to_pages_of_the_desk(analyst):
    assert login(url="/login?next=/map").url == "/map"
    assert login(url="/login?next=https://elsewhere.example/").url == "/"


def test_guessing_is_stopped_for_a_while_without_locking_the_user_out_elsewhere(analyst):
    assert {login().status_code for _ in range(11)} == {302}
    assert {login(password="guess").status_code for _ in range(10)} == {200}
    refused = login(headers={"X-Forwarded-For": "192.0.2.9"})
    assert (refused.status_code, "Try again in 15 minutes" in refused.text) == (429, True)
    assert login(REMOTE_ADDR="192.0.2.1").status_code == 302
    RateCount.objects.update(expires=timezone.now())
    assert login().status_code == 302


def test_behind_a_proxy_only_the_address_that_it_added_counts(analyst, settings):
    settings.PUBLIC_URL = "https://desk.example"
    for number in range(10):
        login(password="guess", headers={"X-Forwarded-For": f"192.0.2.{number}, 198.51.100.1"})
    assert login(headers={"X-Forwarded-For": "198.51.100.1"}).status_code == 429
    assert login(headers={"X-Forwarded-For": "198.51.100.2"}).status_code == 302


def test_changing_a_password_keeps_this_session(analyst):
    analyst.post("/account/", {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW})
    assert analyst.get("/account/").status_code == 200
    assert (login().status_code, login(password=NEW).status_code) == (200, 302)


def test_a_lost_password_is_reset_from_the_command_line(analyst, capsys, monkeypatch):
    monkeypatch.setattr("workers.command.DeskCommand.set_up", lambda command: None)
    call_command("reset_password", "analyst")
    assert login(password=capsys.readouterr().out.strip()).status_code == 302
    assert analyst.get("/account/").status_code == 302


def test_an_admin_adds_and_removes_a_user(admin):
    admin.post("/users/", {"username": "new", "role": 1, "password1": NEW, "password2": NEW})
    user = User.objects.get(username="new", role=User.Role.VIEWER)
    session = login("new", NEW).client
    admin.post(f"/users/{user.pk}", {"role": 1})
    assert (session.get("/events").status_code, login("new", NEW).status_code) == (302, 200)


@pytest.mark.parametrize("is_traceless", [False, True], ids=["removed here", "removed by an earlier release"])
def test_letting_someone_back_in_revives_no_session_or_token(admin, analyst, is_traceless):
    secret, url = create_token(analyst.user, "script"), f"/users/{analyst.user.pk}"
    if is_traceless:
        User.objects.filter(username="analyst").update(is_active=False)
    else:
        admin.post(url, {"role": 2})
    admin.post(url, {"role": 2, "is_active": "on"})
    assert (analyst.get("/events").status_code, token_user(secret)) == (302, None)
    session = login().client
    admin.post(url, {"role": 1, "is_active": "on"})
    assert (session.get("/events").status_code, admin.get("/users/").status_code) == (200, 200)


@pytest.mark.parametrize(("name", "typed"), [("Adam", "adam"), ("Émile", "éMILE")])
def test_case_does_not_count_in_a_username(admin, name, typed):
    for username in (name, typed):
        admin.post("/users/", {"username": username, "role": 1, "password1": NEW, "password2": NEW})
    assert User.objects.count() == 2
    assert (login(typed, NEW).status_code, login(typed).status_code) == (302, 200)


@pytest.mark.parametrize("change", [{"role": 2, "is_active": "on"}, {"role": 3}])
def test_the_last_admin_stays(admin, change):
    assert "last admin" in admin.post(f"/users/{admin.user.pk}", change).text
    User.objects.create(username="second", role=User.Role.ADMIN)
    assert admin.post(f"/users/{admin.user.pk}", change).status_code == 302


def test_an_unknown_host_name_is_told_which_setting_allows_it(client):
    response = client.get("/login", headers={"Host": "desk.example"})
    assert (response.status_code, "CHAINAPP_PUBLIC_URL" in response.text) == (400, True)
