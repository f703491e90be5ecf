import pytest
from django.test import Client
from hypothesis import settings

from chainapp.models import User

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

PASSWORD = "a long test password"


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
