"""Fetching the articles of feeds, marking what was not read, and taking feeds' keys out of what viewers see."""

import re

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from chainapp.intake.addresses import without_key


def hide_keys(apps, schema_editor):
    """Items with no link were named after their feed's whole address, and so were some sources and errors."""
    documents = apps.get_model("chainapp", "Document").objects.only("name", "source", "url")
    for document in list(documents.filter(url="", name__regex=r"^https?://.*:[0-9]+$")):
        address, _, number = document.name.rpartition(":")
        documents.filter(pk=document.pk).update(name=f"{_host(address)}:{number}")
    addresses = documents.filter(source__regex=r"^https?://|\?.*=").values_list("source", flat=True).distinct()
    for source in list(addresses):
        documents.filter(source=source).update(source=_host(source))
    for feed in apps.get_model("chainapp", "Feed").objects.all():
        feed.error = without_key(feed.error.replace(feed.url, _host(feed.url)), feed.url)
        feed.title = without_key(feed.title, feed.url)
        feed.save(update_fields=["error", "title"])
        for value in re.findall(r"[?&=]([^&=]{4,})(?=&|$)", feed.url):
            for row in list(documents.filter(url__contains=value)):
                documents.filter(pk=row.pk).update(name=without_key(row.name, feed.url), url=without_key(row.url, feed.url))


def _host(address):
    return re.sub(r"^https?://([^/?#:]*).*|\?.*", r"\1", address)


def bury_deleted_items(apps, schema_editor):
    """An item that a feed's last poll saw, and that is not stored, was deleted."""
    documents, tombstone = apps.get_model("chainapp", "Document").objects, apps.get_model("chainapp", "Tombstone")
    for seen in apps.get_model("chainapp", "Feed").objects.values_list("seen", flat=True):
        stored = documents.only("fingerprint").in_bulk(seen, field_name="fingerprint")
        tombstone.objects.bulk_create([tombstone(key) for key in seen if key not in stored], ignore_conflicts=True)


class Migration(migrations.Migration):

    dependencies = [
        ('chainapp', '0006_prefix_index'),
    ]

    operations = [
        migrations.CreateModel(
            name='FeedEntry',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='entry', serialize=False, to='chainapp.document')),
                ('teaser', models.TextField()),
                ('edited', models.CharField(blank=True, max_length=40)),
                ('link', models.TextField(blank=True)),
                ('error', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Site',
            fields=[
                ('origin', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('rules', models.TextField(blank=True)),
                ('error', models.TextField(blank=True)),
                ('rules_expire', models.DateTimeField(default=django.utils.timezone.now)),
                ('next_visit', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Tombstone',
            fields=[
                ('fingerprint', models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='unread',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='feed',
            name='failures',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='feed',
            name='fetches_articles',
            field=models.BooleanField(default=True),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('unread', ''), _negated=True), fields=['id'], name='unread_documents'),
        ),
        migrations.RunPython(hide_keys, migrations.RunPython.noop),
        migrations.RunPython(bury_deleted_items, migrations.RunPython.noop),
    ]
