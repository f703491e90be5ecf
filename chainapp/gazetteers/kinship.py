"""Which types of trigger can describe one and the same event, and which of them then names it."""

_VIOLENCE = ("attack", "shooting", "bombing", "shelling", "arson")
# A type stands over those listed: a robbery in which shots were fired is a robbery.
_COVERS: dict[str, tuple[str, ...]] = {
    "bombing": ("attack", "shooting", "fire", "accident"),
    "shooting": ("attack", "accident"),
    "shelling": ("attack", "shooting", "bombing", "fire", "accident", "strike"),
    "assassination": _VIOLENCE,
    "kidnapping": ("attack", "shooting", "robbery", "arrest"),
    "arson": ("attack", "fire", "robbery"),
    "attack": ("accident",),
    "clash": ("attack", "shooting", "shelling"),
    "robbery": ("attack", "shooting"),
    "riot": ("attack", "shooting", "arson", "fire", "robbery", "clash", "protest"),
    "strike": ("protest",),
    "natural disaster": ("accident", "fire"),
}
# Either of these may be told as part of the other, so the one told first names the event.
_EQUALS = (
    *({"accident", "fire"}, {"fire", "bombing"}, {"bombing", "shooting"}, {"attack", "clash"}, {"attack", "arson"}),
    *({"attack", "robbery"}, {"shooting", "clash"}, {"shelling", "clash"}, {"bombing", "arson"}, {"strike", "protest"}),
    *({"shooting", "arson"}, {"attack", "fire"}, {"bombing", "clash"}),
)
HARMLESS = frozenset({"arrest", "trafficking", "strike"})  # a toll told beside these belongs to something else


def common_type(earlier: str, later: str) -> str | None:
    """The type of an event described by both, or None if they must be two events."""
    if earlier == later or later in _COVERS.get(earlier, ()) or {earlier, later} in _EQUALS:
        return earlier
    return later if earlier in _COVERS.get(later, ()) else None
