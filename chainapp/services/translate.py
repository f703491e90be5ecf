import shutil
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.errors import ServiceError
from chainapp.extraction.remote.endpoint import Endpoint
from chainapp.intake.programs import output_of
from chainapp.intake.text import storable


class _Translation(msgspec.Struct, rename="camel"):
    translated_text: str


class Translate(Service):
    """Puts the text into English, with a LibreTranslate endpoint if one is configured and otherwise with Apertium."""

    name = "translate"
    stage = Stage.TRANSLATE
    requires = frozenset({"text", "language"})
    provides = frozenset({"text", "language"})

    @cached_property
    def endpoint(self) -> Endpoint:
        return Endpoint.configured("TRANSLATE")

    @property
    def remote(self) -> bool:  # type: ignore[override]
        return bool(self.endpoint.url)

    @property
    def version(self) -> str:
        return f"{self.release}+{'libretranslate' if self.remote else 'apertium'}"

    def missing(self) -> str | None:
        if self.remote or _apertium_modes():
            return None
        return "Install Apertium with a pair into English (such as apertium-eng-spa), or set CHAINAPP_TRANSLATE_URL."

    def suits(self, resource: Resource) -> bool:
        language = resource.language or "en"
        return language != "en" and (self.remote or _apertium_mode(language) is not None)

    def run(self, resource: Resource, **parameters: str) -> Mapping[str, Any]:
        if not self.suits(resource):
            return {}
        translate = self._by_endpoint if self.remote else self._by_apertium
        english = translate(resource.text, str(resource.language))
        if not english.strip():
            raise ServiceError("The translation is empty.")
        if english.split() == resource.text.split():
            raise ServiceError("The translator gave the text back untranslated.")
        return {"text": storable(english), "language": "en"}

    def _by_endpoint(self, text: str, language: str) -> str:
        request = {"q": text, "source": language, "target": "en", "format": "text"}
        key = {"api_key": self.endpoint.key} if self.endpoint.key else {}
        return self.endpoint.post_json("/translate", request | key, _Translation).translated_text

    def _by_apertium(self, text: str, language: str) -> str:
        # -u leaves unknown words, which are mostly names, without a mark.
        return output_of(["apertium", "-u", str(_apertium_mode(language))], text.encode(), self.endpoint.seconds)


def _apertium_modes() -> set[str]:
    """Apertium's pairs into English, read from its folder, since `apertium -l` would cost every command a process."""
    program = shutil.which("apertium")
    modes = Path(program).resolve().parent.parent.glob("share/apertium/modes/*.mode") if program else ()
    return {mode.stem for mode in modes if mode.stem.endswith(("-en", "-eng"))}


@cache
def _apertium_mode(language: str) -> str | None:
    import pycountry

    long_code = getattr(pycountry.languages.get(alpha_2=language), "alpha_3", language)
    return min(_apertium_modes() & {f"{long_code}-eng", f"{language}-en"}, default=None)
