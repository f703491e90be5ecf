"""What is said of a version's test on the stream, of the corrections that are followed, and of new documents."""

import pytest

from chainapp.chain.policy.learned import NOVEL_STATE
from chainapp.dashboard.arrivals import event_share_warning, novel_share
from chainapp.dashboard.changes import stream_changes
from chainapp.dashboard.precedents import followed_corrections
from chainapp.dashboard.summary import summary_text
from chainapp.models import Document, Extraction, Precedent, Run, Version

pytestmark = [pytest.mark.django_db, pytest.mark.pipeline]
OLD = {"passed": True, "reviews": 9, "candidate": 0.9, "live": 0.8, "note": ""}
UNCHANGED = {"documents": 50, "changed": 0, "unexplained": 0, "with_event": [25, 25], "fields": {}, "examples": []}


def tried(*examples, **changes):
    """The promotion test of a version that finds an outbreak in everything."""
    example = {"before": [], "after": ["outbreak"], "fields": ["type"], "explained": False}
    arrivals = {"documents": 40, "changed": 30, "unexplained": 28, "with_event": [10, 40]}
    arrivals |= {"fields": {"place": 2, "type": 30}, "examples": [example | {"document": pk} for pk in examples]}
    return OLD | {"arrivals": arrivals | changes, "fixed": UNCHANGED}


def arrive(*stretches):
    """Documents in stretches of (how many, how many of them have an event), evenly spread."""
    document = Document.objects.create(fingerprint="any")
    run = Run.objects.create(document=document, chain="", step_data=[], cpu_ms=1)
    found = [number * part % total < part for total, part in stretches for number in range(total)]
    Extraction.objects.bulk_create(Extraction(run=run, event_data=[{"type": "fire"}] * has) for has in found)


@pytest.mark.parametrize(
    ("stretches", "said"),
    [
        ([(200, 100), (30, 30)], "jumped: 100% of the latest 30, against 50% of the 200 before"),
        ([(600, 90), (100, 0)], "collapsed: 0% of the latest 100, against 15% of the 600 before"),
        ([(30, 12), (30, 20)], None),  # large, but it could be chance
        ([(700, 630), (300, 297)], None),  # sure, but small
        ([(300, 0)], None),
        ([(20, 0), (20, 20)], None),  # too few to tell
    ],
)
def test_the_share_with_an_event_is_warned_of_when_its_change_is_large_and_no_accident(stretches, said):
    arrive(*stretches)
    warning = event_share_warning()
    assert said in warning if said else warning is None


def test_only_documents_that_were_compared_count_towards_the_novel_share():
    document = Document.objects.create(fingerprint="any")
    assert novel_share() is None
    for chain, state in (("stop", ""), ("novelty stop", NOVEL_STATE), ("novelty stop", ""), ("novelty stop", "")):
        Run.objects.create(document=document, chain=chain, step_data=[{"action": "stop", "state": state}], cpu_ms=1)
    assert novel_share() == (1, 3)


def test_corrections_are_counted_by_document_and_agreement_is_none():
    documents = Document.objects.bulk_create(Document(fingerprint=str(number)) for number in range(3))
    rows = [(0, "attack", "robbery"), (0, "attack", "robbery"), (1, "attack", "robbery"), (1, "fire", "fire")]
    for number, extracted, settled in [*rows, (2, "bombing", ""), (2, "", "")]:
        Precedent.objects.create(document=documents[number], fingerprint=0, extracted=extracted, settled=settled)
    assert list(map(str, followed_corrections())) == ["attack → robbery, 2 times", "bombing → no event, once"]


def test_a_sample_that_is_missing_or_empty_is_left_out():
    assert stream_changes(Version(gate=OLD)) == []
    [fixed] = stream_changes(Version(gate=tried(documents=0)))
    assert fixed == ("Changed none of 50 general-news examples.", "", [])


@pytest.mark.parametrize(("with_event", "said"), [([30, 5], "collapses from 75% to 12%"), ([1, 4], ""), ([20, 26], "")])
def test_a_version_is_warned_of_only_for_a_large_change_in_several_documents(with_event, said):
    warning = stream_changes(Version(gate=tried(with_event=with_event)))[0].warning
    assert said in warning if said else not warning


def test_the_text_tells_a_release_s_change_once_and_why_it_failed():
    test = tried(None) | {"passed": False, "note": "It changed too much."}
    text = summary_text([Version(name=name, number=2, gate=test) for name in ("trained", "gate")])
    assert (
        "Version 2 of gate did not pass the promotion test. It scored 0.9 against 0.8 on 9 reviews. It changed" in text
    )
    assert text.count("No similar review explains 28. The share of recent documents with an event jumps") == 1
