"""Decomposing multi-hop questions, which name something by way of another event."""

import re
from typing import NamedTuple

from chainapp.ask.answer_types import DOER, GROUP, SPOT, AnswerType
from chainapp.ask.question import Question

_AGENT = rf"(?:the (?:same )?(?:{GROUP}|{DOER}|people|men|ones?)|those)"
_BEHIND = "behind|responsible for|blamed for|accused of|suspected of"
# What stands for a value, and how to ask for that value.
_BRIDGES: list[tuple[str, AnswerType, str]] = [
    (rf"{_AGENT} (?:that|who|which)|whoever", "organization", "Which group {}?"),
    (rf"{_AGENT} (?:{_BEHIND}|as)", "organization", "Which group was behind {}?"),
    (rf"the (?=(?:{DOER}) of )", "organization", "Which group were the {}?"),
    (rf"the (?:same )?{SPOT} (?:where|in which)|the same {SPOT} as", "place", "Where did it happen that {}?"),
    (r"the same day (?:as|that)|the day (?:that|when)", "date", "When did it happen that {}?"),
]  # fmt: skip
# In "Where has the group that killed the mayor attacked?", the last verb belongs to the outer question.
_AWAITS_VERB = re.compile(r"\b(?:did|do|does|has|have|had|is|was)\s*$")
_OUTER_VERB = re.compile(
    r"(?: also| ever| \w+ly)?"
    r" (?:use[ds]?|operate[ds]?|(?:been )?active|carr(?:y|ied) out|commit(?:ted)?|do(?:ne)?)\b"
)


class Decomposition(NamedTuple):
    inner: str  # the question to answer first
    answer_type: AnswerType
    before: str  # the outer question, around that answer
    after: str


def split(question: Question) -> Decomposition | None:
    text = question.text
    for pattern, answer_type, template in _BRIDGES:
        match = re.compile(rf"\b(?:{pattern})\b").search(text.folded, question.question_phrase.stop)
        if match and question.question_phrase:
            end = _inner_end(question, match)
            inner = text.raw[match.end() : end].strip(" ?.!")
            return Decomposition(template.format(inner), answer_type, text.raw[: match.start()], text.raw[end:])
    return None


def _inner_end(question: Question, bridge: re.Match[str]) -> int:
    text = question.text
    if not _AWAITS_VERB.search(text.folded[: bridge.start()]):
        return len(text.raw)
    verbs = [text.starts[tokens.start] - 1 for tokens, _ in question.cues if text.starts[tokens.start] > bridge.end()]
    others = [match.start() for match in _OUTER_VERB.finditer(text.folded, bridge.end() + 1)]
    return max(others or verbs[1:] or verbs or [len(text.raw)])
