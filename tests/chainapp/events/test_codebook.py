import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.chain.resource import Resource
from chainapp.chain.xml import from_xml, to_xml
from chainapp.errors import UserError
from chainapp.events import Answers, Codebook, Event, Field, Participant, Span, Submission, TypeEntry
from chainapp.events.codebook import DEFAULT_CODEBOOK
from chainapp.events.codebook_file import checked, from_toml, to_toml
from chainapp.events.field_inference import inferred_field
from chainapp.events.joining import joined
from chainapp.events.shipped_codebooks import FOLDER, SHIPPED, shipped_codebook
from chainapp.registry.edit_cost import edit_cost, edits_by_field

TYPE = '[[types]]\nname = "recall"\n'
WORDS = st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=12)
VALUES = st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.just(6.4) | WORDS | st.tuples(WORDS, WORDS)


def test_the_shipped_codebooks_load_and_the_default_is_what_a_desk_starts_with():
    assert {path.stem for path in FOLDER.iterdir()} == SHIPPED.keys()
    assert all(from_toml(to_toml(codebook)) == codebook for codebook in map(shipped_codebook, SHIPPED))
    assert shipped_codebook("default") == DEFAULT_CODEBOOK


@given(WORDS, st.text(max_size=30), st.lists(WORDS, min_size=2, unique_by=str.casefold, max_size=30))
def test_a_printed_codebook_is_read_back_the_same(name, description, choices):
    old, *rest = choices
    field = Field(f"x{name}", "choice", description=description, choices=tuple(rest), former_choices={old: rest[0]})
    codebook = checked(Codebook((TypeEntry(name, description=description, nouns={"en": ("a", "b")}),), (field,)))
    assert from_toml(to_toml(codebook)) == codebook


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "from 1 to"),
        ("[[types]\n", "not valid TOML"),
        ('[types]\nname = "a"', "double brackets"),
        (TYPE + 'descripton = "x"', "Type 1 (“recall”) has the key “descripton”"),
        (TYPE + 'parent = "recall"', "under itself"),
        (TYPE + 'parent = "other"', "not among the types"),
        (TYPE + TYPE.upper().replace("TYPES", "types").replace("NAME", "name"), "already a type"),
        (TYPE + '[[fields]]\nname = "units"', "needs a kind"),
        (TYPE + '[[fields]]\nname = "units"\nkind = "integer"', "Choose from: number"),
        (TYPE + '[[fields]]\nname = "killed"\nkind = "text"', "built in"),
        (TYPE + '[[fields]]\nname = "type"\nkind = "text"', "cannot be called"),
        (TYPE + '[[fields]]\nname = "hazard"\nkind = "choice"', "needs from 1"),
        (TYPE + '[[fields]]\nname = "units"\nkind = "number"\ntypes = ["fine"]', "not among the types"),
    ],
)
def test_a_faulty_file_is_explained(text, message):
    with pytest.raises(UserError) as raised:
        from_toml(text)
    assert message in str(raised.value)


@given(st.dictionaries(WORDS, VALUES, max_size=4))
def test_fields_survive_json_and_xml(fields):
    event = Event("recall", fields=fields, field_spans=dict.fromkeys(fields, (Span(0, 1, "A"),)))
    resource = Resource(Submission("a", "A")).annotated({"events": (event,)}, "x", "1")
    assert {Event.from_json(event.to_json()), *from_xml(to_xml(resource)).events} == {event}


@pytest.mark.parametrize(
    ("typed", "value"), [("1,200", 1200), ("11 653", 11653), (6.40, 6.4), (3.0, 3), ("", None), (float("nan"), None)]
)
def test_a_number_is_read_as_people_write_it(typed, value):
    assert repr(Field("n", "number").checked(typed)) == repr(value)


@pytest.mark.parametrize("typed", ["6,4", "many", "1e99", "-", True, [1, 2], {"a": 1}])
def test_a_doubtful_number_is_refused(typed):
    with pytest.raises(ValueError, match="“n”"):
        Field("n", "number").checked(typed)


def test_an_extraction_keeps_only_valid_values_of_its_types_fields():
    fields = (Field("killed"), Field("units", "number"), Field("fine", "number", types=("penalty",)))
    more = (Field("hazard", "choice", choices=("Fire",)), Field("note", "text"))
    codebook = Codebook((TypeEntry("recall"), TypeEntry("penalty")), fields + more)
    given = {"units": 5, "fine": 9, "hazard": "Flood", "note": "Checked", "stray": 1}
    event = Event("recall", killed=1, wounded=2, participants=(Participant("weapon", "toaster"),), fields=given)
    assert codebook.conformed(event) == Event("recall", killed=1, fields={"units": 5})


def test_joining_fills_gaps_pools_lists_and_keeps_a_rival_value():
    first = Event("recall", fields={"units": 5, "hazard": None, "makers": ("Acme",)})
    second = Event("recall", fields={"units": 7, "hazard": "Fire", "makers": ("ACME", "Orbit")})
    both = joined(first, second)
    assert both.fields == {"units": 5, "hazard": "Fire", "makers": ("Acme", "Orbit")}
    assert both.runners_up.fields == {"units": (7,)}


def test_each_wrong_value_costs_an_edit_and_an_unlabelled_one_none():
    label = Event(
        "recall",
        fields={"units": 5, "makers": ("Acme", "Orbit"), "hazard": None, "sold": 8},
        also=Answers(fields={"sold": (9,)}),
    )
    said = Event("recall", fields={"units": 6, "makers": ("the Acme",), "hazard": "Fire", "sold": 9, "other": 1})
    assert edits_by_field([said], [label]) == {"units": 1, "makers": 1, "hazard": 1}
    assert edit_cost([label], [label]).edits == 0


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("cases", [1, "1,200", 6.4], "number"),
        ("voluntary", [True, False], "flag"),
        ("makers", [("Acme",), ("Orbit", "Acme")], "names"),
        ("hazard", ["Fire", "Choking"] * 6, "choice"),
        ("side", [f"Police ({number % 9})" for number in range(12)], "actor"),
        ("code", [f"00{number}" for number in range(12)], "text"),
        ("case_id", [1, 2], "text"),
    ],
)
def test_a_new_fields_kind_is_guessed_from_its_values(name, values, kind):
    field = inferred_field(name, [(value, "Acme and Orbit recall toasters.") for value in values])
    assert field.kind == kind
    assert all(field.checked(value) is not None for value in values)
