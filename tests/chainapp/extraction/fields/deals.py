"""Model-written business news about invented companies, labelled under deals.toml."""

from pathlib import Path

from chainapp.chain.knowledge import Example
from chainapp.events import Event
from chainapp.events.codebook_file import from_toml

CODEBOOK = from_toml(Path(__file__).with_name("deals.toml").read_text(encoding="utf-8"))
M = 10**6


def deal(buyer, company, price, sector, advisers=(), hostile=None):
    fields = {"buyer": (buyer,), "company": (company,), "advisers": tuple(advisers) or None}
    return Event("acquisition", fields=fields | {"price": price, "sector": sector, "hostile": hostile})


def cuts(company, jobs, sector):
    return Event("layoffs", fields={"company": (company,), "jobs": jobs, "sector": sector})


def report(text, *events):
    return Example(text, events)


REPORTS = [
    report(
        "Norvane Systems has agreed to buy Quillbase, a maker of accounting software, for $420 million. Shares in "
        "Norvane rose 3% on Monday. The deal was advised by Harrow Brothers.",
        deal("Norvane Systems", "Quillbase", 420 * M, "Software", ["Harrow Brothers"]),
    ),
    report(
        "Skyfern Air will cut 1,200 jobs after a weak summer, the airline said. It employs 14,000 people and flies 85 "
        "aircraft.",
        cuts("Skyfern Air", 1200, "Airlines"),
    ),
    report(
        "The dairy group Belmora said on Tuesday that it would acquire Tindle Farms for $75 million.\n\nSeparately, "
        "the copper miner Orrock Resources is laying off 340 workers at two of its pits.",
        deal("Belmora", "Tindle Farms", 75 * M, "Food"),
        cuts("Orrock Resources", 340, "Mining"),
    ),
    report(
        "Castellan Metals launched a hostile bid for Dunmarrow Gold on Friday, offering $2.1 billion for the miner, "
        "which had revenue of $600 million last year. Pell Capital and Ostrey Bank are advising.",
        deal("Castellan Metals", "Dunmarrow Gold", 2100 * M, "Mining", ["Pell Capital", "Ostrey Bank"], True),
    ),
    report(
        "Veritide, which develops cancer drugs, was bought by Halden Pharma for an undisclosed sum. It was founded in "
        "2011 and has 60 staff.",
        deal("Halden Pharma", "Veritide", None, "Medicine"),
    ),
    report(
        "Marlow Stores is to close 40 shops and shed 900 staff.\n\nThe app developer Pixelwright also announced "
        "layoffs, with 55 jobs to go by June.",
        cuts("Marlow Stores", 900, "Retail"),
        cuts("Pixelwright", 55, "Software"),
    ),
    report(
        "Grantham Retail will take over the shoe chain Solewise in a deal worth $310 million.\n\nIn a second deal, "
        "Aerolume agreed to acquire the regional airline Fenwing for $95 million, advised by Ostrey Bank.",
        deal("Grantham Retail", "Solewise", 310 * M, "Retail"),
        deal("Aerolume", "Fenwing", 95 * M, "Airlines", ["Ostrey Bank"]),
    ),
    report(
        "About 2,500 employees of the vaccine maker Corvexa will lose their jobs, its chief executive, Ines Barlow, "
        "said. Sales fell 18% in 2023.",
        cuts("Corvexa", 2500, "Medicine"),
    ),
    report(
        "Brightloaf, a bakery, has been acquired by Tessaly Foods for $48 million in cash. Lindqvist Partners advised "
        "the sellers. The deal is expected to close within 90 days.",
        deal("Tessaly Foods", "Brightloaf", 48 * M, "Food", ["Lindqvist Partners"]),
    ),
    report(
        "The snack company Crumbwell said it was cutting jobs at its plant, without saying how many. The plant opened "
        "in 1987.",
        cuts("Crumbwell", None, "Food"),
    ),
    report(
        "Datamere made a hostile offer of $1.3 billion for the cloud software firm Loomstack, whose board has "
        "rejected it.\n\nThe carrier Polar Wings will eliminate 430 positions and ground 12 planes.",
        deal("Datamere", "Loomstack", 1300 * M, "Software", hostile=True),
        cuts("Polar Wings", 430, "Airlines"),
    ),
    report(
        "Ironvale is buying Kestrel Coal, which runs three mines, for $890 million.\n\nMedivance said that it had "
        "bought the drug company Alderine for $150 million. It was advised by Harrow Brothers and Pell Capital.",
        deal("Ironvale", "Kestrel Coal", 890 * M, "Mining"),
        deal("Medivance", "Alderine", 150 * M, "Medicine", ["Harrow Brothers", "Pell Capital"]),
    ),
    report(
        "The supermarket chain Greenbasket plans to cut 3,100 jobs over two years, to save $200 million.",
        cuts("Greenbasket", 3100, "Retail"),
    ),
    report(
        "Zinthe Mining will lay off 260 of its 1,900 workers.\n\nAnd Copperline Software has bought Taskfinch, whose "
        "scheduling app has 2 million users, for $64 million.",
        cuts("Zinthe Mining", 260, "Mining"),
        deal("Copperline Software", "Taskfinch", 64 * M, "Software"),
    ),
    report(
        "Wexcombe Holdings agreed to acquire the frozen food maker Polarbite for $230 million, advised by Sandry Bank."
        "\n\nJetmarrow, a budget airline, is to cut 700 jobs and 15 routes.",
        deal("Wexcombe Holdings", "Polarbite", 230 * M, "Food", ["Sandry Bank"]),
        cuts("Jetmarrow", 700, "Airlines"),
    ),
    report(
        "Lumora Health will buy Genthera, a developer of heart drugs, for $3.4 billion.\n\nThe nickel miner Stonereach "
        "was acquired by Valdora Group for $510 million. Its shares rose 12%.",
        deal("Lumora Health", "Genthera", 3400 * M, "Medicine"),
        deal("Valdora Group", "Stonereach", 510 * M, "Mining"),
    ),
    report(
        "Bytehollow said on Thursday that it would lay off 180 employees, as demand for its software slows. It has "
        "offices in 9 countries.",
        cuts("Bytehollow", 180, "Software"),
    ),
    report(
        "Farrowgate launched a hostile takeover of the clothing retailer Hemline House, valuing it at $1.1 billion."
        "\n\nThe brewer Oakmalt is shedding 95 workers.",
        deal("Farrowgate", "Hemline House", 1100 * M, "Retail", hostile=True),
        cuts("Oakmalt", 95, "Food"),
    ),
    report(
        "Cloudrift Airways has bought its smaller rival Islandhop, and its 11 planes. The price was not disclosed. "
        "Tolland Securities advised on the sale.",
        deal("Cloudrift Airways", "Islandhop", None, "Airlines", ["Tolland Securities"]),
    ),
    report(
        "Some 450 jobs will go at the drugmaker Serevant.\n\nThe department store Whitlocks will cut 1,050 jobs and "
        "shut 6 stores.",
        cuts("Serevant", 450, "Medicine"),
        cuts("Whitlocks", 1050, "Retail"),
    ),
]
TAUGHT, UNSEEN = REPORTS[:14], REPORTS[14:]
