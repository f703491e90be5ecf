import pytest
from django.urls import reverse
from playwright.sync_api import expect

from chainapp.jobs.running import run_due
from chainapp.models import EventRecord, EventType
from chainapp.registry.knowledge import current_knowledge
from tests.accessibility import serious_issues
from tests.archive import event
from tests.chainapp.extraction.rules.extracting import extract, toolbox_of

BOMB = "A bomb exploded in Kano on Monday."


def pk(name):
    return EventType.objects.get(name=name).pk


def change(admin, type_, language="en", **fields):
    return admin.post(reverse("change_type", args=[pk(type_)], query={"language": language}), fields)


def remove(admin, type_, successor=None):
    return admin.post(reverse("remove_type", args=[pk(type_)]), {"successor": pk(successor) if successor else ""})


def types_found(text):
    return [found.type for found in extract(text, toolbox=toolbox_of(current_knowledge()))]


def stored_types():
    run_due()
    return [(record.type, record.value.type) for record in EventRecord.objects.order_by("pk")]


def test_a_new_type_is_found_by_any_form_of_its_triggers_in_their_language(admin):
    admin.post(reverse("add_type"), {"name": "  Forced   Eviction ", "parent": pk("attack")})
    change(admin, "forced eviction", verb="Evict; turn ... out")
    change(admin, "forced eviction", "es", noun="desalojo")

    assert current_knowledge().types.lineage("forced eviction") == ("forced eviction", "attack")
    assert types_found("Police evicted 300 families in Accra on Monday.") == ["forced eviction"]
    assert types_found("Bailiffs turned the tenants out in Accra on Monday.") == ["forced eviction"]
    assert types_found("Hubo desalojos el lunes en Lima, según los vecinos.") == ["forced eviction"]
    assert types_found("Police did not evict the families in Accra on Monday.") == []


def test_a_shipped_trigger_can_be_removed_and_restored(admin):
    text = "Gunmen abducted a teacher in Kano on Monday."
    change(admin, "kidnapping", remove_verb="abduct")
    assert types_found(text) == []
    assert 'Restore <s lang="en">abduct</s>' in admin.get(reverse("type", args=[pk("kidnapping")])).text

    change(admin, "kidnapping", verb="ABDUCT")
    assert types_found(text) == ["kidnapping"]
    assert not current_knowledge().added_triggers


@pytest.mark.pipeline
def test_events_and_triggers_follow_a_type_through_renames(admin):
    event("bombing", status="accepted"), event("fire")
    change(admin, "bombing", name="explosion")
    change(admin, "explosion", name="blast")
    assert stored_types() == [("blast", "blast"), ("fire", "fire")]
    assert types_found(BOMB) == ["blast"]

    change(admin, "blast", name="bombing")
    assert stored_types()[0] == ("bombing", "bombing")
    assert types_found(BOMB) == ["bombing"]


def test_a_former_name_is_not_reused_while_events_still_have_it(admin):
    event("fire")
    change(admin, "fire", name="blaze")
    assert "still being moved" in admin.post(reverse("add_type"), {"name": "fire"}).text
    run_due()
    assert admin.post(reverse("add_type"), {"name": "fire"}).status_code == 302


@pytest.mark.pipeline
def test_a_merged_type_hands_over_its_events_and_triggers(admin):
    event("bombing")
    change(admin, "bombing", noun="vbied")
    remove(admin, "bombing", successor="attack")
    assert stored_types() == [("attack", "attack")]
    assert types_found(BOMB) == types_found("A VBIED killed two in Kano on Monday.") == ["attack"]


def test_a_removed_type_keeps_its_events_and_its_children_move_up(admin):
    event("attack")
    remove(admin, "attack")
    assert stored_types() == [("attack", "attack")]
    assert types_found("Gunmen ambushed a convoy in Gao on Monday.") == []
    assert current_knowledge().types.lineage("bombing") == ("bombing",)


def test_a_type_cannot_go_under_its_own_child(admin):
    assert change(admin, "attack", parent=pk("bombing")).status_code == 422
    change(admin, "riot", parent=pk("protest"))
    assert current_knowledge().types.lineage("riot") == ("riot", "protest")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "FIRE"}, "already a type"),
        ({"name": " "}, "at most 60"),
        ({"name": "x" * 61}, "at most 60"),
        ({"parent": "99999"}, "no longer exists"),
        ({"verb": " , "}, "from 1 to 500"),
        ({"noun": "… out"}, "must start with a word"),
        ({"noun": "fine, " + "x" * 101}, "longer than 100"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(admin, fields, message):
    response = change(admin, "riot", **fields)
    assert response.status_code == 422
    assert message in response.text
    assert not current_knowledge().added_triggers
    assert EventType.objects.get(name="riot").parent is None


@pytest.mark.browser
def test_an_admin_edits_a_list_in_the_browser(admin, page, sign_in, live_server):
    sign_in(page, admin.user)
    page.goto(live_server.url + reverse("codebook"))
    page.get_by_role("link", name="kidnapping").click()
    page.get_by_role("link", name="French").click()
    page.get_by_label("Verbs to add").fill("rafler")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Remove rapt").click()

    expect(page.get_by_role("button", name="Remove rafler")).to_be_visible()
    expect(page.get_by_role("button", name="Restore rapt")).to_be_visible()
    assert serious_issues(page) == []
