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
    # In French and Spanish the word is used of any murder.
    if story.type == "assassination" and reading.language != "en" and not says("prominent"):
        return "shooting" if any(hit.type == "shooting" for hit in hits) else "attack"
    if story.is_mere_harm:
        subjects = (hit.tokens.start for hit in hits)
        armed |= {"shooting"} if any(reading.precedes("lone shooter", subject) for subject in subjects) else set()
        return next((type_ for type_ in ("shelling", "bombing", "shooting") if type_ in armed), "attack")
    return story.type
