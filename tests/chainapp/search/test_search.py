import pytest
from django.core.management import call_command
from django.db import connection, models
from hypothesis import given
from hypothesis import strategies as st

from chainapp.models import Document
from chainapp.search import ranking
from chainapp.search.filters import EventFilter
from chainapp.search.ranking import Ranker
from chainapp.search.snippets import snippet
from tests.archive import document

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]

TEXTS = {
    "somalia": "Al-Shabaab claimed the car bombing near the WHO office.",
    "colombia": "Gunmen kidnapped the mayor of Bogotá; his car was found. No bomb was used.",
    "chad": "Des manifestants à N’Djaména/Moundou.",
    "ukraine": "Обстрел в Харькове",
    "india": "दिल्ली में विस्फोट",
}


def documents_matching(typed):
    return EventFilter(q=typed).documents()


def found(typed):
    return set(documents_matching(typed).values_list("name", flat=True))


def best_documents(text, limit=10):
    return Ranker().best(text, limit)


def test_what_people_type_finds_what_they_mean():
    for name, text in TEXTS.items():
        document(text, name=name)
    expected = {
        "al-Shabaab": {"somalia"},
        "AL SHABAAB": {"somalia"},
        "bogota": {"colombia"},
        "BOGOTA\u0301": {"colombia"},
        "n'djamena": {"chad"},
        "moundou": {"chad"},
        "харькове": {"ukraine"},
        "दिल्ली": {"india"},
        "WHO": {"somalia"},
        "bombings": {"somalia", "colombia"},
        "car bomb": {"somalia", "colombia"},
        '"car bomb"': {"somalia"},
        "“car bomb": {"somalia"},
        "car AND mayor": {"colombia"},
        "car -mayor": {"somalia"},
        "-car -харькове": {"chad", "india"},
        "mayor OR office car": {"somalia", "colombia"},
        "manif*": {"chad"},
        "manif": set(),
        "?!": set(),
    }
    assert {typed: found(typed) for typed in expected} == expected


def test_a_prefix_finds_the_words_that_start_so_and_no_others():
    for name, text in {"rebels": "Militants kidnapped him.", "army": "The military kidnap.", "other": "A car."}.items():
        document(text, name=name)
    expected = {
        "militan*": {"rebels"},
        "militant*": {"rebels"},
        "kidnapp*": {"rebels"},
        "milit*": {"rebels", "army"},
        '"militants kidnapp*"': {"rebels"},
        "militan* OR cars": {"rebels", "other"},
        "milit* kidnappings": {"rebels", "army"},
        "kidnappings -militan*": {"army"},
        "-militan* -cars": {"army"},
        "militan* OR cars milit* OR him -military": {"rebels"},
    }
    assert {typed: found(typed) for typed in expected} == expected


def test_every_start_of_a_word_finds_it():
    words = ["generalizations", "happily", "assaillants", "Dying", "négociations", "Харькове"]
    document(" ".join(words))
    starts = [word[:length] for word in words for length in range(1, len(word) + 1)]
    assert [start for start in starts if not found(f"{start}*")] == []


SYNTAX = "ab1 \"'*-:()&|!\\^{}%\0é\u0301½⑴™ͺ"


@given(st.text(st.sampled_from(SYNTAX)) | st.text(), st.sampled_from(["", " OR ", " NEAR("]))
def test_no_query_is_an_error(typed, operator):
    assert found(typed + operator + typed) == set()
    assert best_documents(typed) == []


def test_the_index_follows_changes_and_deletion():
    report = document("first words", title="Heading")
    Document.objects.update(text="second words", untranslated_text="autres mots")
    assert [found(word) for word in ("first", "second", "autres", "heading")] == [set(), *[{"report"}] * 3]
    assert (found("firs*"), found("secon*")) == (set(), {"report"})
    report.delete()
    assert best_documents("second") == []


@pytest.mark.django_db(transaction=True)
def test_the_index_survives_a_migration_that_replaces_the_table():
    document("before")
    old, new = Document._meta.get_field("language"), models.CharField(max_length=20)
    new.set_attributes_from_name("language")
    new.model = Document
    with connection.schema_editor() as editor:
        editor.alter_field(Document, old, new)
        editor.alter_field(Document, new, old)
    document("meanwhile")
    call_command("migrate", verbosity=0)
    document("after")
    assert documents_matching("before OR meanwhile OR after").count() == 3
    assert documents_matching("befor* OR meanw* OR aft*").count() == 3


@pytest.mark.django_db(transaction=True)
def test_prefixes_find_documents_that_were_stored_before_spellings_were_indexed():
    document("militants")
    call_command("migrate", "chainapp", "0005", verbosity=0)
    call_command("migrate", verbosity=0)
    assert found("militan*") == {"report"}


def test_a_text_with_more_words_than_postgresql_indexes_is_stored_and_found():
    document(" ".join(f"{number}{'q' * 90}" for number in range(12_000)), title="Enormous")
    assert found("enormous") == {"report"}


def test_ranking_prefers_rare_words_and_needs_only_one():
    for _ in range(6):
        document("Police report a shooting and a shooting inquiry.")
    both, rare = document("A shooting in Wichita today."), document("The weather in Wichita today.")
    hits = best_documents("Shooting in Wichita, zzz?", limit=3)
    assert hits[:2] == [both.pk, rare.pk]
    assert len(hits) == 3
    assert best_documents("weath*") == [rare.pk]


def test_ranking_by_common_words_reads_only_the_newest_documents(monkeypatch):
    monkeypatch.setattr(ranking, "COMMON", 3)
    old, *_, second, third, fourth = [document(text) for text in ["police Wichita", *["police"] * 5]]
    assert best_documents("police Wichita") == [old.pk]
    assert set(best_documents("police")) == {second.pk, third.pk, fourth.pk}


def test_searches_that_share_words_share_the_work_and_not_the_results(django_assert_num_queries):
    for text in ["police in Wichita", "police in Topeka", "a fire in Topeka", *["the weather"] * 5]:
        document(text)
    ranker, texts = Ranker(), ["police Topeka", "Wichita fire fire", "Topeka Wichita", "police"]
    alone = list(map(best_documents, texts))
    ranker.best("police Wichita Topeka fire", 1)
    with django_assert_num_queries(0):
        assert [ranker.best(text, 10) for text in texts] == alone


def test_a_snippet_marks_the_word_as_the_text_has_it():
    assert snippet(TEXTS["colombia"], "bogota").match == "Bogotá"
    assert snippet("word " * 100 + "two bombs", "bombings") == ("…" + "word " * 11 + "two ", "bombs", "")
