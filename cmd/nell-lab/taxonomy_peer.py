"""The peer of `nell-lab bench taxonomy`: gensim's word2vec at its defaults, on one thread."""

import gzip
import sys
import time

from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
from sklearn.cluster import AgglomerativeClustering


def taxonomy(path: str, terms: str) -> None:
    """Print the CPU seconds from a packed text to a tree of its commonest words."""
    start = time.process_time()
    with gzip.open(path, "rt", encoding="utf-8-sig") as file:
        paragraphs = [simple_preprocess(paragraph) for paragraph in file.read().split("\n\n")]
    vectors = Word2Vec(paragraphs, workers=1).wv.get_normed_vectors()
    AgglomerativeClustering(n_clusters=None, distance_threshold=0).fit(vectors[: int(terms)])
    print(time.process_time() - start)


def embed(sentences: str, output: str) -> None:
    """Train on a file with a sentence a line, and write the commonest words' vectors."""
    vectors = Word2Vec(corpus_file=sentences, workers=1).wv
    with open(output, "w", encoding="utf-8") as file:
        for word in vectors.index_to_key[:40_000]:
            print(word, *vectors[word], file=file)


if __name__ == "__main__":
    {"taxonomy": taxonomy, "embed": embed}[sys.argv[1]](*sys.argv[2:])
