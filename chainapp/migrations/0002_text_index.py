"""The full-text index of documents. Triggers keep it in step, whatever code writes a document.

SQLite's triggers are in chainapp.search.text_index, because they have to be put back after later migrations.
"""

from django.db import migrations

SQLITE = [
    """
    CREATE VIRTUAL TABLE chainapp_textindex USING fts5(
        title, text, untranslated_text,
        content='chainapp_document', content_rowid='id', tokenize='porter unicode61 remove_diacritics 2')
    """
]

POSTGRESQL = [
    # Stems as the built-in English does, but keeps stop words: "IS" and "WHO" are names here.
    "CREATE TEXT SEARCH DICTIONARY chainapp_stem (TEMPLATE = snowball, Language = english)",
    "CREATE TEXT SEARCH CONFIGURATION chainapp (COPY = simple)",
    "ALTER TEXT SEARCH CONFIGURATION chainapp ALTER MAPPING FOR asciiword, word WITH chainapp_stem",
    # Drops accents, and splits at all punctuation as FTS5 does. It needs no extension.
    r"""
    CREATE FUNCTION chainapp_fold(words text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
        SELECT regexp_replace(
            regexp_replace(normalize(words, NFKD), '[\u0300-\u036f]', '', 'g'), '[!-/:-@\[-`{-~]', ' ', 'g')
    $$
    """,
    "CREATE TABLE chainapp_textindex (rowid bigint PRIMARY KEY, words tsvector NOT NULL)",
    # Every search reads all of the pending list, which by default grows to 4 MB.
    "CREATE INDEX chainapp_textindex_words ON chainapp_textindex USING gin (words) WITH (gin_pending_list_limit = 64)",
    """
    CREATE FUNCTION chainapp_words(body text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE AS $$
    BEGIN
        RETURN to_tsvector('chainapp', chainapp_fold(body));
    EXCEPTION WHEN program_limit_exceeded THEN  -- a vector holds 1 MB, and a longer text must still be stored
        RETURN chainapp_words(left(body, length(body) / 2));
    END $$
    """,
    """
    CREATE FUNCTION chainapp_index_text() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF TG_OP = 'TRUNCATE' THEN
            TRUNCATE chainapp_textindex;
        ELSIF TG_OP = 'DELETE' THEN
            DELETE FROM chainapp_textindex WHERE rowid = OLD.id;
        ELSIF (NEW.title, NEW.text, NEW.untranslated_text)
                IS DISTINCT FROM (OLD.title, OLD.text, OLD.untranslated_text) THEN
            INSERT INTO chainapp_textindex
                VALUES (NEW.id, chainapp_words(concat_ws(' ', NEW.title, NEW.text, NEW.untranslated_text)))
                ON CONFLICT (rowid) DO UPDATE SET words = excluded.words;
        END IF;
        RETURN NULL;
    END $$
    """,
    """
    CREATE TRIGGER chainapp_index_text AFTER INSERT OR UPDATE OR DELETE ON chainapp_document
        FOR EACH ROW EXECUTE FUNCTION chainapp_index_text()
    """,
    """
    CREATE TRIGGER chainapp_empty_index AFTER TRUNCATE ON chainapp_document
        EXECUTE FUNCTION chainapp_index_text()
    """,
]


def create(apps, schema_editor):
    for statement in SQLITE if schema_editor.connection.vendor == "sqlite" else POSTGRESQL:
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("chainapp", "0001_initial")]
    operations = [migrations.RunPython(create)]
