"""What the rest of a story says of a trigger that could be several types."""

from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.stories import Story
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import ARMED


def refined_type(reading: RuleContext, story: Story) -> str:
    evidence = _Evidence(reading, story)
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
        case "assassination" if reading.language != "en" and not evidence.says("prominent"):
            return "shooting" if any(hit.type == "shooting" for hit in evidence.hits) else "attack"
    return story.type


class _Evidence:
    def __init__(self, reading: RuleContext, story: Story) -> None:
        self.reading, self.story = reading, story
        self.hits = [hit for clause in story.told for hit in clause.hits]
        signs = [sign for clause in story.clauses for sign in reading.signs.within(clause.tokens)]
        self.signed = {type_ for _, types in signs for type_ in types}
        self.armed = {type_ for tokens, types in signs if reading.starts("weapons", tokens.start) for type_ in types}

    def says(self, *names: str) -> bool:
        return any(self.reading.has_any(clause.tokens, *names) for clause in self.story.clauses)

    def cause_of_harm(self) -> str:
        """For a story that says no more than "killed"."""
        if type_ := next((type_ for type_ in ARMED if type_ in self.armed), None):
            return type_
        subjects = (range(clause.tokens.start, clause.anchor) for clause in self.story.told)
        if any(self.reading.has("lone shooter", subject) for subject in subjects):
            return "shooting"
        is_blameless = not ("attack" in self.signed or self.says("assailants", "murder", "on purpose"))
        return "accident" if is_blameless and ("accident" in self.signed or self.says("by accident")) else "attack"

    def is_from_the_air(self) -> bool:
        story = self.story
        if story.type in {"bombing", "arson"}:
            telling = next(clause for clause in story.told if not clause.is_mere_harm)
            return self.reading.has("from the air", telling.tokens) or any(map(self._is_by_a_state, self.hits))
        is_on_foot = "shooting" in self.armed or (story.type == "attack" and self.says("assailants"))
        return story.type in {"attack", "shooting"} and "shelling" in self.armed and not is_on_foot

    def _is_by_a_state(self, hit: Hit) -> bool:
        """A country that bombs does so from the air."""
        reading, verb = self.reading, hit.tokens.start
        subjects = (found for found in reading.places.within(reading.around(hit.tokens, 3, 0)) if found.role == "other")
        return reading.starts("besets", verb) and any(one.tokens.stop == verb and not one.is_town for one in subjects)

    def is_killing_by_assailants(self) -> bool:
        lead = self.story.told[0]
        return lead.is_mere_harm and self.reading.has("assailants", range(lead.tokens.start, lead.anchor))

    def is_plunder(self) -> bool:
        """Whether raiders killed people and took things too, and nothing calls it a robbery."""
        tolls = (toll for clause in self.story.clauses for toll in self.reading.casualties(clause.tokens))
        thefts = (hit for hit in self.hits if hit.type == "robbery")
        is_incidental = self.hits[0].type == "attack" and all(hit.is_weak and hit.kind == "verb" for hit in thefts)
        return is_incidental and any(toll.kind == "killed" for toll in tolls)
