import pytest

from chainapp.models import User


@pytest.fixture
def user(transactional_db):
    """Real commits, because counts are put right when a change is committed."""
    return User.objects.create(username="ana", role=User.Role.ANALYST)
