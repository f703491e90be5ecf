"""Benchmarks. Each runs as `python -m benchmarks.NAME --corpora DIR` and prints one JSON object last."""
