"""Refining an ambiguous trigger's type from the rest of its story."""

from chainapp.chain.knowledge import Knowledge
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.stories import Story
from chainapp.extraction.rules.triggers import Hit, shipped_name
from chainapp.extraction.rules.type_compatibility import ARMED, common_type


def refined_type(context: RuleContext, story: Story) -> str:
    evidence = _Evidence(context, story)
    if story.is_mere_harm:
        return evidence.cause_of_harm()
    if evidence.is_from_the_air():
        return "shelling"
    match story.type:
        case "bombing" if "bombing" not in evidence.armed and evidence.says("by accident"):
            return "accident"
        case "accident" | "fire" if evidence.is_killing_by_assailants():
            return "attack"
        case "accident" | "fire" if evidence.says("on purpose"):
            return "arson" if story.type == "fire" else "attack"
        case "robbery" if evidence.is_plunder():
            return "attack"
        # In French and Spanish the word is used of any murder.
        case "assassination" if context.language != "en" and not evidence.says("prominent"):
            return "shooting" if any(hit.type == "shooting" for hit in evidence.hits) else "attack"
    return story.type


def naming_hit(knowledge: Knowledge, story: Story) -> Hit | None:
    """The trigger by which a type that the desk added names the story: the narrowest, and then the first.

    Beyond the lead, it does not name a story whose type stands over its own.
    """
    clauses = story.trigger_clauses
    hits = [
        hit
        for clause in clauses
        for hit in clause.hits
        if hit.added and not shipped_name(knowledge, hit.added.type)
        if clause is clauses[0] or common_type(hit.type, story.type) == hit.type
    ]
    broader = {name for hit in hits for name in knowledge.types.lineage(hit.desk_type(knowledge))[1:]}
    return next((hit for hit in hits if hit.desk_type(knowledge) not in broader), None)


class _Evidence:
    def __init__(self, context: RuleContext, story: Story) -> None:
        self.context, self.story = context, story
        self.hits = [hit for clause in story.trigger_clauses for hit in clause.hits]
        type_cues = [cue for clause in story.clauses for cue in context.type_cues.within(clause.tokens)]
        self.cued = {type_ for _, types in type_cues for type_ in types}
        self.armed = {
            type_ for tokens, types in type_cues if context.starts("weapons", tokens.start) for type_ in types
        }

    def says(self, *names: str) -> bool:
        return any(self.context.has_any(clause.tokens, *names) for clause in self.story.clauses)

    def cause_of_harm(self) -> str:
        """The type of a story whose triggers say no more than "killed", from its weapons and other cues."""
        if type_ := next((type_ for type_ in ARMED if type_ in self.armed), None):
            return type_
        subjects = (range(clause.tokens.start, clause.anchor) for clause in self.story.trigger_clauses)
        if any(self.context.has("lone shooter", subject) for subject in subjects):
            return "shooting"
        is_blameless = not ("attack" in self.cued or self.says("assailants", "murder", "on purpose"))
        return "accident" if is_blameless and ("accident" in self.cued or self.says("by accident")) else "attack"

    def is_from_the_air(self) -> bool:
        story = self.story
        if story.type in {"bombing", "arson"}:
            telling = next(clause for clause in story.trigger_clauses if not clause.is_mere_harm)
            return self.context.has("from the air", telling.tokens) or any(map(self._is_by_a_state, self.hits))
        is_on_foot = "shooting" in self.armed or (story.type == "attack" and self.says("assailants"))
        return story.type in {"attack", "shooting"} and "shelling" in self.armed and not is_on_foot

    def _is_by_a_state(self, hit: Hit) -> bool:
        """Whether the subject is a country, which bombs from the air."""
        context, verb = self.context, hit.tokens.start
        subjects = (found for found in context.places.within(context.around(hit.tokens, 3, 0)) if found.role == "other")
        return context.starts("besets", verb) and any(one.tokens.stop == verb and not one.is_town for one in subjects)

    def is_killing_by_assailants(self) -> bool:
        lead = self.story.trigger_clauses[0]
        return lead.is_mere_harm and self.context.has("assailants", range(lead.tokens.start, lead.anchor))

    def is_plunder(self) -> bool:
        """Whether raiders killed people and took things too, and nothing calls it a robbery."""
        tolls = (toll for clause in self.story.clauses for toll in self.context.casualties(clause.tokens))
        thefts = (hit for hit in self.hits if hit.type == "robbery")
        is_incidental = self.hits[0].type == "attack" and all(hit.is_weak and hit.kind == "verb" for hit in thefts)
        return is_incidental and any(toll.kind == "killed" for toll in tolls)
