from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Router
from pydantic import WithJsonSchema

from analyst_ui.access import VIEWER, require
from analyst_ui.api.schemas import schema_of
from chainapp.ask.answering import ask
from chainapp.ask.reply import Reply

router = Router(tags=["Ask"])


@router.get("/ask", response=Annotated[dict[str, Any], WithJsonSchema(schema_of(Reply))])
def answer_question(request: HttpRequest, q: str) -> dict[str, Any]:
    """`q` is a question in English.

    `query` is what it was taken to ask. `answers` is empty where the desk does not know.
    `suggestions` are inferred, and stated by no document.
    """
    require(request, VIEWER)
    return ask(q).to_json()
