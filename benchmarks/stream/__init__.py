"""Corrections per document as a simulated analyst reviews a stream, beside those of a desk that never learns."""

import os

# Read once, as NumPy loads. The `chainapp` command runs with one thread too.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
