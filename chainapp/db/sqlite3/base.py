import sqlite3
import time

from django.db.backends.sqlite3 import base

PAUSE = 0.002  # seconds between tries


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        """Poll for the write lock. SQLite's own wait slows to a try every 100 ms, which starves the oldest waiter."""
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with self.wrap_database_errors:
            self.connection.execute("PRAGMA busy_timeout = 0")
            try:
                while not self._begin(deadline):
                    time.sleep(PAUSE)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")

    def _begin(self, deadline: float) -> bool:
        try:
            # A deferred transaction that starts to write fails at once when another writer got there first.
            self.connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY") and time.monotonic() < deadline:
                return False
            raise
        return True
