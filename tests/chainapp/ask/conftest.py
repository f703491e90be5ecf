import pytest

from tests.chainapp.ask.desk import fill


@pytest.fixture
def records(db):
    return fill()
