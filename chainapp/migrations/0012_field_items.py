import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("chainapp", "0011_sheets")]

    operations = [
        migrations.CreateModel(
            name="FieldItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("field", models.CharField(max_length=60)),
                ("number", models.FloatField(null=True)),
                ("key", models.CharField(max_length=200)),
                ("text", models.CharField(max_length=200)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="chainapp.eventrecord"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["field", "key", "number", "event"], name="field_items_by_value")]
            },
        ),
    ]
