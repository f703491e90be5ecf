from dataclasses import replace

from chainapp.chain.service import Stage
from chainapp.extractor.encoder import encoder, folder, is_downloaded
from chainapp.extractor.page import Page
from chainapp.extractor.rows import Ints
from chainapp.services.trained import Trained


class Neural(Trained):
    """The trained extractor, with a transformer to tell it what each word means where it stands."""

    name = "neural"
    stage = Stage.RE_EXTRACT

    def missing(self) -> str | None:
        return None if is_downloaded() else f"Run `chainapp download` to fetch its model (24 MB) into {folder()}."

    def prepare(self) -> None:
        super().prepare()
        encoder()

    def read(self, page: Page, sentences: Ints) -> Page:
        return replace(page, context=encoder().encode(page, sentences))
