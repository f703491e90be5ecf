import pytest
from playwright.sync_api import expect

from tests.accessibility import serious_issues
from tests.analyst_ui.review.test_browser import SELECT, says
from tests.recalls import adopted, recall
from tests.reviewing import records

pytestmark = [pytest.mark.browser, pytest.mark.pipeline]


def test_a_field_of_every_kind_is_filled_in_from_the_keyboard_and_then_found(page, start, live_server):
    adopted()
    document = recall()
    start()
    page.keyboard.type("312500\n" + "4fi")
    page.keyboard.press("Alt+1")
    page.keyboard.type("6Safety Office\n" + "7y\n" + "8onl\n" + "0By phone\n")
    says(page, "Notes saved")
    for name in ("Harlow Stores", "Orbit Mart", "Brightway"):
        page.evaluate(SELECT, name)
        page.keyboard.press("5")
        expect(page.get_by_role("button", name=f"Remove {name}")).to_be_attached()
    page.get_by_role("button", name="Remove Brightway").click()
    expect(page.locator("mark", has_text="Brightway")).to_have_count(0)
    page.keyboard.press("5")
    expect(page.locator("mark.lit")).to_have_text(["Harlow Stores", "Orbit Mart"])
    assert records(document)[0].value.fields == {
        "units": 12500,
        "hazard": "Fire",
        "Sold at": ("Harlow Stores", "Orbit Mart"),
        "regulator": "Safety Office",
        "voluntary": True,
        "channels": ("Online",),
        "notes": "By phone",
    }
    assert not serious_issues(page)
    page.keyboard.press("Escape")
    page.keyboard.type("9a large sum\n")
    expect(page.get_by_text("not for this type of event")).to_be_visible()
    assert records(document)[0].status == "unreviewed"

    page.goto(f"{live_server.url}/events")
    page.get_by_label("Hazard").select_option("Fire")
    page.get_by_label("Units").fill(">10,000")
    page.get_by_label("Units").press("Enter")
    page.wait_for_url("**/events?field.units=*")
    expect(page.locator(".found tbody tr")).to_have_count(1)
    expect(page.locator(".found [data-label=Units]")).to_have_text("12,500")
