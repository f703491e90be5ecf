"""How much slower the list, the map and the timeline get as the archive grows from 10,000 events.

It works in a database of its own: a SQLite file, or one beside that of CHAINAPP_DATABASE_URL.
"""

import os
import statistics
import tempfile
import time

import django
from django.db import connection
from django.test import Client

from benchmarks.cli import parser, report

PAGES = {
    "list": ["/events?"],
    "map": ["/map?", "/map/marks?zoom=2&south=-60&west=-180&north=80&east=180&"],
    "timeline": ["/timeline?"],
}
FILTERS = {
    "none": "",
    "word in nearly every document": "q=aaax",
    "word in 6%": "q=adwx",
    "word in 0.2%": "q=elkx",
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


def page_times(client: Client) -> dict[tuple[str, str], float]:
    """Milliseconds on the clock, so that a database server's time counts. The best of five."""
    return {
        (page, name): sum(min(_timed(client, url + query) for _ in range(5)) for url in urls)
        for page, urls in PAGES.items()
        for name, query in FILTERS.items()
    }


def _timed(client: Client, url: str) -> float:
    start = time.perf_counter()
    response = client.get(url, headers={"Host": "localhost"})
    if response.status_code != 200:
        raise RuntimeError(f"{url} answered {response.status_code}")
    return 1000 * (time.perf_counter() - start)


def measure(events: int) -> dict[str, object]:
    from benchmarks.archive import BLOCK, grow, seed
    from chainapp.models import User

    client = Client()
    client.force_login(User.objects.create(username="benchmark"))
    seed()
    grow(BLOCK)
    small = page_times(client)
    grow(events)
    large = page_times(client)
    ratios = {case: large[case] / small[case] for case in small}
    for (page, name), ratio in ratios.items():
        print(f"{page:9}{name:32}{small[page, name]:6.1f} ms{large[page, name]:8.1f} ms{ratio:6.1f}×")
    figures: dict[str, object] = {"database": connection.vendor, "events": events}
    for page in PAGES:
        own = [ratios[page, name] for name in FILTERS]
        summary = {"unfiltered": ratios[page, "none"], "median": statistics.median(own), "worst": max(own)}
        figures[page] = {name: round(ratio, 2) for name, ratio in summary.items()}
    figures["slowest_ms"] = round(max(large.values()))
    return figures


def main() -> None:
    arguments = parser(__doc__, needs_corpora=False)
    arguments.add_argument("--events", type=int, default=100_000, help="the larger size (default: 100000)")
    events = arguments.parse_args().events
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"CHAINAPP_HOME": home, "DJANGO_SETTINGS_MODULE": "chainapp.settings"}
        django.setup()
        scratch = f"{home}/benchmark.sqlite3" if connection.vendor == "sqlite" else "chainapp_finding_benchmark"
        connection.settings_dict["TEST"]["NAME"], name = scratch, connection.settings_dict["NAME"]
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
        try:
            report(measure(events))
        finally:
            connection.creation.destroy_test_db(name, verbosity=0)


if __name__ == "__main__":
    main()
