"""What keys do must not depend on when the server's replies come."""

import random

import pytest
from playwright.sync_api import expect

from chainapp import review
from chainapp.models import Comment, Document, User
from tests.reviewing import ARREST, BOMBING, records, seen, statuses, waiting

pytestmark = [pytest.mark.browser, pytest.mark.pipeline]

# Holds requests back while `held` is a list. It also counts those in flight.
NETWORK = """
window.held = null;
window.inFlight = 0;
window.release = () => held.splice(0).forEach((send) => send());
const send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (body) {
    inFlight++;
    this.addEventListener("loadend", () => inFlight--);
    if (!held) return send.call(this, body);
    let isAborted = false;
    this.abort = () => {
        isAborted = true;
        delete this.abort;
        send.call(this, body);
        this.abort();
    };
    held.push(() => isAborted || (delete this.abort, send.call(this, body)));
};
"""
IS_IDLE = "() => !inFlight && !document.querySelector('[aria-busy]')"
ON_SCREEN = """() => {
    const { name, value, tagName, selectionStart, selectionEnd } = document.activeElement;
    const typed = [...document.querySelectorAll(".editor:not([hidden]) :is(select, [name=value]), textarea")];
    return [
        tagName, name, selectionStart, selectionEnd, typed.map((field) => field.value),
        document.querySelector(".sheet h1")?.textContent, document.querySelector(".event-head h2")?.textContent,
        document.querySelector("[aria-selected=true]")?.textContent, document.querySelector("dialog").open,
    ];
}"""
PHRASES = [
    *("4 6 Enter", "5 1 2 Backspace 3 Enter", "4 9 Escape", "4 x Enter Escape", "4 x Enter 8 Enter", "5 Alt+0 Escape"),
    *("5 1 2 ArrowLeft 0 End 4 Home Delete Enter", "4 7 7 Shift+ArrowLeft 1 Enter", "5 9 Control+a 2 Enter"),
    *("1 r i o ArrowDown Enter", "1 Alt+1", "3 M u r ArrowDown ArrowDown Enter", "3 K a Escape 3 ArrowDown Enter"),
    *("9 B o Space L i Control+Backspace X u Enter", "6 T a r Tab s u Enter", "7 Tab ArrowDown Tab t a Enter"),
    *("9 Alt+ArrowDown T a Alt+1", "c o k Enter a Control+Enter", "c r Escape", "? a Escape", "e r i o t Enter"),
    *("m Enter Escape", "m ArrowDown Space Escape", "m Escape", "s", "a", "r", "i", "z", "n", "j", "k", "x", "A"),
]


@pytest.fixture
def type_keys(page, start):
    """Opens the queue and presses keys. `is_slow` says of each whether it comes before the replies so far."""
    page.add_init_script(NETWORK)

    def settle():
        page.evaluate("held && release(); held = null")
        page.wait_for_function(IS_IDLE)

    def type_keys(keys, is_slow=lambda: True):
        start()
        for key in keys.split():
            if not is_slow():
                settle()
            page.evaluate("held ??= []")
            page.keyboard.press(key)
        settle()

    return type_keys


@pytest.mark.parametrize(
    ("keys", "stored"),
    [
        ("4 6 Enter 5 1 2 Backspace 3 Enter", [("bombing", "Quetta", 6, 13, "unreviewed")]),
        ("4 6 Enter 5 9 Escape a", [("bombing", "Quetta", 6, None, "accepted")]),
        ("1 r i o ArrowDown Enter", [("riot", "Quetta", 3, None, "unreviewed")]),
        ("4 6 Enter 3 P e s h a w ArrowDown Enter a", [("bombing", "Peshawar", 6, None, "accepted")]),
        ("s 5 2 Enter p m Enter a", [("bombing", "Quetta", 3, 2, "accepted")]),
    ],
)
def test_keys_pressed_ahead_of_every_reply_all_count(type_keys, keys, stored):
    document = waiting(BOMBING)
    type_keys(keys)
    assert [(one.type, one.place_name, one.killed, one.wounded, one.status) for one in records(document)] == stored


@pytest.mark.parametrize("seed", range(6))
def test_any_keys_give_the_same_result_at_any_speed(page, type_keys, seed):
    rng = random.Random(seed)
    keys = " ".join(rng.sample(PHRASES, 9))

    def result(is_slow):
        Document.objects.all().delete()
        documents = [waiting(BOMBING, ARREST, BOMBING, title=title) for title in ("First", "Second")]
        type_keys(keys, is_slow)
        stored = [(statuses(one), [record.value for record in records(one)]) for one in documents]
        return stored, list(Comment.objects.order_by("pk").values_list("text")), page.evaluate(ON_SCREEN)

    assert result(lambda: False) == result(lambda: seed % 2 or rng.random() < 0.8), keys


def test_a_click_into_the_comment_and_text_with_no_key_wait_their_turn(page, start):
    document = waiting(BOMBING)
    page.add_init_script(NETWORK)
    start()
    page.evaluate("held = []")
    page.keyboard.type("46\n")
    page.get_by_label("Comment", exact=True).click()
    page.keyboard.type("rare café")
    page.keyboard.press("Control+Enter")
    page.evaluate("release(); held = null")
    expect(page.locator(".comment p")).to_have_text("rare café")
    assert statuses(document) == ["waiting", "unreviewed"]


def test_keys_after_a_click_on_another_event_and_its_field_go_there(page, start):
    document = waiting(BOMBING, ARREST)
    page.add_init_script(NETWORK)
    start()
    page.evaluate("held = []")
    page.keyboard.type("46\n")
    page.locator("a.event.closed").click()
    page.locator("#value-wounded").click()
    page.keyboard.type("7\nr")
    page.evaluate("release(); held = null")
    expect(page.locator(".toast")).to_contain_text("Rejected")
    stored = [(one.killed, one.wounded, one.status) for one in records(document)]
    assert stored == [(6, None, "unreviewed"), (None, 7, "rejected")]


def test_keys_pressed_ahead_of_a_conflict_overwrite_nothing(page, start):
    document = waiting(BOMBING)
    page.add_init_script(NETWORK)
    start()
    review.edit(User.objects.create(username="ben"), document, seen(document)[0], BOMBING.but(killed=8))
    page.evaluate("held = []")
    page.keyboard.type("46\n\na")
    page.evaluate("release(); held = null")
    expect(page.locator(".refusal")).to_contain_text("Killed: 3 → 8")
    page.wait_for_function(IS_IDLE)
    assert [(record.killed, record.status) for record in records(document)] == [(8, "unreviewed")]
