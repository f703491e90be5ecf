"""Benchmarks. Each runs as `python -m benchmarks.NAME --corpora DIR` and prints one JSON object last."""

import chainapp  # noqa: F401 (it turns off telemetry, before a benchmark can import a library that sends some)
