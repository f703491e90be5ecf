"""A desk that follows product recalls, with a field of every kind. Its texts are model-written."""

from chainapp.events import Codebook, Event, Field, Place, TypeEntry
from chainapp.review.codebook import adopt, amend
from tests.reviewing import span, waiting

CODEBOOK = Codebook(
    (TypeEntry("recall"), TypeEntry("food recall", "recall"), TypeEntry("fine")),
    (
        Field("place"),
        Field("units", "number", description="How many items are recalled.", types=("recall",)),
        Field("hazard", "choice", choices=("Fire", "Choking", "Chemical burn", "Chemical leak"), types=("recall",)),
        Field("Sold at", "names"),
        Field("regulator", "actor"),
        Field("voluntary", "flag", types=("recall",)),
        Field("channels", "choice", many=True, choices=("Online", "In shops", "By post")),
        Field("amount", "number", unit="$", types=("fine",)),
        Field("notes", "text"),
    ),
)
TEXT = (
    "On 4 March 2024 Brightway of Leeds recalled 12,500 units of its 2.5 litre kettle, after 9 reports of fire. "
    "They were sold online by Harlow Stores and Orbit Mart. The safety office said the firm acted of its own accord, "
    "and may still be fined $1.2 million."
)
RECALL = Event("recall", place=Place("Leeds", (), "GB", 53.8, -1.55, "town", span("Leeds", TEXT)))


def adopted():
    return adopt(CODEBOOK)


def recall(type_="recall", text=TEXT, **fields):
    """A document that waits for review, with one event that has these fields."""
    values = {name.replace("sold_at", "Sold at"): value for name, value in fields.items()}
    return waiting(RECALL.but(type=type_, fields=values), text=text)


def change_field(called, **changes):
    def changed(codebook):
        return codebook.but(fields=tuple(one.but(**changes) if one.name == called else one for one in codebook.fields))

    amend(changed)


def retire_field(name):
    amend(lambda codebook: codebook.but(fields=tuple(one for one in codebook.fields if one.name != name)))
