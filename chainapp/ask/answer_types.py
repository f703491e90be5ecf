"""Question classification: the expected answer type, by ordered patterns."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from chainapp.events import Role

AnswerType = Literal[
    "perpetrator", "organization", "victim", "target", "weapon", "place", "country", "date", "killed", "wounded",
    "count", "events", "other",
]  # fmt: skip

# The participants that answer, best first.
ROLES_OF: dict[AnswerType, tuple[Role, ...]] = {
    "perpetrator": ("organization", "perpetrator"),
    "organization": ("organization", "perpetrator"),
    "victim": ("victim", "affected", "target"),
    "target": ("target", "victim", "affected"),
    "weapon": ("weapon",),
}
AGENTS = ROLES_OF["perpetrator"]

GROUP = (
    r"(?:(?:\w+ ){0,2}?(?:groups?|organi[sz]ations?|factions?|movements?|outfits?|cartels?|militias?|gangs?)"
    r"|actors?|sides?|forces?|rebels|guerrillas|terrorists|militants|insurgents)"
)
DOER = (
    r"(?:perpetrators?|culprits?|attackers?|assailants?|killers?|murderers?|assassins?|kidnappers?|abductors?"
    r"|captors?|bombers?|shooters?|gunm[ae]n|arsonists?|robbers?|suspects?|masterminds?|authors?|offenders?)"
)
SPOT = (
    r"(?:places?|locations?|sites?|scenes?|towns?|city|cities|villages?|regions?|areas?|provinces?|spots?"
    r"|departments?|districts?|municipalit(?:y|ies)|neighbou?rhoods?|localit(?:y|ies)|states?)"
)
_PARTS = {
    "WHICH": r"(?:which|what)(?: other)?(?: (?:kinds?|sorts?|types?) of)?",
    "THE": r"(?:(?:the|a|an|all|any|every|its|their|list|name|show) |^)",
    "WAS": r"(?:was|were|is|are|got|gets?|(?:has|have|had) been|ended up)(?: being)?(?: also| \w+ly)?",
    "HARMED": r"(?:(?!blamed|accused|suspected|charged|convicted|involved|implicated|linked|believed|alleged|reported"
    r"|named|identified|credited|supposed|considered|indicted|sentenced|connected|tied|armed|retired|united)\w+ed"
    r"|hit|struck|shot|slain|hurt|blown|burnt|taken|held (?:hostage|captive|up)|set (?:on fire|ablaze|alight)|dead)",
    "BLAME": r"(?:blam|accus|suspect|say|think|believ|claim|attribut|hold|held|identif|link|charg|credit)",
    "REACT": r"(?:condemn|investigat|den[iy]|witness|surviv|rescu|report(?!edly)|announc|critici[sz]|visit|free|releas"
    r"|mourn|prais|defus|prevent|won\b|wr[io]te|saw\b|sees?\b|help(?!\w* (?:to )?(?:kill|carry|plan))|leads?\b)",
    "PEOPLE": r"(?:people|persons|(?:wo)?men|children|civilians|witnesses|bystanders|onlookers|survivors|hostages)",
    "DEED": r"(?:\w+ing|attack|murder|massacre|robbery|arson|assault|ambush|abduction|assassination)",
    "HAPPENINGS": r"(?:attacks|incidents|events|(?!buildings)\w+ings)",
    "GROUP": GROUP,
    "DOER": DOER,
    "SPOT": SPOT,
    "DAY": r"(?:dates?|days?|months?|years?|time|timing|weeks?)",
    "ARMS": r"(?:weapons?|weaponry|arms|explosives?|devices?|guns?|firearms?|munitions?)",
    "DEAD": r"(?:kill(?:ed)?|died?|dead|deaths|fatalities|lives|murder(?:ed)?|perish(?:ed)?|slain|massacred"
    r"|casualties|victims)",
    "HURT": r"(?:wound(?:ed)?|injured?|injuries|hurt)",
    "HOW_MANY": r"(?:how many|number of|count of|tally of)",
}
# Of the rules that match, the one that starts first wins, and of those the first here. A word in capitals stands for
# a part above. What a rule consumes is not part of the description; what it only looks ahead to is.
_RULES: list[tuple[AnswerType, str]] = [
    ("other", r"why|THE (?:motives?|reasons?)|how (?:much|old|long(?! ago)|far|big)"),
    ("other", r"(?:who|WHICH GROUP|which (?!SPOT|DAY|WAS|countr)\w+)(?=(?: else| first| also| \w+ly)? REACT)"),
    # How many? People are counted only as killed or wounded.
    ("other", r"HOW_MANY(?= DOER (?!WAS|died|HAPPENINGS))"),
    ("killed", r"death toll|body count|(?:the )?toll|how deadly"),
    ("count", r"HOW_MANY(?= times\b|(?: \w+){0,2}? HAPPENINGS\b)"),
    ("wounded", r"HOW_MANY(?=(?:(?!\b(?:that|which|where|when|DEAD)\b).)*\bHURT\b)"),
    ("killed", r"HOW_MANY(?=(?:(?!\b(?:that|which|where|when)\b).)*\bDEAD\b)"),
    ("other", r"HOW_MANY(?= (?:\w+ )?(?:PEOPLE|DOER)\b)"),
    ("count", r"HOW_MANY|how often|how frequent(?:ly)?|count"),
    # Where?
    ("country", r"WHICH (?:country|countries|nations?)"),
    ("place", r"where(?:abouts)?|WHICH parts? of|WHICH (?:exact )?SPOT(?! (?:hall|council))|locate|pinpoint"),
    ("place", r"THE (?:exact )?(?:locations?|SPOT(?= (?:of|for|where|in which)\b))|(?:locations?|place)(?=\W*$)"),
    # When?
    ("date", r"when|how long ago|WHICH (?:exact )?(?:DAY|point|moment)|what (?:was|is) the (?:exact )?DAY"),
    ("date", r"THE (?:exact )?(?:dates?|DAY(?= (?:of|for|when|that|on which)\b))|date(?= the\b|\W*$)"),
    # With what?
    ("weapon", r"WHICH ARMS|WHICH bombs?(?= WAS used| did)|THE weapons?|with what|by what means"),
    ("weapon", r"what(?= WAS used| did .* use\b| .* with\W*$)|how(?= (?:was|were|did)\b)"),
    # Who? It means the perpetrator, except in "who was killed", "who were the victims" and "who did the front kill".
    ("victim", r"WHICH GROUP(?= WAS HARMED\b(?!.* by\W*$))"),
    ("organization", r"(?:WHICH|what (?:is|was|are|were) the(?: name of the)?) GROUP"),
    ("victim", r"(?:who|what)(?= WAS (?:the |its )?(?:\w+ )?(?:victims?|casualties|hostages?|dead)\b)"),
    ("target", r"(?:who|what)(?: or what)?(?= WAS (?:the |its )?(?:\w+ )?targets?\b)"),
    ("perpetrator", r"who WAS the (?:men|man|people|persons?|ones?|GROUP|DOER)(?= who| that| behind)"),
    ("perpetrator", r"by whom|at whose hands|whose(?: work| doing)?|who(?= .* (?:by|on)\W*$)"),
    ("perpetrator", r"whom?(?= (?:do|does|did|has|have) .*\bBLAME)|who(?= did (?:it|this|that|the DEED)\b)"),
    ("perpetrator", r"(?:any|some)(?:one|body)(?=(?: been)? (?:blamed|accused|suspected|claim(?:ed)?)\b)"),
    ("victim", r"who(?: else| all)?(?= WAS HARMED\b| died| perished| lost | fell | suffered| came under)"),
    ("victim", r"whom?(?: else)?(?= (?:did|do|does) | (?:has|have|had) (?!been|\w+ed\b|taken|done|blown|shot))"),
    ("victim", r"against whom|(?<=ed )whom?(?=\W*$| in | on )"),
    ("perpetrator", r"whom?|THE (?:\w+ )?DOER(?= (?:of|in|behind|for|who|that)\b|\W*$)|^DOER|DOER(?=\W*$)"),
    ("organization", r"THE GROUP(?= (?:behind|responsible|blamed|that|which|who|active)\b)"),
    (
        "perpetrator",
        r"THE (?:people|party|ones?)(?= (?:behind|responsible))|those(?= behind| responsible)|responsibility for",
    ),
    ("victim", r"THE (?:victims?|casualties|hostages)|WHICH (?:people|persons?|individuals?|victims?)"),
    # What?
    ("target", r"THE targets?|WHICH (?:targets?|buildings?|facilit(?:y|ies)|propert(?:y|ies)|things?)"),
    ("target", r"what(?: else)?(?= WAS HARMED\b| (?:did|has|have|do|does) (?!.*\b(?:do|done|happen|know|say)\b))"),
    ("events", r"WHICH(?= HAPPENINGS\b| (?:attack|event|incident)\b)|what happened|what went on"),
    ("target", r"WHICH(?=(?: \w+){1,3}? (?:WAS HARMED|did|died)\b)"),
]
# A leading clause sets the scene: "When the mayor was killed, who was blamed?"
_SCENE = re.compile(r"\W*(?:when|where) (?!(?:was|were|did|is|are|do|does|has|have|had|exactly|in|else)\b)")


def find_answer_type(folded: str) -> tuple[AnswerType, range]:
    """The expected answer type, and the characters that show it. A question that names none asks for the events."""
    found = sorted(_matches(folded), key=lambda one: one[1].start)
    if _SCENE.match(folded) and (later := [one for one in found if one[1].start > found[0][1].start]):
        return later[0]
    return found[0] if found else ("events", range(0))


def _matches(folded: str) -> Iterator[tuple[AnswerType, range]]:
    for pattern, answer_type in _compiled():
        for match in pattern.finditer(folded):
            yield answer_type, range(*match.span())


@cache
def _compiled() -> list[tuple[re.Pattern[str], AnswerType]]:
    def spelled_out(rule: str) -> str:
        return re.sub(r"THE |[A-Z_]{3,}", lambda name: _PARTS[name[0].strip()], rule)

    return [(re.compile(rf"\b(?:{spelled_out(rule)})\b"), answer_type) for answer_type, rule in _RULES]
