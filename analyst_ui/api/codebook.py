from typing import Annotated, Any

import msgspec
from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import WithJsonSchema

from analyst_ui.access import VIEWER, require
from analyst_ui.api.schemas import schema_of
from chainapp.events import Field, TypeEntry
from chainapp.registry.knowledge import current_knowledge

router = Router(tags=["Codebook"])


class StoredCodebook(Schema):
    types: list[Annotated[dict[str, Any], WithJsonSchema(schema_of(TypeEntry))]]
    fields: list[Annotated[dict[str, Any], WithJsonSchema(schema_of(Field))]]


@router.get("/codebook", response=StoredCodebook)
def get_codebook(request: HttpRequest) -> dict[str, Any]:
    """The types and fields in use, with the keys of a codebook's file."""
    require(request, VIEWER)
    codebook = current_knowledge().codebook
    return msgspec.to_builtins({"types": codebook.types, "fields": codebook.fields})
