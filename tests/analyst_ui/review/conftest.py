import pytest

from chainapp.models import User


@pytest.fixture
def ana(transactional_db):
    return User.objects.create(username="ana")


@pytest.fixture
def start(page, ana, sign_in, live_server):
    def start():
        sign_in(page, ana)
        page.goto(live_server.url)

    return start
