"""The pages that are timed as the archive grows."""

import statistics
import sys
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.test import Client

from benchmarks.speed.bench import Figures, seconds
from chainapp.models import Document, EventRecord
from chainapp.search.ranking import Ranker

FILTERS = {
    "none": "",
    "word in nearly every document": "q=aaax",
    "word in 6%": "q=adwx",
    "word in 0.04%": "q=elkx",
    "type with its children": "type=attack",
    "rare type": "type=epidemic",
    "an old month": "since=2017-03&until=2017-03",
    "country": "country=AT",
    "common actor": "actor=group+0",
    "rare actor": "actor=group+99",
    "source": "source=outlet3",
    "rejected": "status=rejected",
    "four at once": "q=aabx&type=attack&since=2020&country=AD",
}
FILTERED = {
    "list": ["/events?"],
    "map": ["/map?", "/map/marks?zoom=2&south=-60&west=-180&north=80&east=180&"],
    "timeline": ["/timeline?"],
}
QUESTIONS = {
    "count": "How many bombings were there in Andorra in 2020?",
    "sum": "How many people were killed in attacks in 2019?",
    "fact": "Who was behind the kidnapping in Town 7?",
}
CASES = {  # a page, a case of it, and the requests that it takes
    "queue": {"newest": ["/"], "most to teach": ["/?order=teach"], "reviewed": ["/?list=done"]},
    "search": {name: [f"/search?{query}"] for name, query in FILTERS.items() if name.startswith(("word", "source"))},
    **{
        page: {name: [url + query for url in urls] for name, query in FILTERS.items()}
        for page, urls in FILTERED.items()
    },
    "policy": {name or "progress": [f"/policy/{name}"] for name in ("", "chains", "values", "versions")},
    "sources": {"page": ["/sources/"]},
    "ask": {name: [f"/ask?{urlencode({'q': question})}"] for name, question in QUESTIONS.items()},
}
BEST_OF = 3

Times = dict[str, dict[str, float]]


def page_times(client: Client) -> Times:
    """Time each page, in milliseconds. Nothing is cached, so a repeat is quicker only by a warm database."""

    def time_of(url: str) -> float:
        return 1000 * seconds(lambda: _expect_ok(client.get(url), url), BEST_OF)

    times = {page: {name: sum(map(time_of, urls)) for name, urls in cases.items()} for page, cases in CASES.items()}
    times["edit"] = {"toll": 1000 * seconds(partial(_edit, client), 2 * BEST_OF)}
    words = {"common words": "aaax aabx aacx", "rare words": "aaax adwx elkx fabx gabx"}
    times["ranked search"] = {name: 1000 * seconds(partial(_rank, text), BEST_OF) for name, text in words.items()}
    return times


def compared(small: Times, large: Times) -> Figures:
    """Compare the timings, and print each case to standard error."""
    figures = {}
    for page, cases in small.items():
        ratios = [large[page][name] / taken for name, taken in cases.items()]
        for (name, taken), ratio in zip(cases.items(), ratios, strict=True):
            print(f"{page:15}{name:32}{taken:7.1f} ms{taken * ratio:8.1f} ms{ratio:6.1f}×", file=sys.stderr)
        summary = {"first": ratios[0], "median": statistics.median(ratios), "worst": max(ratios)}
        figures[page] = summary | {"slowest_ms": max(large[page].values())}
    return figures


def _rank(text: str) -> None:
    Ranker().best(text, 10)


def _edit(client: Client) -> None:
    newest = Document.objects.filter(review=Document.Review.WAITING).latest("pk")
    record = EventRecord.objects.filter(document=newest).earliest("pk")
    form = {"event": f"{record.pk}:{record.revision}", "field": "killed", "value": (record.killed or 0) + 1}
    _expect_ok(client.post(f"/documents/{newest.pk}/do/edit", form, headers={"HX-Target": "desk"}), "an edit")


def _expect_ok(response: Any, what: str) -> None:
    if response.status_code != 200:
        raise RuntimeError(f"{what} answered {response.status_code}")
