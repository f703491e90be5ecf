"""Real desks and their servers on loopback, for benchmarks and tests."""
