"""Invented files, and reading them as the product does."""

import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pypdfium2

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import expert
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.toolbox import Toolbox
from chainapp.errors import UserError
from chainapp.intake.articles import article_of
from chainapp.intake.reading import read_file
from chainapp.intake.rows import Unreadable

CASES = Path(__file__).parent / "cases"


def read(name, data, labelled=False):
    data = data.encode() if isinstance(data, str) else data
    return list(read_file(name, io.BytesIO(data), len(data), labelled))


def article(name, data):
    [submission] = read(name, data)
    if isinstance(submission, Unreadable):
        raise UserError(submission.cause)
    return article_of(submission)


def refusal(name, data):
    [reading] = read(name, data)
    assert isinstance(reading, Unreadable)
    return reading.cause


def saved(thing):
    thing.save(file := io.BytesIO())
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def word_xml(body, prologue="", **other_parts):
    parts = {f"word/{name}.xml": f'<part xmlns="urn:word">{xml}</part>' for name, xml in other_parts.items()}
    return zipped({"word/document.xml": f'{prologue}<document xmlns="urn:word">{body}</document>', **parts})


def drawn(*pages):
    """A PDF with each page's (x, y, text) drawn in the order given. y runs down the page."""
    objects = []
    for number, page in enumerate(pages):
        drawing = " ".join(f"BT /F 11 Tf {x} {400 - y} Td ({text}) Tj ET" for x, y, text in page)
        objects.append(f"""{3 + 2 * number} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 700 400]
/Contents {4 + 2 * number} 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
{4 + 2 * number} 0 obj <</Length {len(drawing)}>> stream
{drawing}
endstream endobj
""")
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[{kids}]/Count {len(pages)}>> endobj
{"".join(objects)}trailer <</Root 1 0 R>>
%%EOF""".encode()


def column(*lines, x=20, y=40):
    return [(x, y + 14 * number, line) for number, line in enumerate(lines)]


def pdf(*lines):
    return drawn(column(*lines))


def scan(original, degrees=0):
    """A PDF whose first page is text, and whose second is a picture of the original's first."""
    picture = pypdfium2.PdfDocument(original)[0].render(scale=3, rotation=degrees)
    document, size = pypdfium2.PdfDocument(pdf("Cover note")), (picture.width / 3, picture.height / 3)
    page, image = document.new_page(*size), pypdfium2.PdfImage.new(document)
    image.set_bitmap(picture)
    image.set_matrix(pypdfium2.PdfMatrix().scale(*size))
    page.insert_obj(image)
    page.gen_content()
    return saved(document)


def events(name, data):
    """The place, day and toll of each event that the expert chain finds in a file."""
    [submission] = read(name, data)
    found = run(Episode(Toolbox.installed(Knowledge()), Resource(submission)), expert).resource.events
    return [(one.place and one.place.name, one.date and one.date.end.isoformat(), one.killed) for one in found]


def feed(*items):
    written = ("".join(f"<{tag}>{value}</{tag}>" for tag, value in item.items()) for item in items)
    body = "".join(f"<item>{item}</item>" for item in written)
    return f'<rss version="2.0"><channel><title>Wire</title><link>https://news.example/</link>{body}</channel></rss>'
