"""A new field is learned from reviews, through `chainapp serve` and a browser. The reports are model-written."""

import pytest
from django.test import Client
from playwright.sync_api import expect

from benchmarks.desks.programs import wait_for
from chainapp.models import Document, Job, Reward, User
from tests.desk import Desk

# The field's name is in none of them, and its value is neither the first number, the last nor the largest.
WORDINGS = (
    "A bomb exploded at a market in {town} on {day} March 2024, killing {dead} people. Police sent {officers} "
    "officers. The council said that {shops} stalls were wrecked. The market has stood for {years} years.",
    "A bomb killed {dead} people in {town} on {day} March 2024. The blast wrecked {shops} stalls in a bazaar that is "
    "{years} years old, and {officers} officers closed the street.",
    "Some {officers} officers were called out in {town} on {day} March 2024 after a bomb killed {dead} people. "
    "Traders counted {shops} wrecked stalls. It was the first such blast in {years} years.",
)
TOWNS = ("Quetta", "Lima", "Lagos", "Kabul", "Cali", "Mosul", "Kano", "Karachi", "Aden", "Davao", "Bamako")
SHOPS = (14, 52, 23, 61, 18, 44, 75, 29, 33, 86, 47)


def report(number):
    figures = {"dead": 2 + number % 5, "officers": 120 + 15 * number, "years": 100 - 9 * number, "day": 1 + number}
    text = WORDINGS[number % len(WORDINGS)].format(town=TOWNS[number], shops=SHOPS[number], **figures)
    return {"name": f"{number}.txt", "mimeType": "text/plain", "buffer": text.encode()}


def open_as(page, url, user):
    client = Client()
    client.force_login(user)
    page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": url}])


def upload(page, url, numbers):
    page.goto(url)
    page.get_by_role("link", name="Add documents").first.click()
    page.get_by_label("Files").set_input_files([report(number) for number in numbers])
    page.get_by_role("button", name="Upload").click()
    wait_for(lambda: Document.objects.filter(status=Document.Status.PROCESSED).count() == numbers.stop)
    return Document.objects.order_by("pk")[numbers.start :]


@pytest.mark.browser
@pytest.mark.pipeline
def test_a_number_field_that_is_filled_in_on_ten_reports_arrives_filled_in_on_the_next(page, transactional_db):
    admin = User.objects.create(username="admin", role=User.Role.ADMIN)
    analysts = [User.objects.create(username=name, role=User.Role.ANALYST) for name in ("ana", "ben")]
    with Desk.on_test_database().serving() as server:
        open_as(page, server.url, admin)
        page.goto(f"{server.url}/codebook/")
        page.get_by_role("link", name="Add a field").click()
        page.get_by_label("Name").first.fill("premises_lost")
        page.get_by_label("Kind").select_option("number")
        page.get_by_role("button", name="Add field").click()
        expect(page.get_by_role("link", name="Premises lost")).to_be_visible()

        for number, document in enumerate(upload(page, server.url, range(10))):
            open_as(page, server.url, analysts[number % 2])
            page.goto(f"{server.url}/documents/{document.pk}")
            expect(page.locator("#value-premises_lost")).to_have_text("unknown")
            page.keyboard.type(f"b{SHOPS[number]}\na")
            expect(page.locator(".toast")).to_contain_text("Accepted")
        wait_for(lambda: Reward.objects.count() == 10 and not Job.objects.filter(kind="train_fields").exists())

        (document,) = upload(page, server.url, range(10, 11))
        page.goto(f"{server.url}/documents/{document.pk}")
        expect(page.locator("#value-premises_lost")).to_have_text("47")
        expect(page.locator("#text mark[data-field~=premises_lost]")).to_have_text("47")
