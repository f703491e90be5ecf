"""The pretrained transformers, and fetching them."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from chainapp.core.environment import option
from chainapp.core.home import cache_folder
from chainapp.errors import UserError

_EXTRA = ("torch", "onnx", "onnxscript", "safetensors")


def models_folder() -> Path:
    return Path(option("NEURAL_MODEL", "") or cache_folder() / "all-MiniLM-L6-v2")


@dataclass(frozen=True)
class Pretrained:
    repository: str
    revision: str
    weights_file: str
    subfolder: str = ""

    @property
    def folder(self) -> Path:
        return models_folder() / self.subfolder

    @property
    def tokenizer(self) -> Path:
        return self.folder / "tokenizer.json"

    @property
    def weights(self) -> Path:
        return self.folder / self.weights_file

    @property
    def is_downloaded(self) -> bool:
        return self.tokenizer.is_file() and self.weights.is_file()

    def download(self) -> None:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import HfHubHTTPError

        try:
            for name in (self.tokenizer.name, self.weights_file):
                hf_hub_download(self.repository, name, revision=self.revision, local_dir=self.folder)
        except (OSError, HfHubHTTPError) as error:
            raise UserError(f"Could not fetch {self.repository} into {self.folder}: {error}") from error


# Stored models depend on these very weights.
FROZEN = Pretrained("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "onnx/model_quantized.onnx")
TUNABLE = Pretrained("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", "model.safetensors", "tunable")


def has_extra() -> bool:
    return all(map(find_spec, _EXTRA))


def download() -> None:
    """Those that this install can use and does not have."""
    for model in (FROZEN, TUNABLE) if has_extra() else (FROZEN,):
        if not model.is_downloaded:
            model.download()
