"""Questions that this desk can answer, to show what may be asked."""

from chainapp.ask.answer_types import AnswerType
from chainapp.ask.reply import values_of
from chainapp.search.filters import EventFilter

RECENT = 50  # events
_EXAMPLES: dict[AnswerType, str] = {
    "perpetrator": "Who was behind the {type} in {place}?",
    "killed": "How many people died in the {type} in {place}?",
    "date": "When was the {type} in {place}?",
    "events": "What happened in {place}?",
}


def example_questions() -> list[str]:
    events = [record.counted_value for record in EventFilter().events().order_by("-pk")[:RECENT]]
    questions = []
    for answer_type, wording in _EXAMPLES.items():
        event = next((event for event in events if event.place and values_of(event, answer_type)), None)
        if event and event.place:
            questions.append(wording.format(type=event.type, place=event.place.name))
            events.remove(event)
    return questions
