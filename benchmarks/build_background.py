"""Rebuild chainapp/data/background.npz, the hashed vectors of news at large that novelty is measured against."""

import random
from pathlib import Path

import numpy as np

from benchmarks import cli, corpora
from chainapp.extraction.memory.vectors import BACKGROUND, KEYS, document_vector, pack_background, terms_of
from chainapp.extraction.trained.dataset import SAMPLES
from chainapp.extraction.trained.features import FeatureMatrix
from chainapp.extraction.trained.word_features import Words
from chainapp.intake.reading import read_sources
from chainapp.nlp.tokens import analyse

_ITEMS = 3000  # from the start of the wire's pool
_ARTICLES = 100  # from each corpus, so that being long, or in French, does not make a document like the reviews
_DIGESTS, _IN_A_DIGEST = 150, 8
_LONG_WEIGHT = 4  # since there are few long documents
_SMOOTHING = 3  # documents


def main() -> None:
    folder = cli.parser(__doc__).parse_args().corpora
    items = _texts(folder / "wire" / "pool.jsonl")[:_ITEMS]
    short = [*items, *_texts(SAMPLES)]
    rng = random.Random(0)
    digests = [" ".join(rng.sample(items, _IN_A_DIGEST)) for _ in range(_DIGESTS)]
    articles = [text for name in corpora.CORPORA for text in _texts(folder / name / "train.jsonl")[-_ARTICLES:]]
    vectors = FeatureMatrix.joined([document_vector(analyse(text).words) for text in (*short, *digests, *articles)])

    terms, meanings = zip(*(terms_of(Words.of(analyse(text).words)) for text in short), strict=True)
    frequencies = np.bincount(np.concatenate([np.unique(keys) for keys in terms]), minlength=KEYS)
    idf = np.log(len(short) / (frequencies + _SMOOTHING))
    weights = np.where(np.arange(len(vectors)) < len(short), 1, _LONG_WEIGHT)
    size = BACKGROUND.write_bytes(pack_background(vectors, weights, idf, np.mean(meanings, axis=0)))
    cli.report({"documents": len(vectors), "bytes": size})


def _texts(path: Path) -> list[str]:
    return [str(getattr(one, "content", "")) for one in read_sources([path])]


if __name__ == "__main__":
    main()
