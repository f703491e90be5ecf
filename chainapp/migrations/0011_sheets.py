
import chainapp.models.sheets
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('chainapp', '0010_codebook'),
    ]

    operations = [
        migrations.CreateModel(
            name='IdPrefix',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('letters', models.CharField(default=chainapp.models.sheets.draw_prefix, max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name='SavedMapping',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('data', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='SheetImport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('status', models.CharField(choices=[('draft', 'Not imported yet'), ('importing', 'Importing'), ('learning', 'Learning'), ('done', 'Done'), ('failed', 'Failed')], default='draft', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('content', models.BinaryField()),
                ('survey', models.JSONField()),
                ('mapping', models.JSONField(null=True)),
                ('rows', models.PositiveIntegerField()),
                ('position', models.PositiveIntegerField(default=0)),
                ('counts', models.JSONField(default=dict)),
                ('notes', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='CodedRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=200, unique=True)),
                ('cells', models.JSONField()),
                ('imported', models.JSONField()),
                ('text_digest', models.CharField(max_length=64)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='coded_rows', to='chainapp.document')),
                ('event', models.OneToOneField(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='coded_row', to='chainapp.eventrecord')),
            ],
        ),
        migrations.CreateModel(
            name='FailedRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.TextField()),
                ('cells', models.JSONField()),
                ('cause', models.TextField()),
                ('sheet_import', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='failed_rows', to='chainapp.sheetimport')),
            ],
        ),
    ]
