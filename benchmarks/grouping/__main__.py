"""How well reports are grouped, beyond Shootings, which `benchmarks.corroborate` measures."""

from benchmarks import cli
from benchmarks.grouping.archives import conflict, muc4, outlets, wire
from benchmarks.scratch import scratch_desk


def main() -> None:
    arguments = cli.parser(__doc__).parse_args()
    with scratch_desk():
        from benchmarks.grouping.scoring import score

        archives = outlets, wire, muc4, conflict
        figures = {archive.__name__: score(archive(arguments.corpora, arguments.split)) for archive in archives}
    cli.report(figures)


main()
