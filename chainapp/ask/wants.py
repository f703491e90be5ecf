"""What a question asks for."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from chainapp.events import Role

Wants = Literal[
    "perpetrator", "organization", "victim", "target", "weapon", "place", "country", "date", "killed", "wounded",
    "count", "events", "other",
]  # fmt: skip

# The participants that answer, best first.
ROLES_OF: dict[Wants, tuple[Role, ...]] = {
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
    "WHICH": r"(?:which|what)(?: other)?(?: (?:kinds?|sorts?|types?|parts?) of)?",
    "THE": r"(?:(?:the|a|an|all|any|every|its|their|list|name|show) |^)",
    "WAS": r"(?:was|were|is|are|got|gets?|(?:has|have|had) been|ended up)(?: being)?(?: also| \w+ly)?",
    "HARMED": r"(?:(?!blamed|accused|suspected|charged|convicted|involved|implicated|linked|believed|alleged|reported"
    r"|named|identified|credited|supposed|considered|indicted|sentenced|connected|tied|armed|retired|united)\w+ed"
    r"|hit|struck|shot|slain|hurt|blown|burnt|taken|held (?:hostage|captive|up)|set (?:on fire|ablaze|alight)|dead)",
    "BLAME": r"(?:blam|accus|suspect|say|think|believ|claim|attribut|hold|held|identif|link|charg|credit)",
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
# The one that starts first wins, and of those the first here. What a rule matches is not part of the description.
_RULES: list[tuple[str, Wants]] = [
    (r"why|how (?:much|old|long(?! ago)|far|big)|who(?= (?:condemn|investigat|den[iy]|witness|surviv|rescu|report|announc"
     r"|criticis|criticiz|visit|free|releas|mourn|prais|defus|prevent|won\b|wr[io]te)\w*)", "other"),
    (r"death toll|body count|(?:the )?toll|how deadly", "killed"),
    (r"HOW_MANY(?= times\b|(?: \w+){0,2}? (?:attacks|incidents|events|(?!buildings)\w+ings)\b)", "count"),
    (r"HOW_MANY(?=(?:(?!\b(?:that|which|where|when)\b|\bDEAD\b).)*\bHURT\b)", "wounded"),
    (r"HOW_MANY(?=(?:(?!\b(?:that|which|where|when)\b).)*\bDEAD\b)", "killed"),
    (r"HOW_MANY|how often|how frequent(?:ly)?|count", "count"),
    (r"WHICH (?:country|countries|nations?)", "country"),
    (r"WHICH (?:exact )?SPOT(?! (?:hall|council))|where(?:abouts)?|THE (?:exact )?SPOT(?= (?:of|for|where|in which)\b)", "place"),
    (r"THE (?:exact )?locations?|locate|pinpoint|(?:locations?|place)(?=\W*$)", "place"),
    (r"WHICH (?:exact )?DAY|when|how long ago|THE (?:exact )?DAY(?= (?:of|for|when|that|on which)\b)", "date"),
    (r"THE (?:exact )?dates?|date(?= the\b|\W*$)", "date"),
    (r"WHICH ARMS|WHICH bombs?(?= WAS used| did)|with what|what(?= WAS used| did .* use\b| .* with\W*$)|THE weapons?", "weapon"),
    (r"how(?= (?:was|were|did)\b)|by what means", "weapon"),
    (r"WHICH GROUP(?= WAS HARMED\b(?!.* by\W*$))", "victim"),
    (r"(?:WHICH|what (?:is|was|are|were) the(?: name of the)?) GROUP", "organization"),
    (r"(?:who|what)(?= (?:was|were|is|are) (?:the |its )?(?:\w+ )?(?:victims?|casualties|hostages?|dead)\b)", "victim"),
    (r"(?:who|what)(?: or what)?(?= (?:was|were|is|are) (?:the |its )?(?:\w+ )?targets?\b)", "target"),
    (r"by whom|at whose hands|whose (?:work|doing)|who(?= .* (?:by|on)\W*$)", "perpetrator"),
    (r"whom?(?= (?:do|does|did|has|have) .*\bBLAME)|who(?= did (?:it|this|that|the (?:\w+ing|attack|murder|massacre|robbery|arson|assault|ambush|abduction|assassination))\b)", "perpetrator"),
    (r"who(?: else| all)?(?= WAS HARMED\b| died| perished| lost | fell | suffered| came under)|against whom", "victim"),
    (r"whom?(?: else)?(?= (?:did|do|does) | (?:has|have|had) (?!been|\w+ed\b|taken|done|blown|shot))", "victim"),
    (r"(?<=ed )whom?(?=\W*$| in | on )", "victim"),
    (r"whom?|THE (?:\w+ )?DOER(?= (?:of|in|behind|for|who|that)\b|\W*$)|^DOER|DOER(?=\W*$)", "perpetrator"),
    (r"THE GROUP(?= (?:behind|responsible|blamed|that|which|who|active)\b)", "organization"),
    (r"THE (?:people|those|party|ones?)(?= (?:behind|responsible))|responsibility for", "perpetrator"),
    (r"THE (?:victims?|casualties|hostages)", "victim"),
    (r"THE targets?|WHICH (?:targets?|buildings?|facilit(?:y|ies)|propert(?:y|ies)|things?)", "target"),
    (r"WHICH (?:people|persons?|individuals?|victims?)", "victim"),
    (r"what(?: else)?(?= WAS HARMED\b| (?:did|has|have|do|does) (?!.*\b(?:do|done|happen|know|say)\b))", "target"),
    (r"WHICH(?= (?:attacks?|events?|incidents?|(?!buildings?)\w+ings?)\b)|what happened|what went on", "events"),
    (r"WHICH(?=(?: \w+){1,3}? (?:WAS HARMED|did|died)\b)", "target"),
]  # fmt: skip
# A leading clause sets the scene: "When the mayor was killed, who was blamed?"
_SCENE = re.compile(r"\W*(?:when|where) (?!(?:was|were|did|is|are|do|does|has|have|had|exactly|in|else)\b)")


def find_wants(folded: str) -> tuple[Wants, range]:
    """What is asked for, and the characters that say so. A question that names nothing asks for the events."""
    found = sorted(_matches(folded), key=lambda one: one[1].start)
    if _SCENE.match(folded) and (later := [one for one in found if one[1].start > found[0][1].start]):
        return later[0]
    return found[0] if found else ("events", range(0))


def _matches(folded: str) -> Iterator[tuple[Wants, range]]:
    for pattern, wants in _compiled():
        for match in pattern.finditer(folded):
            yield wants, range(*match.span())


@cache
def _compiled() -> list[tuple[re.Pattern[str], Wants]]:
    def spelled_out(rule: str) -> str:
        return re.sub(r"THE |[A-Z_]{3,}", lambda name: _PARTS[name[0].strip()], rule)

    return [(re.compile(rf"\b(?:{spelled_out(rule)})\b"), wants) for rule, wants in _RULES]
