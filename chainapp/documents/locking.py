"""Whoever changes or deletes an event locks its document first."""

from typing import Any

from django.db.models import QuerySet

from chainapp.models import Document


def lock_documents(rows: QuerySet[Any]) -> None:
    """Lock the documents of these rows until the transaction ends, in one order so as to avoid deadlock."""
    documents = Document.objects.filter(pk__in=rows.values("document"))
    list(documents.select_for_update(no_key=True).order_by("pk").values("pk"))
