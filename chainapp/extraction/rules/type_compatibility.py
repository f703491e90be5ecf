"""Which types of trigger can describe one and the same event, and which of them then names it."""

CIVIL = frozenset({"protest", "strike", "riot", "arrest"})  # these are done in answer to something
HARMLESS = frozenset({"arrest", "trafficking", "strike"})  # a toll told beside these belongs to something else
COLLECTIVE = frozenset({"protest", "strike", "riot", "clash"})  # whoever takes part counts as a perpetrator
ARMED = ("shelling", "bombing", "shooting")  # named for their weapons, the heaviest first
BLAMELESS = frozenset({"fire", "accident", "epidemic", "natural disaster"})

# A type stands over those listed: a robbery in which shots were fired is a robbery.
_COVERS: dict[str, tuple[str, ...]] = {
    "attack": ("accident",),
    "bombing": ("attack", "shooting", "fire", "accident"),
    "shooting": ("attack", "accident"),
    "shelling": ("attack", "shooting", "bombing", "fire", "accident", "strike"),
    "assassination": ("attack", "shooting", "bombing", "shelling", "arson"),
    "kidnapping": ("attack", "shooting", "robbery"),
    "arson": ("attack", "fire", "robbery"),
    "clash": ("attack", "shooting", "shelling"),
    "robbery": ("attack", "shooting", "bombing"),
    "riot": ("attack", "shooting", "arson", "fire", "robbery", "clash", "protest"),
    "natural disaster": ("accident", "fire"),
}
# Either of these may be told as part of the other, so the one told first names the event.
_EQUALS = (
    *({"accident", "fire"}, {"fire", "bombing"}, {"bombing", "shooting"}, {"attack", "clash"}, {"attack", "arson"}),
    *({"attack", "robbery"}, {"shooting", "clash"}, {"shelling", "clash"}, {"bombing", "arson"}, {"strike", "protest"}),
    *({"shooting", "arson"}, {"attack", "fire"}, {"bombing", "clash"}, {"clash", "arson"}),
)


def common_type(earlier: str, later: str) -> str | None:
    """The type of an event described by both, or None if they must be two events."""
    if earlier == later or later in _COVERS.get(earlier, ()) or {earlier, later} in _EQUALS:
        return earlier
    return later if earlier in _COVERS.get(later, ()) else None
