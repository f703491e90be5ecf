"""Questions that this desk can answer, to show what may be asked."""

from chainapp.ask.fields import FIELDS
from chainapp.search.filters import EventFilter

RECENT = 50  # events
_EXAMPLES = {
    "perpetrator": "Who was behind the {type} in {place}?",
    "killed": "How many people died in the {type} in {place}?",
    "date": "When was the {type} in {place}?",
    "type": "What happened in {place}?",
}
_GENERAL = ("Which country had the most events?", "How many people were killed or wounded, by month?")


def example_questions() -> list[str]:
    records = [one for one in EventFilter().events().order_by("-pk")[:RECENT] if one.place_name]
    questions = []
    for name, wording in _EXAMPLES.items():
        read = FIELDS[name].read
        if record := next((one for one in records if read and read(one)), None):
            questions.append(wording.format(type=record.type, place=record.place_name))
            records.remove(record)
    return [*questions, *_GENERAL] if questions else []
