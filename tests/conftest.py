import os
import shutil

import pytest
from django.conf import settings as django_settings
from django.test import Client
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from chainapp.models import User
from tests.servers import serving

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

PASSWORD = "a long test password"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def django_db_modify_db_settings_xdist_suffix():
    """Parallel runs have a home each, and so a SQLite file each. On a server they need names of their own."""
    database = django_settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        database["TEST"]["NAME"] = f"test_chainapp_{os.environ.get('PYTEST_XDIST_WORKER', 'main')}"


def signed_in(name, role):
    client = Client()
    client.user = User.objects.create_user(name, password=PASSWORD, role=role)
    client.force_login(client.user)
    return client


@pytest.fixture
def viewer(db):
    return signed_in("viewer", User.Role.VIEWER)


@pytest.fixture
def analyst(db):
    return signed_in("analyst", User.Role.ANALYST)


@pytest.fixture
def admin(db):
    return signed_in("admin", User.Role.ADMIN)


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHAINAPP_TEST_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH; or set CHAINAPP_TEST_BROWSER")
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in this thread
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A fresh tab. A script error or a breach of the content security policy fails the test."""
    context = browser.new_context(viewport={"width": 1366, "height": 800})
    tab, errors = context.new_page(), []
    tab.on("pageerror", lambda error: errors.append(error.message))
    tab.on("console", lambda line: errors.append(line.text) if "Content Security Policy" in line.text else None)
    yield tab
    context.close()
    assert not errors


@pytest.fixture
def sign_in(live_server):
    def sign_in(page, user):
        client = Client()
        client.force_login(user)
        page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])

    return sign_in


@pytest.fixture
def server():
    with serving() as running:
        yield running
