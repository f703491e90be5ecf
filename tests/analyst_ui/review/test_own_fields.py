import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_ui.review.keys import keys_of, slug
from chainapp import review
from chainapp.errors import UserError
from chainapp.events import Answers, Field
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.extraction.fields.figures import figures
from chainapp.nlp.tokens import analyse
from chainapp.registry import actors
from chainapp.review.codebook import add_fields
from chainapp.review.correcting.typed import typed_number
from chainapp.review.renaming import rewrite_events
from tests.analyst_ui.review.test_pages import act
from tests.recalls import RECALL, TEXT, adopted, change_field, recall, retire_field
from tests.reviewing import records, seen, span, waiting


@pytest.fixture
def desk(analyst):
    adopted()
    return analyst


def page_of(client, document):
    return lxml.html.fromstring(client.get(f"/documents/{document.pk}").text)


def rows(page):
    found = page.xpath("//div[@class='field-row']")
    return {row.get("data-field"): " ".join(row.find_class("value")[0].text_content().split()) for row in found}


def options(page, name):
    return page.xpath(f"//*[@id='options-{name}']/*/@data-words")


def selection(words):
    return f"{span(words, TEXT).start}-{span(words, TEXT).end}"


def stored(document, name):
    event = records(document)[0].value
    return event.fields[name], [one.text for one in event.field_spans.get(name, ())]


def test_a_card_has_the_fields_of_its_type_and_any_other_with_a_value(desk):
    assert list(rows(page_of(desk, recall("food recall")))) == [
        *("type", "place", "units", "hazard", "regulator", "voluntary", "channels")
    ]
    retire_field("regulator")
    shown = rows(page_of(desk, recall("fine", units=1200, amount=5.5, regulator="Safety Office")))
    assert list(shown) == ["type", "place", "channels", "amount", "units", "regulator"]
    assert list(shown.values())[3:] == ["5.5 $", "1,200 not for this type", "Safety Office retired"]


@pytest.mark.parametrize(
    ("name", "entered", "value", "evidence"),
    [
        ("units", {"value": "12500"}, 12500, ["12,500"]),
        ("units", {"value": "twelve"}, 12, []),
        ("units", {"value": "0"}, 0, []),
        ("units", {"value": ""}, None, []),
        ("units", {"span": selection("2.5 litre")}, 2.5, ["2.5 litre"]),
        ("amount", {"value": "$1.2 million"}, 1_200_000, ["1.2 million"]),
        ("hazard", {"value": "fi"}, "Fire", ["fire"]),
        ("hazard", {"value": "leak"}, "Chemical leak", []),
        ("hazard", {"span": selection("kettle")}, "Choking", ["kettle"]),
        ("hazard", {"value": "?"}, None, []),
        ("Sold at", {"value": ["Harlow Stores", "", "Nowhere"]}, ("Harlow Stores", "Nowhere"), ["Harlow Stores"]),
        ("regulator", {"span": selection("safety office")}, "Office for Product Safety", ["safety office"]),
        ("regulator", {"value": "Trading Standards"}, "Trading Standards", []),
        ("voluntary", {"value": "n"}, False, []),
        ("voluntary", {"span": selection("own accord")}, True, ["own accord"]),
        ("channels", {"value": ["onl", "post"]}, ("Online", "By post"), ["online"]),
        ("notes", {"value": "unknown"}, "unknown", []),
        ("notes", {"value": "x" * 2000}, "x" * 2000, []),
    ],
)
def test_a_field_is_filled_in_and_undone(desk, name, entered, value, evidence):
    actors.learn("Office for Product Safety", ["safety office"])
    document = recall(units=3, hazard="Choking")
    before = records(document)[0].value
    assert act(desk, document, "edit", field=name, **entered).status_code == 200
    assert stored(document, name) == (value, evidence)
    act(desk, document, "undo")
    assert records(document)[0].value == before


@pytest.mark.parametrize(
    ("name", "entered", "message"),
    [
        ("units", {"value": "1,5"}, "is not a number"),
        ("units", {"value": "3 or 4"}, "is not a number"),
        ("units", {"value": "9" * 15 + " billion"}, "is a number such as"),
        ("units", {"span": selection("12,500 units of its 2.5")}, "Select one number"),
        ("hazard", {"value": "chem"}, "Chemical burn, Chemical leak."),
        ("hazard", {"value": "flood"}, "Choose one of these: Fire"),
        ("voluntary", {"value": "perhaps"}, "yes or no"),
        ("Sold at", {"value": "x" * 501}, "at most 500"),
        ("colour", {"value": "red"}, "no field “colour”"),
    ],
)
def test_what_is_not_a_value_is_refused(desk, name, entered, message):
    document = recall()
    response = act(desk, document, "edit", field=name, **entered)
    assert (response.status_code, message in response.text, records(document)[0].revision) == (422, True, 0)


def test_values_without_evidence_are_looked_up_and_marked(desk):
    page = page_of(desk, recall(units=12500, hazard="Fire", sold_at=("Orbit Mart",), notes="kettle"))
    assert {mark.get("data-field"): mark.text for mark in page.iter("mark")} == {
        "place": "Leeds",
        "units": "12,500",
        "hazard": "fire",
        slug("Sold at"): "Orbit Mart",
    }


def test_runners_up_come_first_and_then_what_the_text_offers(desk):
    near = Answers(fields={"hazard": ("Chemical leak",), "Sold at": ("Orbit Mart",)})
    document = waiting(RECALL.but(runners_up=near), text=TEXT)
    page = page_of(desk, document)
    assert options(page, "hazard") == ["Chemical leak", "Fire", "Choking", "Chemical burn"]
    assert options(page, "units")[:4] == ["12500", "2.5", "9", "1200000"]
    assert (options(page, "voluntary"), options(page, slug("Sold at"))) == (["yes", "no"], ["Orbit Mart"])
    assert "Harlow Stores" in desk.get(f"/documents/{document.pk}/suggest/{slug('Sold at')}?value=har").text


def test_removing_an_item_keeps_the_evidence_of_the_others(desk):
    document = recall()
    act(desk, document, "edit", field="Sold at", value=["Harlow Stores", "Orbit Mart"])
    act(desk, document, "remove", remove=0, **{"from": "Sold at"})
    assert stored(document, "Sold at") == (("Orbit Mart",), ["Orbit Mart"])


def test_lists_are_merged_with_a_colleagues_change_and_single_values_conflict(desk, admin):
    document = recall(sold_at=("Orbit Mart",))
    stale = f"{seen(document)[0].event}:0"
    act(admin, document, "edit", field="Sold at", value=["Orbit Mart", "Harlow Stores"])
    assert act(desk, document, "edit", event=stale, field="Sold at", value=["Orbit Mart", "Nook"]).status_code == 200
    assert stored(document, "Sold at")[0] == ("Orbit Mart", "Harlow Stores", "Nook")
    act(admin, document, "edit", field="units", value="9")
    refusal = act(desk, document, "edit", event=stale, field="units", value="12500")
    page = lxml.html.fromstring(refusal.text)
    assert (refusal.status_code, stored(document, "units")[0]) == (409, 9)
    assert "Units: unknown → 9" in page.find_class("refusal")[0].text_content()
    assert page.xpath("//*[@id='editor-units']//*[@name='value']/@value") == ["12500"]


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_a_renamed_field_keeps_its_value_its_history_and_its_undo(desk, is_rewritten):
    document = recall(units=3)
    act(desk, document, "edit", field="units", value="12500")
    change_field("units", name="items", formerly=("units",))
    if is_rewritten:
        rewrite_events()
    page = page_of(desk, document)
    assert rows(page)["items"] == "12,500"
    assert "Items: 3 → 12500" in page.find_class("history")[0].text_content()
    assert act(desk, document, "undo").status_code == 200
    assert records(document)[0].value.fields == {"items": 3}


def test_accepting_on_the_page_labels_the_fields_that_were_shown(desk):
    shown, in_bulk = recall("fine", amount=5), recall("fine", amount=5)
    act(desk, shown, "accept")
    review.accept_all(desk.user, seen(in_bulk))
    assert records(shown)[0].value.fields == {"amount": 5, "Sold at": None, "regulator": None, "channels": None}
    assert records(in_bulk)[0].value.fields == {"amount": 5}


def test_a_split_counts_no_number_twice(desk):
    document = recall(units=3, hazard="Fire", notes="R-17")
    act(desk, document, "split")
    assert records(document)[1].value.fields == {"hazard": "Fire"}


@pytest.mark.parametrize("fields", [{"colour": "red"}, {"killed": 3}, {"units": "many"}, {"hazard": "Flood"}])
def test_an_action_refuses_a_value_that_the_codebook_does_not_allow(desk, fields):
    document = recall()
    with pytest.raises(UserError, match=next(iter(fields))):
        review.edit(desk.user, document, seen(document)[0], RECALL.but(fields=fields))


def test_a_list_with_a_retired_choice_can_still_be_added_to(desk):
    document = recall(channels=("By post",))
    change_field("channels", choices=("Online",))
    act(desk, document, "edit", field="channels", value=["By post", "Online"])
    assert stored(document, "channels")[0] == ("By post", "Online")


def test_a_codebooks_words_stay_text(desk):
    markup = "\"'><script>x</script>"
    add_fields([Field(markup, "choice", many=True, choices=(markup,), description=markup, unit=markup)])
    document = recall()
    response = act(desk, document, "edit", field=markup, value=markup)
    assert (stored(document, markup)[0], "<script>x" in response.text) == ((markup,), False)
    assert "<script>x" not in desk.get("/events").text


def test_the_default_codebook_has_its_keys_and_no_key_is_given_twice():
    assert "".join(keys_of(DEFAULT_CODEBOOK.fields).values()) == "1234567890w"
    keys = list(keys_of([Field(f"field {number}", "flag") for number in range(200)]).values())
    assert len(set(keys) - set("ariNxARzjknpohesmvVc?")) == len(keys) > 40


@given(st.text(max_size=4), st.text(max_size=4))
def test_names_that_differ_have_slugs_that_differ(one, other):
    assert (slug(one) == slug(other)) == (one == other)


@given(st.integers(1 - 10**9, 10**9 - 1) | st.integers(-(10**7), 10**7).map(lambda number: number / 100))
def test_a_number_is_read_back_as_it_is_shown(number):
    assert typed_number(f"{number:,}") == number
    assert [found for found, _ in figures(analyse(f"It was {number:,} then."), "en")] == [number]


def test_a_decimal_comma_is_read_in_the_languages_that_use_it():
    assert [found for found, _ in figures(analyse("Magnitud 6,4 con 1.200 heridos"), "es")] == [6.4, 1200]
