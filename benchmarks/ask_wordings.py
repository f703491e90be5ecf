"""Model-written wordings for the benchmark's questions. Training does not use them."""

from chainapp.ask.synthetic_questions import Templates

UNSEEN: Templates = {
    "perpetrator": (
        "Who was it that {did} {whom}?",
        "Do we know who stood behind the {deed} of {whom}?",
        "{whom} was {done} by whom?",
        "Who has been held responsible for the {deed} of {whom}?",
        "Which organization had a hand in the {deed} of {whom}?",
        "I'm trying to work out who {did} {whom}.",
        "Whose fault was the {deed} of {whom}?",
        "Can you name those responsible for the {deed} of {whom}?",
    ),
    "place": (
        "Whereabouts was {whom} {done}?",
        "In what town or region was {whom} {done}?",
        "Where was {whom} at the time of the {deed}?",
        "Could you tell me where the {deed} of {whom} occurred?",
        "What was the scene of the {deed} of {whom}?",
        "Where is it that {who} {did} {whom}?",
    ),
    "date": (
        "What day was {whom} {done}?",
        "When exactly did the {deed} of {whom} occur?",
        "Do you happen to know when {whom} was {done}?",
        "What's the date of the {deed} of {whom}?",
        "The {deed} of {whom}: when was that?",
        "When was it that {who} {did} {whom}?",
    ),
    "victim": (
        "Who fell victim to the {deed} in {place} on {day}?",
        "Who got {done} by {who} in {place} during {month}?",
    ),
    "target": (
        "What was the target of the {deed} in {place} on {day}?",
        "What got {done} by {who} in {place} during {month}?",
    ),
    "weapon": ("What did they use in the {deed} of {whom}?", "Which weapons figured in the {deed} of {whom}?"),
}
