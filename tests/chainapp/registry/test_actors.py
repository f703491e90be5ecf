import pytest

from chainapp.errors import UserError
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]


def test_extraction_learns_aliases_and_completion_finds_them():
    actors.learn("Shining Path", ["Sendero Luminoso", "SENDERO  luminoso", "?"])
    assert current_knowledge().actors == {"Shining Path": "Shining Path", "Sendero Luminoso": "Shining Path"}
    assert actors.complete("lumi") == ["Shining Path"]
    assert actors.complete("umi") == []


def test_an_alias_is_never_taken_from_another_actor():
    eln, farc = actors.add("ELN"), actors.add("FARC")
    actors.learn("FARC", ["ELN"])
    assert actors.find("eln") == eln
    with pytest.raises(UserError, match="already means ELN"):
        actors.add_alias(farc, "the ELN")


def test_merges_can_be_undone_in_any_order():
    a, b, c = (actors.learn(name, [name * 2]) for name in "ABC")
    before = current_knowledge().actors
    actors.merge(a, b)
    actors.merge(b, c)
    assert set(current_knowledge().actors.values()) == {"C"}
    actors.unmerge(b)
    assert actors.find("AA") == b
    actors.merge(b, c)
    actors.unmerge(a)
    assert (actors.find("AA"), actors.find("BB")) == (a, c)
    actors.unmerge(b)
    assert current_knowledge().actors == before


def test_an_alias_learned_during_a_merge_goes_back_with_its_name():
    a, b = actors.add("A"), actors.add("B")
    actors.merge(b, a)
    actors.learn("B", ["Bee"])
    actors.unmerge(b)
    assert actors.find("Bee") == b


def test_what_would_lose_an_actor_is_refused():
    a, b = actors.add("A"), actors.add("B")
    actors.merge(a, b)
    for change in (
        lambda: actors.merge(b, a),
        lambda: actors.merge(b, b),
        lambda: actors.remove(b),
        lambda: actors.remove_alias(b, "A"),
        lambda: actors.rename(b, "A"),
    ):
        with pytest.raises(UserError):
            change()
    assert current_knowledge().actors == {"A": "B", "B": "B"}


def test_a_renamed_actor_keeps_its_old_name():
    actors.rename(actors.add("ISIL"), "Islamic State")
    assert current_knowledge().actors["ISIL"] == "Islamic State"
