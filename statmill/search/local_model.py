"""A sentence-embedding model in ONNX, run on this machine's CPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from statmill.model.errors import StatmillError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MOST_TOKENS = 256
"""What the small models were trained to read."""
BATCH = 16
"""Larger batches are no quicker on a CPU, and take more memory."""


@dataclass(frozen=True)
class LocalModel:
    folder: Path
    file: str
    version: str

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The mean of each text's token vectors."""
        tokenizer, session = _load(self.folder, self.file)
        # Texts of like length share a batch, so that little of it is padding.
        order = np.argsort([len(text) for text in texts], kind="stable")
        sums = []
        for first in range(0, len(texts), BATCH):
            encodings = tokenizer.encode_batch([texts[i] for i in order[first : first + BATCH]])
            inputs = {
                "input_ids": np.array([e.ids for e in encodings], np.int64),
                "attention_mask": np.array([e.attention_mask for e in encodings], np.int64),
                "token_type_ids": np.array([e.type_ids for e in encodings], np.int64),
            }
            tokens, *_ = session.run(None, {i.name: inputs[i.name] for i in session.get_inputs()})
            sums.append((tokens * inputs["attention_mask"][:, :, None]).sum(axis=1))
        vectors = np.concatenate(sums)[np.argsort(order)]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


@cache
def _load(folder: Path, file: str) -> tuple["Tokenizer", "InferenceSession"]:
    import onnxruntime

    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise StatmillError("A local model needs the extra statmill[embeddings].") from None
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        session = onnxruntime.InferenceSession(folder / file, options, ["CPUExecutionProvider"])
    except Exception as error:  # Neither library has a class for its errors.
        raise StatmillError(
            f"The model in {folder} cannot be loaded. Delete that folder and run: "
            f"statmill models fetch {folder.parent} ({error})"
        ) from None
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.enable_padding()
    return tokenizer, session
