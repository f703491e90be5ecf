"""A `group` job now does the work that it used to leave to `regroup` jobs."""

from django.db import migrations


def replace_regroup_jobs(apps, schema_editor):
    jobs = apps.get_model("chainapp", "Job").objects
    jobs.filter(kind="regroup", key__in=jobs.filter(kind="group").values("key")).delete()
    jobs.filter(kind="regroup").update(kind="group")


def keep_words_uncompressed(apps, schema_editor):
    """Ranking and filters read a document's words far more often than they are written. It takes no more disk."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE chainapp_textindex SET (toast_tuple_target = 8160)")


class Migration(migrations.Migration):
    dependencies = [("chainapp", "0002_text_index")]
    operations = [
        migrations.RunPython(keep_words_uncompressed, migrations.RunPython.noop),
        migrations.RunPython(replace_regroup_jobs, migrations.RunPython.noop),
    ]
