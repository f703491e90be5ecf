"""What the rest of a story says of a trigger that could be several types."""

from chainapp.gazetteers.kinship import ARMED
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.stories import Story
from chainapp.gazetteers.triggers import Hit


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
    if story.type == "bombing" and any(_is_by_a_state(reading, hit) for hit in hits):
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
        subjects = (range(clause.tokens.start, clause.anchor) for clause in story.told)
        armed |= {"shooting"} if any(reading.has("lone shooter", subject) for subject in subjects) else set()
        pointed = {type_ for _, types in signs for type_ in types}
        is_blameless = not ("attack" in pointed or says("assailants") or says("murder") or says("on purpose"))
        unarmed = "accident" if is_blameless and "accident" in pointed else "attack"
        return next((type_ for type_ in ARMED if type_ in armed), unarmed)
    return story.type


def _is_killing_by_assailants(reading: Reading, story: Story) -> bool:
    lead = story.told[0]
    return lead.is_mere_harm and reading.has("assailants", range(lead.tokens.start, lead.anchor))


def _is_plunder(reading: Reading, story: Story) -> bool:
    """Whether raiders killed people and took things too, and nothing calls it a robbery."""
    hits = [hit for clause in story.told for hit in clause.hits]
    is_deadly = any(toll.kind == "killed" for clause in story.clauses for toll in reading.casualties(clause.tokens))
    return is_deadly and hits[0].type == "attack" and all(hit.is_weak for hit in hits if hit.type == "robbery")


def _is_by_a_state(reading: Reading, hit: Hit) -> bool:
    """A country that bombs does so from the air."""
    subjects = reading.places.within(reading.around(hit.tokens, 3, 0))
    is_bombing = hit.kind == "verb" and reading.starts("besets", hit.tokens.start)
    return is_bombing and any(
        one.tokens.stop == hit.tokens.start and not one.is_town and one.role == "other" for one in subjects
    )
