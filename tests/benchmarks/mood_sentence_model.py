"""What a small sentence model would add: it reads the wordings of mood_wordings.py as their nearest listed phrases.

pip install onnxruntime tokenizers huggingface_hub    # under Python 3.14, as onnxruntime has no later build
python tests/benchmarks/mood_sentence_model.py tests/benchmarks/mood_wordings.txt
"""

import sys
import time
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers
from huggingface_hub import hf_hub_download

MODEL = "Xenova/all-MiniLM-L6-v2"
MOODS = Path(__file__).parents[2] / "assets/moods.toml"
NEIGHBOURS = 3


def load(model_path, tokenizer_path):
    session, tokenizer = onnxruntime.InferenceSession(model_path), tokenizers.Tokenizer.from_file(tokenizer_path)
    tokenizer.padding = None
    encoder = tokenizer.compile()

    def embed(text):
        ids = np.array([encoder.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = session.run(None, inputs)[0][0].mean(0)
        return vector / np.linalg.norm(vector)

    return embed


def main(path):
    files = [hf_hub_download(MODEL, name) for name in ("onnx/model.onnx", "tokenizer.json")]
    start = time.process_time()
    embed = load(*files)
    print(
        f"{Path(files[0]).stat().st_size / 1e6:.0f} MB, loaded in {1000 * (time.process_time() - start):.0f} ms of CPU"
    )
    vectors = {}
    for name, mood in tomllib.loads(MOODS.read_text("utf-8")).items():
        feelings = [f"I feel {each}" for each in mood.get("feelings", "").split(",") if each]
        vectors[name] = np.array([embed(each) for each in (name, *mood["words"].split(","), *feelings)])
    answers, start = [], time.process_time()
    for line in Path(path).read_text("utf-8").splitlines():
        if line.startswith("["):
            right = set(line.strip("[]").split()) - {"none"}
        elif line and not line.startswith("#"):
            asked = embed(line)
            scores = {name: np.sort(each @ asked)[-NEIGHBOURS:].mean() for name, each in vectors.items()}
            answers.append((right, max(scores, key=scores.get), max(scores.values())))
    print(f"{1000 * (time.process_time() - start) / len(answers):.0f} ms of CPU for a request")
    for threshold in (0, 0.4, 0.45, 0.5, 0.55):
        counts = Counter(outcome(right, mood if score >= threshold else None) for right, mood, score in answers)
        print(f"similarity from {threshold}: {dict(sorted(counts.items()))}")


def outcome(right, mood):
    if not right:
        return "subject: misread" if mood else "subject: right"
    return "mood: missed" if not mood else "mood: right" if mood in right else "mood: wrong"


if __name__ == "__main__":
    main(sys.argv[1])
