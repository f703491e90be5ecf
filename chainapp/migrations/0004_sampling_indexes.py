"""Indexes from which overviews draw their samples, and Ask its sums."""

import chainapp.models.finding
from django.db import migrations, models

# The documents with a word and a low ticket are found without reading all that have the word.
TICKETS_BELOW = (256, 2048, 8192)


def index_words_by_ticket(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        for stop in TICKETS_BELOW:
            schema_editor.execute(
                f"CREATE INDEX IF NOT EXISTS chainapp_textindex_words_{stop} ON chainapp_textindex USING gin (words)"
                f" WITH (gin_pending_list_limit = 64) WHERE ((rowid * 40503) & 65535) < {stop}"
            )


class Migration(migrations.Migration):

    dependencies = [
        ('chainapp', '0003_cheaper_grouping'),
    ]

    operations = [
        migrations.RunPython(index_words_by_ticket, migrations.RunPython.noop),
        migrations.RemoveIndex(
            model_name='eventrecord',
            name='events_by_date',
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(models.F('source'), chainapp.models.finding.Ticket('id'), models.F('id'), name='documents_by_ticket'),
        ),
        migrations.AddIndex(
            model_name='eventrecord',
            index=models.Index(fields=['date_end', 'id', 'status', 'type', 'country', 'date_start', 'document', 'lead', 'killed', 'wounded'], name='events_by_date'),
        ),
        migrations.AddIndex(
            model_name='eventrecord',
            index=models.Index(fields=['country', 'lot', 'id', 'date_end', 'lat', 'lon', 'precision', 'status', 'type', 'date_start', 'document', 'lead'], name='events_by_country'),
        ),
        migrations.AddIndex(
            model_name='mention',
            index=models.Index(models.F('key'), chainapp.models.finding.Ticket('event'), models.F('role'), models.F('event'), name='mentions_by_ticket'),
        ),
    ]
