"""Corrections per document against the number of reviews, beside those of a desk that never learns."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.cli import parser, report
from benchmarks.corpora import CODED, codebook_path
from benchmarks.stream.figures import draw, summary
from benchmarks.stream.running import on_a_new_desk
from benchmarks.stream.streams import STREAMS, arrivals

arguments = parser(__doc__)
arguments.add_argument("--streams", nargs="+", choices=STREAMS, default=list(STREAMS))
arguments.add_argument("--length", type=int, default=200, help="the most documents in a stream")
arguments.add_argument("--jobs-every", type=int, default=5, help="reviews between runs of the background jobs")
arguments.add_argument("--window", type=int, default=25, help="documents in each mean")
arguments.add_argument("--seed", type=int, default=0, help="for the choice and order of the documents")
arguments.add_argument("--plots", type=Path, help="a folder to draw stream.svg in")
given = arguments.parse_args()
if min(given.length, given.jobs_every, given.window) < 1:
    arguments.error("--length, --jobs-every and --window have to be at least 1")

streams = {name: arrivals(given.corpora, name, given.split, given.length, given.seed) for name in given.streams}
scores, figures = {}, {}
for name, stream in streams.items():
    codebook = codebook_path(given.corpora, name) if name in CODED else None
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        scores[name], versions, seconds = process.submit(on_a_new_desk, stream, given.jobs_every, codebook).result()
    means = summary(scores[name], given.window)
    figures[name] = {**means, "versions": versions, "cpu_seconds": seconds}
    print(f"{name}: corrections per document\n{'reviews':>9} {'learning':>9} {'never':>9}")
    for row in means["curve"]:
        print(f"{row['reviews']:9} {row['learning']:9.2f} {row['never_learning']:9.2f}  {row['corpus']}", flush=True)
if given.plots:
    draw(given.plots / "stream.svg", scores, given.window)
report(figures)
