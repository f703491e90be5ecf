import datetime

import pytest

from chainapp.dashboard import trends
from chainapp.models import Document, Reward

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
START = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)


def review_daily(count, replayed=True):
    """The nth review needs n corrections, and the expert's chain 5. The documents arrived in the other order."""
    documents = Document.objects.bulk_create(Document(fingerprint=f"{replayed}{n}") for n in range(count))
    expert = {"expert_reward": 0.5, "expert_corrections": 5, "expert_cpu_ms": 2, "lesson": b""} if replayed else {}
    usual = {"draw": 0, "weight": 1, "event_data": [], "reward": 1, "cpu_ms": 1, "price": 0} | expert
    Reward.objects.bulk_create(
        Reward(
            document=document,
            judged=START + datetime.timedelta(days=n),
            corrections=n,
            field_corrections={"date": n},
            **usual,
        )
        for n, document in enumerate(reversed(documents))
    )


def test_periods_follow_the_order_of_review_and_leave_out_what_cannot_be_compared():
    review_daily(20)
    review_daily(20, replayed=False)
    assert [period.means["corrections"] for period in trends.periods()] == [(4.5, 5), (14.5, 5)]


def test_a_long_history_is_sampled_from_end_to_end(monkeypatch):
    monkeypatch.setattr(trends, "MOST_READ_IN_A_PERIOD", 2)
    review_daily(200)
    periods = trends.periods()
    assert [period.documents for period in periods] == [2] * 20
    assert [period.means["corrections"].used for period in periods] == [8.5 + 10 * n for n in range(20)]
