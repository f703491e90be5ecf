"""Where in the queue an analyst is. It lives in the URL."""

from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse

from analyst_ui.parameters import number
from chainapp.models import Document
from chainapp.review.queue import Order

Review = Document.Review
LISTS = {Review.WAITING: "To review", Review.APPROVAL: "To approve", Review.DONE: "Reviewed"}


@dataclass(frozen=True)
class Position:
    review: str = Review.WAITING
    order: Order = "newest"
    start: int | None = None  # the document at the top of the page
    event: int | None = None  # the open one

    @classmethod
    def of(cls, query: QueryDict) -> Self:
        return cls(
            query["list"] if query.get("list") in LISTS else Review.WAITING,  # type: ignore[arg-type]
            "teach" if query.get("order") == "teach" else "newest",
            number(query.get("start", "")),
            number(query.get("event", "")),
        )

    def but(self, **changes: object) -> Self:
        return replace(self, **changes)  # type: ignore[arg-type]

    @property
    def query(self) -> str:
        values = {"list": self.review, "order": self.order, "start": self.start, "event": self.event}
        unusual = {name: value for name, value in values.items() if value not in (None, Review.WAITING, "newest")}
        return f"?{urlencode(unusual)}" if unusual else ""

    def url(self, document: int | None = None) -> str:
        return (reverse("document", args=[document]) if document else reverse("queue")) + self.query
