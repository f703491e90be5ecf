"""The two database back ends, bulk writes, outages and backups."""
