"""A second full-text index, of words as they are spelled. A prefix such as militan* is longer than its word's stem.

SQLite's is filled by chainapp.search.text_index, when that adds its triggers.
"""

from django.db import migrations

SQLITE = [
    """
    CREATE VIRTUAL TABLE chainapp_spellingindex USING fts5(
        title, text, untranslated_text,
        content='chainapp_document', content_rowid='id', tokenize='unicode61 remove_diacritics 2')
    """
]
SQLITE_BACK = [
    *(f"DROP TRIGGER IF EXISTS chainapp_spelling_{change}" for change in ("added", "removed", "changed")),
    "DROP TABLE chainapp_spellingindex",
]

TRIGGER = """
    CREATE OR REPLACE FUNCTION chainapp_index_text() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        body text;
    BEGIN
        IF TG_OP = 'TRUNCATE' THEN
            TRUNCATE chainapp_textindex;
        ELSIF TG_OP = 'DELETE' THEN
            DELETE FROM chainapp_textindex WHERE rowid = OLD.id;
        ELSIF (NEW.title, NEW.text, NEW.untranslated_text)
                IS DISTINCT FROM (OLD.title, OLD.text, OLD.untranslated_text) THEN
            body := concat_ws(' ', NEW.title, NEW.text, NEW.untranslated_text);
            INSERT INTO chainapp_textindex VALUES (NEW.id, {vectors}) ON CONFLICT (rowid) DO UPDATE SET {updates};
        END IF;
        RETURN NULL;
    END $$
"""
POSTGRESQL = [
    """
    CREATE FUNCTION chainapp_spellings(body text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE AS $$
    BEGIN
        RETURN to_tsvector('simple', chainapp_fold(body));
    EXCEPTION WHEN program_limit_exceeded THEN
        RETURN chainapp_spellings(left(body, length(body) / 2));
    END $$
    """,
    "ALTER TABLE chainapp_textindex ADD spellings tsvector",
    """
    UPDATE chainapp_textindex SET spellings = chainapp_spellings(concat_ws(' ', title, text, untranslated_text))
        FROM chainapp_document WHERE id = rowid
    """,
    """
    CREATE INDEX chainapp_textindex_spellings ON chainapp_textindex USING gin (spellings)
        WITH (gin_pending_list_limit = 64)
    """,
    TRIGGER.format(
        vectors="chainapp_words(body), chainapp_spellings(body)",
        updates="words = excluded.words, spellings = excluded.spellings",
    ),
]
POSTGRESQL_BACK = [
    TRIGGER.format(vectors="chainapp_words(body)", updates="words = excluded.words"),
    "ALTER TABLE chainapp_textindex DROP spellings",
    "DROP FUNCTION chainapp_spellings",
]


def running(on_sqlite, on_postgresql):
    def run(apps, schema_editor):
        for statement in on_sqlite if schema_editor.connection.vendor == "sqlite" else on_postgresql:
            schema_editor.execute(statement, params=None)

    return run


class Migration(migrations.Migration):
    dependencies = [("chainapp", "0005_precedents")]
    operations = [migrations.RunPython(running(SQLITE, POSTGRESQL), running(SQLITE_BACK, POSTGRESQL_BACK))]
