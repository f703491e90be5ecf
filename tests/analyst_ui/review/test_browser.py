import pytest
from playwright.sync_api import expect

from chainapp import review
from chainapp.events import Event, Participant
from chainapp.models import Comment, User
from chainapp.registry import actors
from tests.accessibility import serious_issues
from tests.reviewing import ARREST, BOMBING, records, seen, span, statuses, waiting

pytestmark = [pytest.mark.browser, pytest.mark.pipeline]

SELECT = """words => {
    const nodes = document.createTreeWalker(document.querySelector("#text"), NodeFilter.SHOW_TEXT);
    while (!nodes.nextNode().data.includes(words));
    const at = nodes.currentNode.data.indexOf(words);
    getSelection().setBaseAndExtent(nodes.currentNode, at, nodes.currentNode, at + words.length);
}"""


def says(page, words):
    expect(page.locator(".toast")).to_contain_text(words)


def test_a_queue_is_worked_through_from_the_keyboard_without_a_reload(page, start):
    empty, second, first = waiting(), waiting(BOMBING), waiting(BOMBING, ARREST)
    start()
    page.evaluate("window.stayed = true")
    # All in one go: keys that are pressed ahead of the server must not be lost.
    page.keyboard.type("50\n4\nar" + "iz" + "1rio\na" + "a")
    expect(page.get_by_role("heading", name="All caught up")).to_be_visible()
    assert [statuses(one) for one in (first, second, empty)] == [
        ["done", "accepted", "rejected"],
        ["done", "accepted"],
        ["done"],
    ]
    assert (records(first)[0].wounded, records(second)[0].type, page.evaluate("stayed")) == (0, "riot", True)


def test_following_the_link_to_the_publisher_counts_as_opening_the_source(page, start, live_server):
    document = waiting(BOMBING, url=f"{live_server.url}/healthz")
    start()
    with page.expect_popup() as opened, page.expect_response("**/opened"):
        page.locator(".about").get_by_role("link", name="wire").click()
    expect(opened.value).to_have_url(document.url)
    assert document.traces.get().action == "open_source"
    page.keyboard.press("a")
    says(page, "Accepted")


def test_runners_up_and_completions_are_three_keys_away(page, start):
    actors.add("Quiet River Brigade")
    document = waiting(BOMBING)
    start()
    page.keyboard.press("3")
    expect(page.locator("mark.lit")).to_have_text("Quetta")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#value-place")).to_contain_text("Karachi")
    page.keyboard.type("3Peshaw")
    page.get_by_role("option", name="Peshawar").first.click()
    expect(page.locator("#value-place")).to_contain_text("Peshawar")
    page.keyboard.type("6quiet")
    page.locator("#editor-perpetrator").get_by_label("Attribution").select_option("suspected")
    page.get_by_role("option", name="Quiet River Brigade").click()
    expect(page.locator("#value-perpetrator")).to_contain_text("suspected")
    assert records(document)[0].value.named("perpetrator")[0].actor == "Quiet River Brigade"
    page.keyboard.press("7")
    page.keyboard.press("Alt+0")
    expect(page.locator("#value-organization")).to_have_count(0)
    page.keyboard.press("1")
    page.keyboard.press("Alt+1")
    expect(page.locator("#value-type")).to_have_text("Shelling")


def test_a_selection_fills_a_field_exactly(page, start):
    text = "👨‍👩‍👧 Alert 😀\r\n\r\nقال 😀 إن جماعة الفجر هاجمت\r\nthe 𝒳 depot &amp; left   seven dead"
    document = waiting(Event("attack", type_span=span("قال 😀", text)), text=text)
    start()
    page.evaluate(SELECT, " جماعة الفجر ")
    page.keyboard.press("7")
    says(page, "Organization saved")
    page.evaluate(SELECT, "depot")
    page.get_by_role("toolbar").get_by_text("Target").click()
    says(page, "Target saved")
    page.evaluate(SELECT, "seven")
    page.keyboard.press("4")
    says(page, "Killed saved")
    event = records(document)[0].value
    assert [one.span for one in event.participants] == [span("جماعة الفجر", text), span("depot", text)]
    assert (event.killed, event.killed_span) == (7, span("seven", text))


def test_invalid_input_and_a_conflict_keep_what_was_typed(page, start):
    document = waiting(BOMBING)
    start()
    page.keyboard.type("4lots\n")
    expect(page.locator("#error-killed")).to_contain_text("not a count")
    expect(page.get_by_role("combobox", name="Killed")).to_have_value("lots")
    review.edit(User.objects.create(username="ben"), document, seen(document)[0], BOMBING.but(killed=8))
    page.keyboard.type("5\n")
    expect(page.locator(".refusal")).to_contain_text("Killed: 3 → 8")
    assert records(document)[0].killed == 8
    assert serious_issues(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("#value-killed")).to_have_text("5")
    page.keyboard.type("4lots\n")
    expect(page.locator("#error-killed")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("4")
    expect(page.get_by_role("combobox", name="Killed")).to_have_value("5")


def test_a_correction_that_is_not_saved_holds_up_accepting_and_leaving(page, start):
    document = waiting(BOMBING)
    start()
    page.keyboard.type("47")
    for elsewhere in (".verdicts .primary", "#value-date", ".queue li a"):
        page.locator(elsewhere).click()
        expect(page.get_by_role("combobox", name="Killed")).to_be_focused()
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    page.keyboard.press("Enter")
    says(page, "Killed saved")
    page.keyboard.type("59")
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    says(page, "Accepted")
    assert [(record.killed, record.wounded) for record in records(document)] == [(7, None)]


def test_a_failed_request_and_an_expired_login_lose_no_edit(page, start, sign_in, ana):
    document = waiting(BOMBING)
    page.route("**/do/edit", lambda route: route.abort(), times=1)  # first, or a quick request can slip past it
    start()
    page.keyboard.type("56\n")
    expect(page.locator("#failure")).to_contain_text("did not answer")
    page.context.clear_cookies(name="sessionid")
    with page.expect_request_finished(lambda request: request.redirected_from is not None):
        page.get_by_role("combobox", name="Wounded").dispatch_event("input")  # its suggestions now fail too
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#failure")).to_contain_text("signed out")
    sign_in(page, ana)
    page.get_by_role("button", name="Try again").click()
    says(page, "Wounded saved")
    assert records(document)[0].wounded == 6


def test_events_are_added_split_joined_compared_and_discussed(page, start):
    document = waiting(BOMBING, other_reading=[ARREST])
    start()
    page.keyboard.type("cNot sent yet")
    page.keyboard.press("Escape")
    page.keyboard.type("veriot\ns")
    says(page, "Split")
    page.keyboard.type("m\n")
    says(page, "Joined")
    assert [(record.type, record.wounded) for record in records(document)] == [("riot", None), ("riot", 12)]
    page.keyboard.press("c")
    page.keyboard.press("Control+Enter")
    says(page, "Comment added")
    expect(page.get_by_label("Comment", exact=True)).to_have_value("")
    assert Comment.objects.get().text == "Not sent yet"


def test_ticked_documents_are_accepted_together_and_undone_together(page, start):
    documents = [waiting(BOMBING) for _ in range(3)]
    start()
    page.keyboard.type("xjjxA")
    says(page, "Accepted 2 events")
    assert [statuses(one)[0] for one in documents] == ["done", "waiting", "done"]
    page.keyboard.press("z")
    says(page, "Undone")
    assert [statuses(one)[0] for one in documents] == ["waiting"] * 3


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_axe_finds_nothing_serious(page, start, scheme, width):
    waiting(BOMBING, ARREST, other_reading=[ARREST], untranslated_text="Une bombe.", language="fr")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    start()
    with page.expect_response("**/documents/*"):
        page.locator(".queue li a").click()
    page.keyboard.type("50\n3")
    expect(page.locator("#editor-place")).to_be_visible()
    assert serious_issues(page) == []
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Accept the event")
    assert serious_issues(page) == []


def test_posting_a_comment_waits_for_an_unsaved_correction(page, start):
    document = waiting(BOMBING)
    start()
    page.keyboard.type("47")
    page.get_by_label("Comment", exact=True).fill("The toll rose")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    page.keyboard.type("\nc")
    page.keyboard.press("Control+Enter")
    says(page, "Comment added")
    assert (records(document)[0].killed, Comment.objects.get().text) == (7, "The toll rose")


def test_two_analysts_add_people_to_one_role(page, start):
    document = waiting(BOMBING)
    start()
    theirs = BOMBING.but(participants=(*BOMBING.participants, Participant("victim", "Bo Example")))
    review.edit(User.objects.create(username="ben"), document, seen(document)[0], theirs)
    page.keyboard.type("9Tariq Example\n")
    says(page, "Victim saved, with someone else’s changes")
    assert [one.name for one in records(document)[0].value.named("victim")] == ["Bo Example", "Tariq Example"]


def test_another_reading_leaves_a_corrected_event_there_once(page, start):
    document = waiting(BOMBING, other_reading=[BOMBING.but(type="attack"), ARREST])
    start()
    page.keyboard.type("45\nv")
    says(page, "Changed to the other reading")
    assert [(record.type, record.killed) for record in records(document)] == [("bombing", 5), ("arrest", None)]


def test_a_year_that_is_unclear_is_asked_for_and_offered(page, start):
    document = waiting(BOMBING)
    start()
    page.keyboard.type("28 March\n")
    expect(page.locator("#error-date")).to_contain_text("Give the year: 2024 or 2023")
    page.keyboard.type("8 March")
    page.keyboard.press("Alt+1")
    expect(page.locator("#value-date")).to_contain_text("8 Mar 2024")
    assert str(records(document)[0].date_end) == "2024-03-08"
