"""The whole loop, through `chainapp serve`: a real web server, broker, workers and browser."""

import os
import re
import socket
import sys
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.desks.programs import free_port, wait_for
from chainapp.models import Document, Reward, Trace, Version
from tests.conftest import PASSWORD
from tests.desk import Desk

REPORT = b"A bomb exploded at a market in Quetta on 4 March 2024, killing three people."


@pytest.mark.browser
@pytest.mark.pipeline
def test_a_correction_in_the_browser_becomes_a_trace_a_reward_and_a_new_policy(page, transactional_db):
    with Desk.on_test_database().serving() as server:
        assert urlopen(f"{server.url}/healthz").status == 200
        page.goto(next(line.strip() for line in server.stdout if "/setup/" in line))
        page.get_by_label("Username").fill("admin")
        page.locator("[name=password1]").fill(PASSWORD)
        page.locator("[name=password2]").fill(PASSWORD)
        page.get_by_role("button", name="Create and sign in").click()

        page.get_by_role("link", name="Add documents").first.click()
        page.get_by_label("Files").set_input_files({"name": "report.txt", "mimeType": "text/plain", "buffer": REPORT})
        page.get_by_role("button", name="Upload").click()
        wait_for(Document.objects.filter(status=Document.Status.PROCESSED).exists)

        page.goto(server.url)
        expect(page.locator("#value-killed")).to_contain_text("3")
        page.keyboard.type("45\n")
        expect(page.locator("#value-killed")).to_contain_text("5")
        page.keyboard.press("a")
        wait_for(Reward.objects.filter(corrections=1, is_example=True).exists)
        wait_for(Version.objects.filter(name="policy", live=True).exists)
        assert [trace.action for trace in Trace.objects.order_by("pk")] == ["edit", "accept"]

        page.goto(f"{server.url}/policy/")
        expect(page.locator(".stat").first).to_contain_text("Version")
        expect(page.locator(".stat", has_text="Reward")).to_be_visible()
        expect(page.get_by_role("rowheader", name="Edit")).to_be_visible()
        processes = psutil.Process(server.pid).children(recursive=True)
        assert {os.getsid(one.pid) for one in processes} == {server.pid}  # or their priorities would not count

    assert server.returncode == 0
    assert len(processes) >= 10
    assert not psutil.wait_procs(processes, timeout=5)[1]


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = Desk(tmp_path).run("serve", "--port", port)
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{port}" in result.stderr


def test_a_wrong_setting_is_named_without_a_traceback(tmp_path):
    result = Desk(tmp_path, CHAINAPP_DATABASE_URL="mysql://localhost/events").run("serve")
    assert result.stderr.startswith("chainapp: CHAINAPP_DATABASE_URL must look like")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
def test_the_desk_answers_at_the_address_that_it_prints(transactional_db):
    server = Desk.on_test_database().start("web", "--host", "127.0.0.2", "--port", free_port())
    try:
        url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        assert urlopen(f"{url}/login").status == 200
    finally:
        server.terminate()
        server.communicate(timeout=30)
