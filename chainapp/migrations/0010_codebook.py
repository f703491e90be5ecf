"""The desk's own fields, and descriptions of its types."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("chainapp", "0009_ask")]

    operations = [
        migrations.CreateModel(
            name="CodebookField",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60, unique=True)),
                ("position", models.PositiveIntegerField()),
                ("is_retired", models.BooleanField(default=False)),
                ("definition", models.JSONField()),
            ],
            options={"ordering": ["position"]},
        ),
        migrations.AddField("eventtype", "description", models.TextField(blank=True)),
        migrations.AddField("eventtype", "is_retired", models.BooleanField(default=False)),
        migrations.AddField("eventtype", "position", models.PositiveIntegerField(default=0)),
    ]
