import re
from pathlib import Path

from chainapp.chain.episode import Episode
from chainapp.chain.fixed import full
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.chain.toolbox import Toolbox, service_classes
from chainapp.events import Submission

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in links(page):
            assert target.exists(), page
            assert not anchor or anchor in anchors(target), page


def test_the_example_service_gives_the_event_that_its_page_promises():
    page = (ROOT / "docs" / "services.md").read_text()
    example = {}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], example)
    toolbox = Toolbox(service(Knowledge()) for service in (*service_classes(), example["Quakes"]))
    text = re.search(r'echo "(.*)" >', page)[1]
    episode = run(Episode(toolbox, Resource(Submission("quake.txt", text))), full)
    assert [(event.type, event.type_span.text) for event in episode.resource.events] == [("natural disaster", "M6.1")]
