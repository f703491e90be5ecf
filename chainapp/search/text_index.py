"""The triggers that keep SQLite's full-text index in step with the documents."""

from typing import Any

from django.db import connections, transaction

_ADD = """INSERT INTO chainapp_textindex (rowid, title, text, untranslated_text)
    VALUES (new.id, new.title, new.text, new.untranslated_text);"""
_REMOVE = """INSERT INTO chainapp_textindex (chainapp_textindex, rowid, title, text, untranslated_text)
    VALUES ('delete', old.id, old.title, old.text, old.untranslated_text);"""
_TRIGGERS = {
    "chainapp_text_added": f"AFTER INSERT ON chainapp_document BEGIN {_ADD} END",
    "chainapp_text_removed": f"AFTER DELETE ON chainapp_document BEGIN {_REMOVE} END",
    "chainapp_text_changed": f"""AFTER UPDATE OF title, text, untranslated_text ON chainapp_document
        WHEN (new.title, new.text, new.untranslated_text) != (old.title, old.text, old.untranslated_text)
        BEGIN {_REMOVE} {_ADD} END""",
}


def restore_triggers(using: str, **_: Any) -> None:
    """Runs after every migration: SQLite alters a table by replacing it, which silently drops its triggers."""
    if connections[using].vendor != "sqlite":
        return
    with transaction.atomic(using), connections[using].cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master")
        present = {name for (name,) in cursor.fetchall()}
        if "chainapp_textindex" in present and (missing := _TRIGGERS.keys() - present):
            for name in missing:
                cursor.execute(f"CREATE TRIGGER {name} {_TRIGGERS[name]}")
            cursor.execute("INSERT INTO chainapp_textindex (chainapp_textindex) VALUES ('rebuild')")
