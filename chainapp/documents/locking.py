"""Whoever changes or deletes an event locks its document first."""

from typing import Any

from django.db.models import QuerySet

from chainapp.models import Document


def lock_documents(rows: QuerySet[Any]) -> None:
    """Those of these rows, until the transaction ends. Always in one order, so that no two wait for each other."""
    documents = Document.objects.filter(pk__in=rows.values("document"))
    list(documents.select_for_update(no_key=True).order_by("pk").values("pk"))
