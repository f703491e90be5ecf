"""Keeping the sentences of a review, for `precedent` to follow."""

from chainapp.chain.knowledge import Example
from chainapp.extraction.memory.sentences import reviewed_sentences
from chainapp.feedback.scores import shown_extraction
from chainapp.models import Document, Precedent
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.memory import precedents_changed
from chainapp.registry.verdict import FIRM, Verdict


def learn_from(document: Document, verdict: Verdict | None) -> None:
    """Replace the document's precedents. They last as long as the verdict that they came from."""
    sentences = []
    if verdict and verdict.weight >= FIRM:
        knowledge, shown = current_knowledge(), shown_extraction(document)
        example = Example(document.text, (*verdict.events, *verdict.unjudged), document.title, document.published)
        sentences = reviewed_sentences(example, knowledge.renamed(shown.events) if shown else None, knowledge)
    deleted, _ = Precedent.objects.filter(document=document).delete()
    if Precedent.objects.bulk_create(Precedent(document=document, **one._asdict()) for one in sentences) or deleted:
        precedents_changed()
