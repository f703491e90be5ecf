"""The triggers that keep SQLite's full-text indexes in step with the documents."""

from typing import Any

from django.db import connections, transaction

_INDEXES = ("chainapp_text", "chainapp_spelling")  # each with a table of this name and "index"


def restore_triggers(using: str, **_: Any) -> None:
    """Runs after every migration: SQLite alters a table by replacing it, which silently drops its triggers."""
    if connections[using].vendor != "sqlite":
        return
    with transaction.atomic(using), connections[using].cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master")
        present = {name for (name,) in cursor.fetchall()}
        for index in _INDEXES:
            table, triggers = f"{index}index", _triggers(index)
            if table in present and (missing := triggers.keys() - present):
                for name in missing:
                    cursor.execute(f"CREATE TRIGGER {name} {triggers[name]}")
                cursor.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")


def _triggers(index: str) -> dict[str, str]:
    add = f"""INSERT INTO {index}index (rowid, title, text, untranslated_text)
        VALUES (new.id, new.title, new.text, new.untranslated_text);"""
    remove = f"""INSERT INTO {index}index ({index}index, rowid, title, text, untranslated_text)
        VALUES ('delete', old.id, old.title, old.text, old.untranslated_text);"""
    return {
        f"{index}_added": f"AFTER INSERT ON chainapp_document BEGIN {add} END",
        f"{index}_removed": f"AFTER DELETE ON chainapp_document BEGIN {remove} END",
        f"{index}_changed": f"""AFTER UPDATE OF title, text, untranslated_text ON chainapp_document
            WHEN (new.title, new.text, new.untranslated_text) != (old.title, old.text, old.untranslated_text)
            BEGIN {remove} {add} END""",
    }
