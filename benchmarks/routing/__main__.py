"""The learned chain after `teach`: against `full` and spaCy on MUC-4, and against every fixed chain on a mix."""

from pathlib import Path

from benchmarks.cli import parser, report
from benchmarks.scratch import scratch_desk
from chainapp.extraction.trained.neural import pretrained

arguments = parser(__doc__)
arguments.add_argument("--seeds", type=int, default=10)
arguments.add_argument("--spacy-python", type=Path, help="a Python that has en_core_web_sm (default: this one)")
arguments.add_argument("--plots", type=Path, help="a folder to draw the chart in")
given = arguments.parse_args()
if pretrained.has_extra():
    pretrained.download()  # as `chainapp teach` does
with scratch_desk():
    from django.core.management import call_command

    from benchmarks.routing.mix import on_a_mix
    from benchmarks.routing.muc4 import on_muc4

    figures = {"muc4": on_muc4(given.corpora, given.split, given.seeds, given.spacy_python)}
    call_command("flush", interactive=False, verbosity=0)
    figures["mix"] = on_a_mix(given.corpora, given.split, given.seeds, given.plots)
report(figures)
