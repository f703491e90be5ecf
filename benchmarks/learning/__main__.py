"""How many reviews each learner needs to do as well as the expert chain, from scratch and with services held fixed."""

from pathlib import Path

from benchmarks.cli import parser, report
from benchmarks.scratch import scratch_desk

arguments = parser(__doc__)
arguments.add_argument("--seeds", type=int, default=10)
arguments.add_argument("--plots", type=Path, help="a folder to draw the learning curves in")
given = arguments.parse_args()
with scratch_desk():
    from benchmarks.learning.experiments import Experiments

    experiments = Experiments(given.corpora, given.split, given.seeds)
    figures = experiments.run()
    if given.plots:
        experiments.plot(given.plots)
report(figures)
