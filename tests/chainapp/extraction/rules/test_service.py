import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainapp.chain.episode import Episode
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.chain.toolbox import Toolbox
from chainapp.events import Answers, Event, Place, Span, Submission
from tests.chainapp.extraction.rules.extracting import FRESH, extract, toolbox_of
from tests.chainapp.extraction.rules.test_reports import reports

TEXTS = [report.values[1] for report in reports()]
REPORT = (
    "Masked gunmen with rifles attacked a police post in Gao on Monday, killing the mayor, Awa Kanté, and two guards. "
    "Officials blamed the Dune Liberation Front."
)


def cast(event):
    return {(one.role, one.name, one.attribution) for one in event.participants}


def geocoded(text, event):
    resource = Resource(Submission("report", text)).annotated({"text": text, "events": (event,)}, "other", "1")
    return FRESH["geocode"].run(resource)["events"][0]


def written(text, name):
    return Place(name, span=Span.of(text, text.index(name), text.index(name) + len(name)))


def test_every_role_is_filled_with_the_texts_wording():
    (event,) = extract(REPORT)
    assert cast(event) == {
        ("perpetrator", "Masked gunmen", None),
        ("weapon", "rifles", None),
        ("target", "police post", None),
        ("victim", "Awa Kanté", None),
        ("affected", "mayor", None),
        ("affected", "guards", None),
        ("organization", "Dune Liberation Front", "suspected"),
    }
    assert (event.type_span.text, event.killed) == ("attacked", 3)


def test_a_known_actor_is_recognised_in_any_case_and_given_its_registered_name():
    toolbox = toolbox_of(Knowledge(actors={"Sons of Dust": "Dune Liberation Front"}))
    (event,) = extract("A BOMB EXPLODED IN GAO. SONS OF DUST CLAIMED RESPONSIBILITY.", toolbox=toolbox)
    (group,) = event.named("organization")
    assert (group.name, group.actor, group.attribution) == ("SONS OF DUST", "Dune Liberation Front", "claimed")


@pytest.mark.parametrize(
    ("text", "victims"),
    [
        ("Gunmen kidnapped Awa Kanté in Gao on Monday.", ["Awa Kanté"]),
        ("Gunmen attacked the Dune Liberation Front in Gao on Monday.", []),
        ("Four mortar rounds fired by the Dune Liberation Front (DLF) landed in a market in Gao on Monday.", []),
    ],
)
def test_learning_a_groups_name_does_not_make_it_a_victim(text, victims):
    actors = {"Dune Liberation Front": "Dune", "DLF": "Dune", "Awa Kanté": "Awa Kanté"}
    (event,) = extract(text, toolbox=toolbox_of(Knowledge(actors=actors)))
    assert [one.name for one in event.named("victim")] == victims


def test_parameters_choose_the_lists():
    text = "Gunmen kidnapped a doctor in Jos on Monday. A bombing killed two in Kano on Tuesday."

    def types(verbs, nouns):
        return [
            event.type for event in extract(text, settings=[f"gazetteer.verbs={verbs}", f"gazetteer.nouns={nouns}"])
        ]

    assert types("all", "all") == ["kidnapping", "bombing"]
    assert types("kidnapping", "none") == ["kidnapping"]
    assert types("none", "bombing") == ["bombing"]
    assert types("none", "none") == []


def test_it_leaves_other_languages_to_translation():
    resource = Resource(Submission("report", "")).annotated({"text": "Uma bomba", "language": "pt"}, "language", "1")
    assert not FRESH["gazetteer"].suits(resource)


def test_a_title_gives_the_place_that_the_text_leaves_out():
    (event,) = extract("A bomb killed two people on Monday.", title="Blast in Tripoli, Lebanon")
    assert (event.place.name, event.place.country, event.place.span) == ("Tripoli", "LB", None)


def test_a_title_gives_the_event_that_the_text_takes_for_granted():
    text = "It was hidden in a cart in Herat, a spokesman said."
    (event,) = extract(text, title="Bomb kills five at market")
    assert (event.type, event.killed, event.type_span, event.killed_span) == ("bombing", 5, None, None)
    assert text[event.place.span.start : event.place.span.end] == "Herat"


@pytest.mark.parametrize(
    ("sequel", "culprits"),
    [
        ("Police identified the gunman as 24-year-old Marcus T. Hale.", ["Marcus T. Hale"]),
        ("Marcus Hale, 24, of Dayton, was arrested on Tuesday.", ["Marcus Hale"]),
        ("Officers are searching for Marcus Hale.", ["Marcus Hale"]),
        ("The shooter was identified as Marcus Hale.", ["Marcus Hale"]),
        ("Witnesses identified Marcus A. Hale as the gunman.", ["Marcus A. Hale"]),
        ("Marcus Hale, 24, had argued with staff. Hale was charged on Tuesday.", ["Marcus Hale"]),
        ("Dana Wolcott was shot in the arm. Police said Marcus Hale opened fire.", ["Marcus Hale"]),
        ("The victim was identified as Marcus Hale.", []),
        ("Sheriff Marcus Hale said that a suspect was arrested.", []),
    ],
)
def test_a_culprit_is_found_wherever_the_report_names_him(sequel, culprits):
    event = extract(f"Four people were shot outside a bar in Akron on Monday. {sequel}")[0]
    assert [one.name for one in event.named("perpetrator") if one.name.istitle()] == culprits


def test_a_fuller_report_is_surer_and_offers_what_it_nearly_chose():
    (bare,) = extract("Explosion in Kabul")
    (full,) = extract("A bomb killed two people in Kabul on Monday. The death toll rose to five.")
    assert bare.confidence < full.confidence < 1
    assert (full.killed, full.runners_up.killed) == (5, (2,))


def test_a_place_that_analysts_taught_is_used_unless_the_text_says_otherwise():
    hamlet, town = Place("Zorvandeh", (), "ML", 14.5, -4.0, "exact"), Place("Tripoli", (), "LB", 34.4, 35.8, "town")
    toolbox = toolbox_of(Knowledge(places={"Zorvandeh-Kel": hamlet, "Tripoli": town}))

    def place(wording):
        return extract(f"Rebels shelled {wording} on Monday.", toolbox=toolbox)[0].place

    assert place("zorvandeh kel").but(span=None) == hamlet
    assert (place("Tripoli").country, place("Tripoli, Libya,").country) == ("LB", "LY")


def test_geocode_places_another_extractors_answers():
    text = "Lebanese troops left the town of Tripoli for Qarrowbeh, and then went to Sidon."
    others = Answers(place=(written(text, "Qarrowbeh"), Place("Sidon"), written(text, "Tripoli")))
    event = geocoded(text, Event("attack", place=written(text, "the town of Tripoli"), runners_up=others))
    assert (event.place.name, event.place.country, event.place.precision) == ("Tripoli", "LB", "town")
    assert [(place.name, place.country) for place in event.runners_up.place] == [("Qarrowbeh", "LB"), ("Sidon", "LB")]


@pytest.mark.parametrize(
    ("name", "country", "precision"),
    [("Tripoli", "LB", "town"), ("Tripoli", "LY", "town"), ("Baraka", "CD", "country")],
)
@pytest.mark.parametrize("has_span", [True, False])
def test_geocode_keeps_a_place_in_the_country_that_the_extractor_gave(name, country, precision, has_span):
    text = f"Fighters clashed with soldiers in {name}."
    given = (written(text, name) if has_span else Place(name)).but(country=country)
    place = geocoded(text, Event("clash", place=given)).place
    assert (place.name, place.country, place.precision) == (name, country, precision)


def test_geocode_leaves_a_place_in_a_country_that_it_does_not_know():
    given = Place("Tripoli", country="ZZ")
    assert geocoded("Fighters clashed in Tripoli.", Event("clash", place=given)).place == given


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(TEXTS), min_size=1, max_size=3), st.sampled_from([str, str.upper, str.title]), st.data()
)
def test_any_fragment_gives_events_whose_spans_index_it(texts, case, data):
    whole = case(" ".join(texts))
    text = whole[data.draw(st.integers(0, 30)) : data.draw(st.integers(0, len(whole)))]
    for event in extract(text):
        values = filter(None, (event.date, event.place, *event.participants, *event.runners_up.place))
        for span in filter(None, (event.type_span, event.killed_span, event.wounded_span, *(v.span for v in values))):
            assert text[span.start : span.end] == span.text
        assert Event.from_json(event.to_json()) == event


def test_any_extractor_s_events_come_out_under_the_desk_s_current_types():
    class Outdated(Service):
        name, stage, requires, provides = "outdated", Stage.EXTRACT, frozenset(), frozenset({"events"})

        def run(self, resource):
            return {"events": (Event("blast"), Event("duel"), Event("riot"))}

    toolbox = Toolbox([Outdated(Knowledge(former_types={"blast": "bombing"}))])
    episode = Episode(toolbox, Resource(Submission("one", "Calm."))).after("outdated")
    assert [event.type for event in episode.resource.events] == ["bombing", "riot"]


@pytest.mark.parametrize("opening", ["BAMAKO (Meridian Wire) - ", "Blast in Gao\n\nBAMAKO, May 17 (Dune Press) — "])
def test_the_agency_in_a_dateline_takes_no_part(opening):
    (event,) = extract(f"{opening}Twelve people were killed when a bomb tore through a bus station in Gao on Monday.")
    assert event.named("victim") == event.named("organization") == []


@pytest.mark.parametrize("spelling", [str, str.upper, str.lower])
def test_a_text_may_end_where_a_name_would_begin(spelling):
    (event,) = extract(spelling("Gunmen in Gao on Monday kidnapped the mayor"))
    assert event.type == "kidnapping"


@pytest.mark.parametrize(
    ("text", "group"),
    [
        ("Gunmen from the Dune Front shot two guards dead in Gao on Sunday.", "Dune Front"),
        ("Suspected Dune Front militants abducted three teachers in Jos on Monday.", "Dune Front"),
        ("Pistoleros del Clan Arena dispararon contra un bar de Cali el jueves y mataron a dos.", "Clan Arena"),
        ("The Dune Front killed two farmers near Gao on Sunday.", "Dune Front"),
        ("The Dune Front (DFR) killed two farmers near Gao on Sunday.", "Dune Front"),
        ("Boko Haram killed two farmers near Maiduguri on Sunday.", "Boko Haram"),
    ],
)
def test_the_group_that_acts_is_the_one_organization(text, group):
    (event,) = extract(text)
    assert [(one.role, one.name) for one in event.participants if one.role in {"organization", "victim"}] == [
        ("organization", group)
    ]


def test_an_acronym_that_kills_is_not_taken_for_a_group():
    assert "attack" not in [event.type for event in extract("AIDS killed two farmers near Gao on Sunday.")]
