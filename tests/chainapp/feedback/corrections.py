"""Model-written reports of kinds that a fresh desk gets wrong: five to correct, then six later ones."""

from typing import NamedTuple


class CorrectedKind(NamedTuple):
    types: list[str]  # as this desk codes them
    first: list[str]
    later: list[str]


KINDS = {
    "rejected": CorrectedKind(
        [],
        [
            "A shark attacked a surfer off Perth on Monday, wounding him in the leg.",
            "A crocodile attacked and killed a fisherman on a river near Darwin on Tuesday.",
            "Two hikers were wounded when a bear attacked them in a forest near Brasov on Sunday.",
            "A wild elephant attacked farmers near Ranchi on Friday, killing two people.",
            "A leopard attacked a child in a village near Nashik on Thursday, forest officials said.",
        ],
        [
            "A shark attacked a swimmer at a beach near Durban on Saturday.",
            "A bear attacked and wounded a farmer near Sapporo on Wednesday.",
            "A tiger attacked a woodcutter in a forest near Khulna on Monday, killing him.",
            "A crocodile attacked a boy who was bathing in a lake near Kisumu on Sunday.",
            "Three villagers were killed when an elephant attacked their huts near Guwahati on Tuesday.",
            "A lion attacked a ranger in a park near Arusha on Friday, wounding him badly.",
        ],
    ),
    "retyped": CorrectedKind(
        ["piracy"],
        [
            "Pirates attacked an oil tanker off Lagos on Monday and wounded two sailors.",
            "Armed men in skiffs attacked a cargo ship near Mogadishu on Tuesday, the crew said.",
            "A bulk carrier was attacked by pirates in the strait off Singapore on Sunday.",
            "Gunmen in a speedboat attacked a fishing trawler off Douala on Friday and boarded the vessel.",
            "Pirates boarded and attacked a container ship anchored off Cotonou on Thursday.",
        ],
        [
            "Pirates attacked a chemical tanker off Lome on Saturday.",
            "Armed men boarded and attacked a cargo vessel off Chittagong on Wednesday, wounding a sailor.",
            "A supply ship was attacked by gunmen in two speedboats off Port Harcourt on Monday.",
            "Suspected pirates attacked a fishing boat near Bosaso on Sunday, killing its captain.",
            "Men in a skiff attacked a merchant ship off Aden on Tuesday before the crew drove them off.",
            "Pirates attacked a ferry off Zamboanga on Friday and wounded three of its crew.",
        ],
    ),
    "missed": CorrectedKind(
        ["blackout"],
        [
            "A power cut left 200,000 homes in Accra without electricity on Monday.",
            "The national grid failed on Tuesday, leaving most of Lahore without power.",
            "A blackout cut electricity to much of Havana on Sunday, the utility said.",
            "Millions of people in Dhaka lost power on Friday after a transmission line failed.",
            "An outage left hospitals and homes in Caracas without electricity on Thursday.",
        ],
        [
            "A blackout left half of Nairobi without power on Saturday.",
            "Some 80,000 customers in Houston lost electricity on Wednesday, the utility said.",
            "A grid failure cut power to homes across Colombo on Monday.",
            "Much of Quito was without electricity on Sunday after a transmission fault.",
            "A power outage halted the metro in Santiago on Tuesday.",
            "Beirut lost power on Friday when the grid went down.",
        ],
    ),
}
