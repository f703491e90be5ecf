"""The corroborating agent against its baselines, and automatic grouping, on Shootings."""

import sys

from benchmarks import cli
from benchmarks.corpora import load
from benchmarks.corroborate.corpus import by_model, by_rule, stories
from benchmarks.scratch import scratch_desk


def main() -> None:
    parser = cli.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    training, tested = (stories(arguments.corpora, split) for split in ("train", arguments.split))
    pool, known = load(arguments.corpora, "shootings", "pool"), [*training, *tested]
    print("Reading the corpus out of fold", file=sys.stderr)
    extractions = by_model(training, [*(part for story in tested for part in story), *pool])
    untaught = by_rule([*(story.headline for story in tested), *(story.body for story in known), *pool])
    with scratch_desk():
        from benchmarks.corroborate.comparison import compare
        from benchmarks.corroborate.grouping import grouping

        figures = compare(training, tested, pool, extractions, arguments.seeds)
        figures["grouping"] = grouping(tested, known, pool, extractions)
        figures["grouping_with_gazetteer"] = grouping(tested, known, pool, untaught)
    cli.report(figures)


main()
