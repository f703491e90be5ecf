import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analyst_ui.review.commands import COMMANDS
from chainapp import review
from chainapp.events import Event, Participant
from chainapp.models import Document, ReviewRules, Trace
from chainapp.review import queue
from tests.reviewing import ARREST, BOMBING, records, seen, span, statuses, waiting


def act(client, document, action, **data):
    event = "".join(f"{one.event}:{one.revision}" for one in seen(document)[:1])
    return client.post(f"/documents/{document.pk}/do/{action}", {"event": event, **data}, headers={"HX-Target": "desk"})


def corrected(client, field, **data):
    document = waiting(BOMBING)
    assert act(client, document, "edit", field=field, **data).status_code == 200
    return records(document)[0].value


def test_an_empty_desk_says_what_to_do(analyst):
    assert "No documents yet" in analyst.get("/").text


def test_a_document_that_could_not_be_read_is_not_shown_as_having_no_event(analyst):
    document = Document.objects.create(name="scan.pdf", status="failed", error="It is damaged.")
    page = analyst.get(f"/documents/{document.pk}").text
    assert ("Not read" in page, "No event" in page, "/do/nothing_here" in page) == (True, False, False)


def test_a_viewer_sees_and_cannot_change(viewer):
    document = waiting(BOMBING)
    page = viewer.get("/").text
    assert ("Red Dawn Front" in page, "hx-post" in page) == (True, False)
    assert {act(viewer, document, action).status_code for action in COMMANDS} == {403}
    assert viewer.get(f"/documents/{document.pk}/suggest/place").status_code == 403


def test_only_an_admin_sets_the_rules(analyst, admin):
    assert analyst.post("/rules", {"second_approval": "on"}).status_code == 403
    admin.post("/rules", {"second_approval": "on"})
    assert ReviewRules.current().second_approval
    admin.post("/rules", {})
    assert not ReviewRules.current().second_approval


def test_the_queries_of_a_page_do_not_grow_with_its_rows(analyst):
    def queries(count):
        document = [waiting(*[BOMBING] * count) for _ in range(count)][-1]
        for killed in range(count):
            review.edit(analyst.user, document, seen(document)[0], BOMBING.but(killed=killed + 10))
            review.comment(analyst.user, document, "Checked")
        analyst.get("/")
        with CaptureQueriesContext(connection) as captured:
            analyst.get("/")
        return len(captured)

    assert queries(1) == queries(8)


def test_text_stays_text(analyst):
    markup = '"><script>x</script>'
    event = Event("riot", participants=(Participant("victim", markup),))
    document = waiting(event, text=markup, title=markup, source=markup, url="javascript:x", untranslated_text=markup)
    page = act(analyst, document, "comment", value=markup).text
    assert ("<script>" in page, "javascript:" in page, "&lt;script&gt;" in page) == (False, False, True)


def test_finishing_a_document_opens_the_next(analyst):
    older, newer = waiting(ARREST), waiting(BOMBING)
    assert act(analyst, newer, "accept")["HX-Push-Url"] == f"/documents/{older.pk}"
    assert "All caught up" in act(analyst, older, "reject").text
    assert act(analyst, newer, "undo")["HX-Push-Url"] == f"/documents/{older.pk}"


def test_a_form_that_is_sent_twice_counts_once(analyst):
    document = waiting()
    for _ in range(2):
        act(analyst, document, "add", value="riot", nonce="1", event="")
    assert statuses(document) == ["waiting", "unreviewed"]


@pytest.mark.parametrize(("typed", "offered"), [("Floods", "natural disaster"), ("secuestro", "kidnapping")])
def test_a_word_that_is_no_type_is_offered_the_types_that_it_signals(analyst, typed, offered):
    document = waiting()
    assert f"Did you mean {offered}?" in act(analyst, document, "add", value=typed, event="").text
    assert not document.events.exists()


def test_a_typed_value_finds_its_evidence(analyst):
    assert corrected(analyst, "wounded", value="12").wounded_span == span("12")
    assert corrected(analyst, "victim", value="tariq  example").named("victim")[0].span == span("Tariq Example")
    place = corrected(analyst, "place", value="karachi").place
    assert (place.name, place.country, place.precision, place.span) == ("Karachi", "PK", "town", span("Karachi"))


def test_a_place_takes_coordinates_and_a_precision(analyst):
    place = corrected(analyst, "place", value="Quetta, Balochistan, Pakistan", coordinates="30.2, 67.1").place
    assert (place.name, place.lat, place.lon, place.precision) == ("Quetta", 30.2, 67.1, "exact")
    assert (
        corrected(analyst, "place", value="Quetta, Balochistan, Pakistan", precision="near").place.precision == "near"
    )


def test_a_place_can_be_typed_as_near_a_town(analyst):
    place = corrected(analyst, "place", value="near Karachi").place
    assert (place.name, place.precision) == ("Karachi", "near")


def test_a_participant_keeps_its_evidence_in_another_role(analyst):
    event = corrected(analyst, "organization", value="Red Dawn Front", role="perpetrator", attribution="claimed")
    assert event.participants[1:] == (
        Participant("perpetrator", "Red Dawn Front", span("Red Dawn Front"), attribution="claimed"),
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [("date", "4 Mar 2024"), ("killed", "3"), ("weapon", "bomb"), ("place", "Quetta, Balochistan, Pakistan")],
)
def test_saving_an_unchanged_field_is_not_an_edit(analyst, field, value):
    assert (corrected(analyst, field, value=value), Trace.objects.count()) == (BOMBING, 0)


@pytest.mark.parametrize(
    "data",
    [
        {"field": "colour"},
        {"field": "type", "value": "s"},
        {"field": "place", "span": "5-9999"},
        {"field": "place", "choice": '{"name": "X", "lat": 100}'},
        {"field": "place", "choice": '{"name": "X", "within": ["\\u0000"]}'},
        {"field": "date", "choice": '{"start": "2024-02-02", "end": "2024-02-01"}'},
        {"field": "victim", "value": "x" * 501},
        {"field": "victim", "value": "x", "role": "hero"},
        {"field": "killed", "value": "1", "event": ""},
    ],
)
def test_bad_input_is_refused_and_changes_nothing(analyst, data):
    document = waiting(BOMBING)
    assert act(analyst, document, "edit", **data).status_code == 422
    assert records(document)[0].value == BOMBING


def test_what_was_typed_for_an_event_that_is_gone_is_shown(analyst, admin):
    document = waiting(BOMBING, ARREST)
    kept, gone = seen(document)
    review.join(admin.user, document, kept, gone)
    response = act(analyst, document, "edit", event=f"{gone.event}:0", field="victim", value="A Long Name")
    assert (response.status_code, "You had entered: <bdi>A Long Name" in response.text) == (409, True)


def test_names_are_completed_from_the_text(analyst):
    assert 'data-words="Tariq Example"' in analyst.get(f"/documents/{waiting().pk}/suggest/victim?value=exam").text


def test_a_proposal_waits_in_the_list_of_the_other_analysts(analyst, admin):
    ReviewRules.objects.create(pk=1, second_approval=True)
    document = waiting(BOMBING)
    assert "Sent for approval" in act(analyst, document, "accept").text
    assert ("To approve" in analyst.get("/").text, "Approve <kbd>" in admin.get("/?list=approval").text) == (
        False,
        True,
    )
    assert "approved it" in act(admin, document, "accept").text


@pytest.mark.parametrize("query", ["list=x&order=y&start=-1&event=²", f"start={10**30}", "start=999&event=999"])
def test_a_stale_or_mistyped_address_shows_the_queue(analyst, query):
    waiting(BOMBING)
    assert "Red Dawn Front" in analyst.get(f"/?{query}").text


def test_moving_on_from_the_last_row_turns_the_page(analyst, monkeypatch):
    monkeypatch.setattr(queue, "PAGE_SIZE", 2)
    oldest, middle, newest = (waiting(ARREST).pk for _ in range(3))
    assert analyst.get(f"/documents/{middle}").context["links"]["next"] == f"/documents/{oldest}"
    turned = analyst.get(f"/documents/{oldest}").context
    assert [row.document.pk for row in turned["listing"].rows()] == [oldest]
    assert turned["links"]["previous"] == f"/documents/{middle}?start={newest}"


def test_invalid_input_on_an_event_that_has_changed_shows_the_change(analyst, admin):
    document = waiting(BOMBING)
    [stale] = seen(document)
    review.edit(admin.user, document, stale, BOMBING.but(killed=87))
    page = act(analyst, document, "edit", event=f"{stale.event}:{stale.revision}", field="killed", value="lots").text
    assert "not a count" in page
    assert "has changed since you saw it" in page


def test_imported_values_light_up_their_evidence(viewer):
    waiting(Event("bombing", BOMBING.date.but(span=None), BOMBING.place.but(span=None), killed=3, wounded=12))
    marks = re.findall(r'<mark data-field="(\w+)" data-colour="\w+">(\w+)', viewer.get("/").text)
    assert marks == [("killed", "three"), ("wounded", "12"), ("place", "Quetta"), ("date", "Monday")]


def test_an_action_on_a_document_that_has_just_been_deleted_is_a_conflict(analyst):
    document = waiting()
    Document.objects.all().delete()
    with pytest.raises(review.ConflictError, match="deleted"):
        review.nothing_here(analyst.user, document, [])


@pytest.mark.parametrize(
    ("verdict", "action", "words"),
    [
        ("reject", "edit", "It is still rejected"),
        ("ignore", "edit", "It needs a verdict again"),
        ("accept", "join", "It needs a verdict again"),
    ],
)
def test_what_a_change_does_to_a_verdict_is_said(analyst, verdict, action, words):
    document = waiting(BOMBING, ARREST)
    act(analyst, document, verdict)
    assert words in act(analyst, document, action, field="killed", value="4", join=f"{seen(document)[1].event}:0").text


def with_victims(*names, **more):
    return BOMBING.but(participants=tuple(Participant("victim", name) for name in names), **more)


@pytest.mark.parametrize(
    ("theirs", "typed", "status", "merged"),
    [
        (with_victims("Al", "Bo"), ["Al", "Cy"], 200, ["Al", "Bo", "Cy"]),
        (with_victims("Al", "Bo"), ["", "Cy"], 200, ["Bo", "Cy"]),
        (with_victims(), ["Al", "Cy"], 200, ["Cy"]),
        (with_victims("Ali"), ["Alan", ""], 409, ["Ali", "Alan"]),
        (with_victims("Al", "Bo", killed=9), ["Al", "Cy"], 409, ["Al", "Bo", "Cy"]),
    ],
)
def test_two_analysts_changes_to_a_role_are_merged(analyst, admin, theirs, typed, status, merged):
    document = waiting(with_victims("Al"))
    [stale] = seen(document)
    review.edit(admin.user, document, stale, theirs)
    response = act(analyst, document, "edit", event=f"{stale.event}:0", field="victim", value=typed)
    offered = re.findall(r'name="value" value="(\w+)"[^>]*aria-label="Victim"', response.text)
    stored = records(document)[0].value
    assert (response.status_code, offered) == (status, merged)
    assert stored == (with_victims(*merged) if status == 200 else theirs)


def test_a_proposer_can_accept_once_the_second_approval_is_turned_off(analyst, admin):
    admin.post("/rules", {"second_approval": "on"})
    document = waiting(BOMBING)
    act(analyst, document, "accept")
    admin.post("/rules", {})
    assert "To approve" in analyst.get("/").text
    assert "Accept <kbd>a" in analyst.get("/?list=approval").text
    act(analyst, document, "accept")
    assert statuses(document) == ["done", "accepted"]
