import json
import logging

import pytest
from django.db import connection
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from chainapp.core.logs import JsonFormatter
from chainapp.documents.storing import store
from chainapp.events import Submission
from chainapp.review.accounts import create_token


@pytest.mark.pipeline
def test_metrics_need_a_token_and_count_the_jobs_owed(viewer):
    store([Submission("a", "One."), Submission("b", "Two.")], "test")
    assert Client().get("/metrics").status_code == 403
    response = Client().get("/metrics", headers={"Authorization": f"Bearer {create_token(viewer.user, 'monitor')}"})
    families = {family.name: family for family in text_string_to_metric_families(response.text)}
    assert {sample.labels["kind"]: sample.value for sample in families["chainapp_jobs_owed"].samples}["process"] == 2


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it fills the database by SQLite's page limit")
def test_a_full_disk_is_named_and_nothing_is_half_stored(transactional_db, analyst):
    token = {"Authorization": f"Bearer {create_token(analyst.user, 'test')}"}
    analyst.raise_request_exception = False
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    body = {"text": "Words. " * 100_000}
    response = analyst.post("/api/documents", body, content_type="application/json", headers=token)
    connection.close()
    assert (response.status_code, "disk is full" in response.json()["detail"]) == (503, True)
    assert analyst.post("/api/documents", body, content_type="application/json", headers=token).status_code == 201


def test_a_log_record_is_one_line_of_json():
    record = logging.makeLogRecord({"msg": "two\nlines", "levelname": "INFO", "fields": {"kind": "process"}})
    line = JsonFormatter().format(record)
    assert "\n" not in line
    assert json.loads(line).items() >= {"message": "two\nlines", "kind": "process"}.items()
