"""Chosen values belong to incidents, only the register says whose a name is, and incidents are reconciled anew."""

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone

from chainapp.events.comparison import index_key


def give_choices_their_incidents(apps, schema_editor):
    seat = apps.get_model("chainapp", "Report").objects.filter(pk=models.OuterRef("report")).values("incident")
    apps.get_model("chainapp", "Decision").objects.filter(action="take").update(incident=models.Subquery(seat))


def unindex_registered_names(apps, schema_editor):
    """Events were also filed under the name that the register gave a participant when they were read."""
    mentions = apps.get_model("chainapp", "Mention").objects
    records = apps.get_model("chainapp", "EventRecord").objects.filter(data__icontains='"actor"')
    for pk, data in records.values_list("pk", "data").iterator():
        named = data.get("participants") or ()
        stale = {(one["role"], index_key(one["actor"])) for one in named if one.get("actor")}
        for role, key in stale - {(one["role"], index_key(one["name"])) for one in named}:
            mentions.filter(event=pk, role=role, key=key).delete()


def reconcile_again(apps, schema_editor):
    job = apps.get_model("chainapp", "Job")
    leads = apps.get_model("chainapp", "EventRecord").objects.filter(combined__isnull=False)
    keys = leads.values_list("document", flat=True).distinct()
    jobs = (job(kind="group", key=str(key), due=timezone.now()) for key in keys)
    job.objects.bulk_create(jobs, batch_size=1000, ignore_conflicts=True)
    if apps.get_model("chainapp", "Version").objects.filter(name="matcher").exists():  # its features have changed
        job.objects.get_or_create(kind="train_matcher", key="")
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # it indexes no table that has checks pending


class Migration(migrations.Migration):

    dependencies = [
        ('chainapp', '0007_intake'),
    ]

    operations = [
        migrations.AddField(
            model_name='decision',
            name='incident',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='choices', to='chainapp.incident'),
        ),
        migrations.AlterField(
            model_name='decision',
            name='action',
            field=models.CharField(choices=[('merge', 'Merge'), ('split', 'Split'), ('dismiss', 'Dismiss'), ('take', 'Take'), ('set', 'Set'), ('undo', 'Undo')], max_length=10),
        ),
        migrations.AlterField(
            model_name='decision',
            name='report',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='chainapp.report'),
        ),
        migrations.AddIndex(
            model_name='eventrecord',
            index=models.Index(condition=models.Q(('lead__isnull', False)), fields=['lead', 'status'], name='events_by_lead'),
        ),
        migrations.RunPython(give_choices_their_incidents, migrations.RunPython.noop),
        migrations.RunPython(unindex_registered_names, migrations.RunPython.noop),
        migrations.RunPython(reconcile_again, migrations.RunPython.noop),
    ]
