"""Rebuild chainapp/data/lexicon.npz. It needs torch, transformers and wordfreq, which Chainapp itself does not.

Every stored model depends on the vectors, so this is for a release that also raises the models' format.
"""

import json
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from sklearn.cluster import MiniBatchKMeans
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list, word_frequency

from benchmarks import cli
from chainapp.core.folding import fold
from chainapp.extraction.trained.doc import unit_length
from chainapp.extraction.trained.features import Floats, Ints
from chainapp.nlp.word_vectors import PATH, SCALE

MEANING = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
USAGE = "distilbert/distilbert-base-uncased"
WORDS = {"en": 32_000, "fr": 24_000, "es": 18_000}
_COMMON = 25_000  # the words from which the main directions are taken


def vocabulary() -> dict[str, str]:
    """Each folded word, commonest first, with its commonest spelling."""
    listed = ((word, language) for language, count in WORDS.items() for word in top_n_list(language, count))
    spellings: dict[str, str] = {}
    for _, word in sorted((-word_frequency(word, language), word) for word, language in listed if word.isalpha()):
        spellings.setdefault(fold(word), word)
    return spellings


def meanings(words: list[str]) -> Floats:
    """Embed each word as a sentence of its own. Translations come out close together."""
    pieces = AutoTokenizer.from_pretrained(MEANING)(words)["input_ids"]
    model = AutoModel.from_pretrained(MEANING).bfloat16()
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    lengths = np.array([len(ids) for ids in pieces])
    with torch.inference_mode():
        for length in set(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.split(rows, range(256, len(rows), 256)):
                vectors[batch] = model(torch.tensor([pieces[row] for row in batch]))[0].float().mean(1).numpy()
    return vectors


def usages(words: list[str]) -> Floats:
    """A masked language model's input vectors, which know names and parts of speech better."""
    table = AutoModel.from_pretrained(USAGE).get_input_embeddings().weight.detach().numpy()
    table = table - table[2000:].mean(axis=0)  # the first rows are for single characters, or unused
    pieces = AutoTokenizer.from_pretrained(USAGE)(words, add_special_tokens=False)["input_ids"]
    return np.array([table[ids].mean(axis=0) for ids in pieces])


def capitals(words: list[str]) -> Floats:
    """How much likelier each word is with a capital, by a tokenizer's own language model."""
    vocabulary = json.loads(Path(hf_hub_download(MEANING, "tokenizer.json")).read_bytes())["model"]["vocab"]
    scores, tokenizer = np.array([score for _, score in vocabulary]), AutoTokenizer.from_pretrained(MEANING)
    capital, small = (
        np.array([scores[ids].sum() for ids in tokenizer(spelt, add_special_tokens=False)["input_ids"]])
        for spelt in ([word.title() for word in words], words)
    )
    return 1.5 * np.tanh((capital - small) / 4)


def reduced(vectors: Floats, width: int) -> Floats:
    """The principal components, half whitened, with each number about 0.5 in size."""
    vectors = unit_length(vectors)
    vectors = vectors - vectors[:_COMMON].mean(axis=0)
    spreads, directions = np.linalg.eigh(vectors[:_COMMON].T @ vectors[:_COMMON])
    return unit_length(vectors @ directions[:, ::-1][:, :width] / spreads[::-1][:width] ** 0.25) * width**0.5 / 2


def clusters(vectors: Floats, count: int) -> Ints:
    means = MiniBatchKMeans(count, random_state=0, n_init=1, init="random", max_iter=8, batch_size=4096)
    return means.fit(vectors[:30_000]).predict(vectors) + 1


def main() -> None:
    spellings = vocabulary()
    folded = list(spellings)
    usage = np.column_stack([reduced(usages(folded), 31), capitals(folded)])
    vectors = np.hstack([reduced(meanings(list(spellings.values())), 64), usage]).astype(np.float32)
    unknown_first = ((1, 0), (0, 0))
    np.savez_compressed(
        PATH,
        words=np.frombuffer("\n".join(["", *folded]).encode(), np.uint8),
        vectors=np.pad(np.round(vectors * SCALE / 2).clip(-63, 63).astype(np.int8) * 2, unknown_first),
        clusters=np.pad(np.column_stack([clusters(usage, 150), clusters(vectors, 1500)]), unknown_first).astype("u2"),
    )
    cli.report({"words": len(folded), "bytes": PATH.stat().st_size})


if __name__ == "__main__":
    main()
