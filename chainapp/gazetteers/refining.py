"""What the rest of a story says of a trigger that could be several types."""

from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.stories import Story


def refined_type(reading: Reading, story: Story) -> str:
    hits = [hit for clause in story.told for hit in clause.hits]
    signs = [sign for clause in story.clauses for sign in reading.signs.within(clause.tokens)]
    armed = {type_ for tokens, types in signs if reading.starts("weapons", tokens.start) for type_ in types}

    def says(name: str) -> bool:
        return any(reading.has(name, clause.tokens) for clause in story.clauses)

    if story.type in {"bombing", "arson"} and reading.has(
        "from the air", next(c for c in story.told if not c.is_mere_harm).tokens
    ):
        return "shelling"
    if story.type == "bombing" and "bombing" not in armed and says("by accident"):
        return "accident"
    if story.type in {"accident", "fire"} and (says("on purpose") or _is_killing_by_assailants(reading, story)):
        return "arson" if story.type == "fire" and not story.told[0].is_mere_harm else "attack"
    if story.type == "robbery" and _is_plunder(reading, story):
        return "attack"
    # In French and Spanish the word is used of any murder.
    if story.type == "assassination" and reading.language != "en" and not says("prominent"):
        return "shooting" if any(hit.type == "shooting" for hit in hits) else "attack"
    if story.is_mere_harm:
        subjects = (hit.tokens.start for hit in hits)
        armed |= {"shooting"} if any(reading.precedes("lone shooter", subject) for subject in subjects) else set()
        pointed = {type_ for _, types in signs for type_ in types}
        is_blameless = not ("attack" in pointed or says("assailants") or says("murder") or says("on purpose"))
        unarmed = "accident" if is_blameless and "accident" in pointed else "attack"
        return next((type_ for type_ in ("shelling", "bombing", "shooting") if type_ in armed), unarmed)
    return story.type


def _is_killing_by_assailants(reading: Reading, story: Story) -> bool:
    lead = story.told[0]
    return lead.is_mere_harm and reading.has("assailants", range(lead.tokens.start, lead.anchor))


def _is_plunder(reading: Reading, story: Story) -> bool:
    """Whether raiders killed people and took things too, and nothing calls it a robbery."""
    hits = [hit for clause in story.told for hit in clause.hits]
    is_deadly = any(toll.kind == "killed" for clause in story.clauses for toll in reading.casualties(clause.tokens))
    return is_deadly and hits[0].type == "attack" and all(hit.is_weak for hit in hits if hit.type == "robbery")
