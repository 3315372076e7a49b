"""Write assets/word-vectors from the WordLlama package, which Matinee itself does not need.

    pip install wordllama==0.4.0.post1
    python -m tests.extract_word_vectors

Matinee only looks up words of lower-case ASCII letters and digits, so the other tokens are left out. The vectors of
the rest are unchanged.
"""

import json
import re
from importlib.metadata import distribution

import numpy as np

from tests.support import ROOT

FOLDER = ROOT / "assets/word-vectors"


def main():
    from safetensors.numpy import load_file

    package = distribution("wordllama")
    tokeniser = package.locate_file("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
    model = json.loads(tokeniser.read_bytes())["model"]
    vectors = load_file(package.locate_file("wordllama/weights/l2_supercat_256.safetensors"))["embedding.weight"]
    tokens = {token: number for token, number in model["vocab"].items() if re.fullmatch("▁?[a-z0-9]*", token)}
    merges = [pair for pair in model["merges"] if pair.replace(" ", "") in tokens]
    (FOLDER / "tokens.txt").write_text("\n".join(tokens) + "\n", "utf-8", newline="\n")
    (FOLDER / "merges.txt").write_text("\n".join(merges) + "\n", "utf-8", newline="\n")
    np.save(FOLDER / "vectors.npy", vectors[list(tokens.values())])


if __name__ == "__main__":
    main()
