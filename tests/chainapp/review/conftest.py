import pytest

from chainapp.models import User


@pytest.fixture
def ana(db):
    return User.objects.create(username="ana")


@pytest.fixture
def ben(db):
    return User.objects.create(username="ben")
