from chainapp.chain.knowledge import Knowledge, Model
from chainapp.chain.resource import Resource
from chainapp.events import Submission
from chainapp.extraction.memory.sentences import reviewed_sentences

BOMBING = (
    "A car bomb exploded outside a bank in Quetta on Monday, killing three people and wounding 14. "
    "The Sarlat Liberation Front (SLF) claimed responsibility for the blast."
)
CHATTER = "The library will have new opening hours. Its catalogue is available online. Parking is free for readers."


def resource(text, language="en", title="", **annotations):
    document = Submission("one", text, title=title, published="2024-03-05")
    return Resource(document).annotated({"text": text, "language": language, **annotations}, "test", "1")


def events(service, text, **details):
    return service.run(resource(text, **details))["events"]


def taught(kind, examples, **knowledge):
    before = Knowledge(**knowledge)
    sentences = [sentence for example in examples for sentence in reviewed_sentences(example, None, before)]
    model = kind(Knowledge(**knowledge, reviewed_sentences=lambda: sentences)).train(examples)
    return kind(Knowledge(**knowledge, models={kind.name: Model("1", lambda: model)}))
