"""A small, invented desk to ask questions of."""

from chainapp.events import Participant, Place
from tests.archive import days, document, event

LIMA = Place("Lima", (), "PE")
PASTO = Place("Pasto", ("Nariño",), "CO")
TUNJA = Place("Tunja", ("Boyacá",), "CO")


def report(text, type, day, place, status="accepted", killed=None, **roles):
    people = tuple(Participant(role, name) for role, name in roles.items())
    source = document(text, published=day, review="done" if status == "accepted" else "waiting")
    return event(type, of=source, status=status, date=days(day), place=place, participants=people, killed=killed)


def fill():
    """Its events, by a word for each."""
    document(
        "Gunmen of the Copper Brigade kidnapped the engineer Nora Vidal in Arequipa yesterday. "
        "The archbishop of Arequipa condemned the kidnapping. A bomb destroyed a bridge in Tacna, killing four people.",
        published="1990-06-12",
    )
    return {
        "mayor": report(
            "Red Dawn guerrillas shot dead Elio Marsano, the mayor of Pasto, with a pistol. Governor Paz is safe.",
            *("attack", "1990-01-09", PASTO),
            organization="Red Dawn",
            perpetrator="guerrillas",
            victim="Elio Marsano",
            weapon="pistol",
        ),
        "pipeline": report(
            "Red Dawn guerrillas blew up a pipeline near Tunja with dynamite.",
            *("bombing", "1990-01-20", TUNJA),
            organization="Red Dawn",
            perpetrator="guerrillas",
            target="pipeline",
            weapon="dynamite",
        ),
        "pylon": report(
            "Guerrillas bombed a pylon in Tunja. No group has claimed it.",
            *("bombing", "1990-02-02", TUNJA),
            perpetrator="guerrillas",
            target="pylon",
        ),
        "embassy": report(
            "A bomb set by the Iron Front killed three people at the Danish embassy in Lima.",
            *("bombing", "1989-03-05", LIMA),
            organization="Iron Front",
            target="Danish embassy",
            killed=3,
        ),
        "bank": report(
            "Two people died when a bomb wrecked a bank in Lima.",
            *("bombing", "1990-04-01", LIMA, "unreviewed"),
            target="bank",
            killed=2,
        ),
        "false": report(
            "A film shows a museum being bombed.", "bombing", "1990-04-02", LIMA, "rejected", target="statue"
        ),
    }
