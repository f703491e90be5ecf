import os
import shutil
import subprocess

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.errors import UserError
from chainapp.intake.pdf import read_pdf
from tests.chainapp.intake.files import article, column, drawn, pdf, saved, scan

TEXT = "A bomb killed 3 people in Quetta."
RUSSIAN = "В понедельник в Белгороде взорвалась бомба, погибли три человека."
LEFT = (
    "A roadside bomb exploded beside a bus in",
    "Quetta on 4 March 2024 and killed seven",
    "passengers, police said.",
)
RIGHT = ("Floods swept through several streets of", "Sylhet on 2 March 2024 and injured twelve", "residents, it said.")


def words(data):
    return " ".join(article("a.pdf", data).text.split())


@pytest.fixture
def tesseract(monkeypatch):
    """Call it with the language packs that a test needs, which are then the only ones in use."""

    def use(*packs):
        listing = shutil.which("tesseract") and subprocess.check_output(["tesseract", "--list-langs"], text=True)
        if not set(packs) <= set((listing or "").split()):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Tesseract with {packs} is not installed")
        monkeypatch.setenv("CHAINAPP_OCR_LANGUAGES", ",".join(packs))

    return use


@pytest.fixture
def printed(page):
    def as_pdf(html):
        page.set_content(f'<body style="font-family: DejaVu Sans">{html}')
        return page.pdf(width="200mm", height="60mm")

    return as_pdf


def test_a_pdf_whatever_its_name():
    found = article("report.txt", pdf("5 March 2024", TEXT))
    assert (found.text, found.published) == (f"5 March 2024\n{TEXT}", "2024-03-05")


def test_a_pdf_of_too_many_pages_is_refused():
    document = pypdfium2.PdfDocument.new()
    for _ in range(1001):
        document.new_page(10, 10)
    with pytest.raises(UserError, match="1,000 pages"):
        article("a.pdf", saved(document))


TITLE = "Weekly report on the security of the northern and the southern districts, and on their weather"
THREE_COLUMNS = [(20, 20, TITLE), *column(*LEFT), *column(*RIGHT, x=245, y=43), *column(*LEFT, x=470)]


@given(st.permutations(THREE_COLUMNS))
def test_columns_are_read_in_turn_whatever_the_order_of_drawing(lines):
    assert read_pdf(drawn(lines)).text.split() == " ".join((TITLE, *LEFT, *RIGHT, *LEFT)).split()


def test_a_table_is_read_by_its_rows():
    rows = [
        ("Quetta, in Balochistan", "A bomb killed three traders"),
        ("Sylhet, in Bangladesh", "Floods hurt two people"),
    ]
    cells = [(20 + 200 * x, 40 + 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert article("a.pdf", drawn(cells)).text.splitlines() == [" ".join(row) for row in rows]


@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 3", "Harrow bulletin | {}", "Not for publication"])
def test_running_heads_cut_no_sentence(footer):
    pages = [
        [(20, 15, "Report, 5 March 2024"), (20, 200, line), (300, 380, footer.format(n))]
        for n, line in enumerate(LEFT, 1)
    ]
    assert words(drawn(*pages)).startswith(f"Report, 5 March 2024 {' '.join(LEFT)}")


def test_lines_that_differ_in_a_toll_or_a_day_are_no_running_heads():
    lines = [(f"{day} March 2024", f"Gunmen killed {day} traders.") for day in (4, 5)]
    assert words(drawn(*(column(*page) for page in lines))) == " ".join(lines[0] + lines[1])


def test_only_a_words_own_hyphen_survives_a_line_end():
    assert words(pdf("Gunmen killed twenty-", "three vil-", "lagers.")) == "Gunmen killed twenty-three villagers."


@pytest.mark.browser
@pytest.mark.parametrize(
    "text",
    [
        "انفجرت قنبلة في بغداد يوم الاثنين وقتل 12 شخصا، وقالت Reuters News إن السلام بعيد.",
        "פצצה התפוצצה בשוק והרגה 12 אנשים.",
    ],
    ids=["Arabic", "Hebrew"],
)
def test_right_to_left_text_comes_out_in_reading_order(printed, text):
    assert words(printed(f'<p dir="rtl">{text}')) == text


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_scanned_page_is_recognised_whichever_way_up(tesseract, degrees):
    tesseract("eng")
    assert words(scan(pdf(*LEFT), degrees)) == f"Cover note {' '.join(LEFT)}"


@pytest.mark.browser
def test_a_scan_is_read_by_any_installed_pack_and_is_never_rubbish(tesseract, printed, monkeypatch):
    russian = scan(printed(RUSSIAN))
    tesseract("eng", "rus")
    monkeypatch.delenv("CHAINAPP_OCR_LANGUAGES")
    assert words(russian) == f"Cover note {RUSSIAN}"
    tesseract("eng")
    found = article("a.pdf", russian)
    assert (found.text, found.unread[:50]) == ("Cover note", "Page 2 was not read. Tesseract cannot make out the")


def test_without_tesseract_the_other_pages_are_read_and_the_scan_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    found = article("a.pdf", scan(pdf(TEXT)))
    assert found.text == "Cover note"
    assert found.unread.startswith("Page 2 was not read. Reading a scan or a picture needs Tesseract")
