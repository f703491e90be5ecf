import chainapp.models.events
import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('fingerprint', models.CharField(max_length=64, unique=True)),
                ('source', models.CharField(max_length=200)),
                ('title', models.TextField(blank=True)),
                ('url', models.TextField(blank=True)),
                ('published', models.CharField(blank=True, max_length=40)),
                ('media_type', models.CharField(default='text/plain', max_length=100)),
                ('received', models.DateTimeField(default=django.utils.timezone.now)),
                ('story', models.CharField(blank=True, db_index=True, max_length=64)),
                ('text', models.TextField(blank=True)),
                ('untranslated_text', models.TextField(blank=True)),
                ('language', models.CharField(blank=True, max_length=8)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('processed', 'Processed'), ('failed', 'Failed')], default='queued', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('review', models.CharField(choices=[('none', 'Not Needed'), ('waiting', 'Waiting'), ('approval', 'Approval'), ('done', 'Done')], default='none', max_length=10)),
                ('doubt', models.FloatField(default=0)),
                ('replaced_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='earlier_versions', to='chainapp.document')),
            ],
        ),
        migrations.CreateModel(
            name='Extraction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('service', models.CharField(blank=True, max_length=100)),
                ('chain', models.TextField(blank=True)),
                ('shown', models.BooleanField(default=True)),
                ('event_data', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Feed',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=600, unique=True)),
                ('title', models.CharField(blank=True, max_length=200)),
                ('minutes', models.PositiveSmallIntegerField(choices=[(5, 'Every 5 minutes'), (15, 'Every 15 minutes'), (60, 'Every hour'), (1440, 'Every day')], default=15)),
                ('paused', models.BooleanField(default=False)),
                ('next_poll', models.DateTimeField(default=django.utils.timezone.now)),
                ('polled', models.DateTimeField(null=True)),
                ('error', models.TextField(blank=True)),
                ('added', models.PositiveIntegerField(default=0)),
                ('validators', models.JSONField(default=dict)),
                ('seen', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='GroupingLock',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
            ],
        ),
        migrations.CreateModel(
            name='KnowledgeRevision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name='LearningSetup',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('preferences', models.JSONField(default=list)),
                ('learner', models.CharField(default='default', max_length=60)),
                ('reward', models.CharField(default='default', max_length=60)),
                ('frozen', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='RateCount',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('count', models.IntegerField(default=0)),
                ('expires', models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='ReviewRules',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('second_approval', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Analyst'), (3, 'Admin')], default=2)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Actor',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('merged_into', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='absorbed', to='chainapp.actor')),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('last_used', models.DateField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='api_tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('action', models.CharField(choices=[('merge', 'Merge'), ('split', 'Split'), ('dismiss', 'Dismiss'), ('take', 'Take'), ('undo', 'Undo')], max_length=10)),
                ('detail', models.JSONField(default=dict)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('undoes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='chainapp.decision')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Original',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='chainapp.document')),
                ('content', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Replay',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='chainapp.document')),
                ('policy_version', models.PositiveIntegerField()),
                ('content', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Reward',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='chainapp.document')),
                ('judged', models.DateTimeField(db_index=True)),
                ('draw', models.PositiveIntegerField()),
                ('action', models.CharField(max_length=20)),
                ('weight', models.FloatField()),
                ('kind', models.CharField(max_length=30)),
                ('event_data', models.JSONField()),
                ('is_example', models.BooleanField(default=False)),
                ('trained_on', models.BooleanField(default=False)),
                ('chain', models.TextField(blank=True)),
                ('policy_version', models.PositiveIntegerField(default=0)),
                ('outcome', models.CharField(blank=True, max_length=10)),
                ('reward', models.FloatField(null=True)),
                ('corrections', models.FloatField(null=True)),
                ('cpu_ms', models.FloatField(null=True)),
                ('price', models.FloatField(null=True)),
                ('expert_reward', models.FloatField(null=True)),
                ('expert_corrections', models.FloatField(null=True)),
                ('expert_cpu_ms', models.FloatField(null=True)),
                ('lesson', models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='WebSearch',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='chainapp.document')),
            ],
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(unique=True)),
                ('text', models.TextField()),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='comments', to=settings.AUTH_USER_MODEL)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='chainapp.document')),
            ],
        ),
        migrations.CreateModel(
            name='AnswerMark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.TextField()),
                ('answer', models.TextField()),
                ('question_key', models.CharField(max_length=64)),
                ('answer_key', models.CharField(max_length=64)),
                ('is_right', models.BooleanField()),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('document', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='chainapp.document')),
            ],
        ),
        migrations.CreateModel(
            name='Anchor',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.BigIntegerField(db_index=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='chainapp.document')),
            ],
        ),
        migrations.CreateModel(
            name='ActorAlias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('wording', models.CharField(max_length=200)),
                ('key', models.CharField(max_length=200, unique=True)),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='aliases', to='chainapp.actor')),
                ('origin', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='chainapp.actor')),
                ('taught_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='chainapp.document')),
            ],
            options={
                'ordering': ['key'],
            },
        ),
        migrations.CreateModel(
            name='EventType',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, unique=True)),
                ('parent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='children', to='chainapp.eventtype')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='EventRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('data', models.JSONField()),
                ('status', models.CharField(choices=[('unreviewed', 'Unreviewed'), ('proposed', 'Awaiting approval'), ('accepted', 'Accepted'), ('rejected', 'Rejected'), ('ignored', 'Ignored')], default='unreviewed', max_length=12)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('lead', models.BigIntegerField(null=True)),
                ('combined', models.JSONField(null=True)),
                ('type', models.CharField(max_length=60)),
                ('date_start', models.DateField(null=True)),
                ('date_end', models.DateField(null=True)),
                ('days_between', models.PositiveIntegerField(db_index=True, default=0)),
                ('place_name', models.TextField(blank=True)),
                ('country', models.CharField(blank=True, max_length=2)),
                ('lat', models.FloatField(null=True)),
                ('lon', models.FloatField(null=True)),
                ('precision', models.CharField(blank=True, max_length=10)),
                ('killed', models.PositiveIntegerField(null=True)),
                ('wounded', models.PositiveIntegerField(null=True)),
                ('lot', models.FloatField(default=chainapp.models.events.draw_lot)),
                ('document', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='events', to='chainapp.document')),
                ('proposer', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('extraction', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='chainapp.extraction')),
            ],
        ),
        migrations.CreateModel(
            name='FormerTypeName',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, unique=True)),
                ('type', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='former_names', to='chainapp.eventtype')),
            ],
        ),
        migrations.CreateModel(
            name='Incident',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('picks', models.JSONField(default=dict)),
                ('merged_into', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='absorbed', to='chainapp.incident')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('key', models.CharField(blank=True, max_length=100)),
                ('due', models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ('claim', models.UUIDField(db_index=True, null=True)),
                ('asked_again', models.BooleanField(default=False)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
            ],
            options={
                'indexes': [models.Index(fields=['kind', 'due'], name='chainapp_jo_kind_2e71bb_idx')],
                'constraints': [models.UniqueConstraint(fields=('kind', 'key'), name='one_job_a_subject')],
            },
        ),
        migrations.CreateModel(
            name='Mention',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(max_length=15)),
                ('key', models.CharField(max_length=200)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='mentions', to='chainapp.eventrecord')),
            ],
        ),
        migrations.CreateModel(
            name='PlaceAlias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('wording', models.TextField()),
                ('place_data', models.JSONField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='chainapp.document')),
            ],
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('type', models.CharField(max_length=60)),
                ('place_name', models.TextField(blank=True)),
                ('document', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='chainapp.document')),
                ('event', models.OneToOneField(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, to='chainapp.eventrecord')),
                ('incident', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='chainapp.incident')),
            ],
        ),
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chance', models.FloatField()),
                ('decision', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='chainapp.decision')),
                ('other', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='chainapp.report')),
                ('report', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='chainapp.report')),
            ],
        ),
        migrations.AddField(
            model_name='decision',
            name='report',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='chainapp.report'),
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('policy_version', models.PositiveIntegerField(default=0)),
                ('chain', models.TextField()),
                ('step_data', models.JSONField()),
                ('cpu_ms', models.FloatField()),
                ('price', models.FloatField(default=0)),
                ('stopped', models.BooleanField(default=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='chainapp.document')),
            ],
        ),
        migrations.AddField(
            model_name='extraction',
            name='run',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='extractions', to='chainapp.run'),
        ),
        migrations.CreateModel(
            name='SavedFilter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('query', models.TextField()),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='saved_filters', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Spending',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('service', models.CharField(max_length=60)),
                ('day', models.DateField()),
                ('amount', models.FloatField(default=0)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('service', 'day'), name='one_sum_a_day')],
            },
        ),
        migrations.CreateModel(
            name='Trace',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('action', models.CharField(choices=[('edit', 'Edit'), ('accept', 'Accept'), ('bulk_accept', 'Bulk Accept'), ('reject', 'Reject'), ('bulk_reject', 'Bulk Reject'), ('ignore', 'Ignore'), ('add', 'Add'), ('split', 'Split'), ('join', 'Join'), ('nothing_here', 'Nothing Here'), ('prefer', 'Prefer'), ('open_source', 'Open Source'), ('export', 'Export'), ('teach', 'Teach'), ('undo', 'Undo')], max_length=20)),
                ('changes', models.JSONField(default=list)),
                ('detail', models.JSONField(default=dict)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='traces', to='chainapp.document')),
                ('undoes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='chainapp.trace')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='traces', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='TriggerEdit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(max_length=3)),
                ('kind', models.CharField(choices=[('verb', 'verb'), ('noun', 'noun')], max_length=4)),
                ('phrase', models.CharField(max_length=100)),
                ('is_added', models.BooleanField()),
                ('type', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trigger_edits', to='chainapp.eventtype')),
            ],
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('number', models.PositiveIntegerField()),
                ('content', models.BinaryField()),
                ('live', models.BooleanField(default=False)),
                ('gate', models.JSONField(default=dict)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('name', 'number'), name='version_numbers_are_unique'), models.UniqueConstraint(condition=models.Q(('live', True)), fields=('name',), name='one_live_version')],
            },
        ),
        migrations.AddIndex(
            model_name='actor',
            index=models.Index(fields=['name'], name='chainapp_ac_name_648a22_idx'),
        ),
        migrations.AddIndex(
            model_name='reward',
            index=models.Index(condition=models.Q(('lesson__isnull', False)), fields=['judged', 'draw'], name='latest_lessons'),
        ),
        migrations.AddIndex(
            model_name='reward',
            index=models.Index(fields=['is_example', 'trained_on'], name='chainapp_re_is_exam_430b0d_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['source', 'id'], name='chainapp_do_source_d2cfa5_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['status', 'id'], name='chainapp_do_status_3ea6d6_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['review', 'id'], name='chainapp_do_review_e4e4ff_idx'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['review', 'doubt', 'id'], name='chainapp_do_review_8ee0f5_idx'),
        ),
        migrations.AddConstraint(
            model_name='answermark',
            constraint=models.UniqueConstraint(fields=('question_key', 'answer_key', 'user'), name='one_mark_each'),
        ),
        migrations.AddIndex(
            model_name='eventrecord',
            index=models.Index(fields=['date_end', 'id', 'status', 'type', 'country', 'date_start', 'document', 'lead'], name='events_by_date'),
        ),
        migrations.AddIndex(
            model_name='eventrecord',
            index=models.Index(fields=['lot', 'id', 'date_end', 'lat', 'lon', 'precision', 'status', 'type', 'country', 'date_start', 'document', 'lead'], name='events_by_lot'),
        ),
        migrations.AddIndex(
            model_name='eventrecord',
            index=models.Index(fields=['document', 'lead', 'id'], name='events_by_document'),
        ),
        migrations.AddIndex(
            model_name='eventrecord',
            index=models.Index(django.db.models.functions.comparison.Coalesce('lead', 'id', output_field=models.BigIntegerField()), models.F('document'), models.F('lead'), models.F('id'), name='events_by_counted'),
        ),
        migrations.AddIndex(
            model_name='mention',
            index=models.Index(fields=['key', 'role', 'event'], name='chainapp_me_key_fa29e9_idx'),
        ),
        migrations.AddConstraint(
            model_name='savedfilter',
            constraint=models.UniqueConstraint(fields=('user', 'name'), name='one_filter_a_name'),
        ),
        migrations.AddConstraint(
            model_name='triggeredit',
            constraint=models.UniqueConstraint(fields=('type', 'language', 'kind', 'phrase'), name='one_edit_a_phrase'),
        ),
    ]
