import importlib
import pkgutil

import pytest
from django.apps import apps
from django.db import connection

from chainapp import migrations
from chainapp.incidents import decisions
from chainapp.models import Decision, EventRecord, Job, Mention
from tests.archive import by
from tests.reports import alert, counted, grouped, seat, wire

pytestmark = pytest.mark.pipeline


def test_a_desk_from_before_choices_belonged_to_incidents_keeps_them_and_is_reconciled_anew(user):
    first, _ = alert(participants=by("Dawn Army", actor="Iron Front")), wire()
    grouped()
    decisions.take(user, seat(first).pk, "killed", "4")
    grouped()
    Decision.objects.update(incident=None)
    Mention.objects.create(event=first, role="organization", key="iron front")
    EventRecord.objects.filter(pk=first.pk).update(killed=99)

    name = next(one.name for one in pkgutil.iter_modules(migrations.__path__) if one.name.endswith("_incidents"))
    migration = importlib.import_module(f"chainapp.migrations.{name}")
    for step in migration.give_choices_their_incidents, migration.unindex_registered_names, migration.reconcile_again:
        step(apps, connection.schema_editor())
    assert (counted(actor="Iron Front"), Job.objects.filter(kind="group").count()) == ([], 1)
    grouped()
    assert counted(actor="Dawn Army") == [4]
