"""Invented files, and reading them as the product does."""

import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pypdfium2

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


def pdf(*lines):
    drawing = "BT /F 16 Tf 24 TL 20 110 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 150]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(drawing)}>> stream
{drawing}
endstream endobj
trailer <</Root 1 0 R>>
%%EOF""".encode()


def scan(*lines):
    """A PDF whose first page is text, and whose second is a picture of these lines."""
    original = pypdfium2.PdfDocument(pdf(*lines))
    document = pypdfium2.PdfDocument(pdf("Cover note"))
    page, image = document.new_page(400, 150), pypdfium2.PdfImage.new(document)
    image.set_bitmap(original[0].render(scale=2))
    image.set_matrix(pypdfium2.PdfMatrix().scale(400, 150))
    page.insert_obj(image)
    page.gen_content()
    return saved(document)


def feed(*items):
    written = ("".join(f"<{tag}>{value}</{tag}>" for tag, value in item.items()) for item in items)
    body = "".join(f"<item>{item}</item>" for item in written)
    return f'<rss version="2.0"><channel><title>Wire</title><link>https://news.example/</link>{body}</channel></rss>'
