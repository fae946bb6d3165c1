# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "torch", "transformers"]
# ///
"""Trains the builtin distiller's weights: low-rank updates (LoRA) to all-MiniLM-L6-v2, and a linear head.

Run `uv run --script services/training/train.py`. It takes a few minutes on one core.
"""

import random
import re
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

HERE = Path(__file__).parent
WEIGHTS = HERE.parent / "afterturn/distil/builtin/weights.npz"
BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RANK, EPOCHS, BATCH = 8, 6, 16
# Embeddings have length 1, which is too short for a linear head to learn from quickly.
HEAD_SCALE = 6.0
OPENERS = [
    "Oh, ",
    "OK, ",
    "Also, ",
    "By the way, ",
    "Well, ",
    "Yeah, ",
    "And ",
    "So ",
    "Thanks, ",
    "Hi, ",
    "Honestly, ",
]


class Adapted(nn.Module):
    def __init__(self, frozen):
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, inputs):
        return self.frozen(inputs) + inputs @ self.down @ self.up


class Classifier(nn.Module):
    def __init__(self, label_count):
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
        self.base = AutoModel.from_pretrained(BASE_MODEL).requires_grad_(False)
        for name, layer in list(self.base.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                self.base.encoder.set_submodule(name, Adapted(layer))
        self.head = nn.Linear(self.base.config.hidden_size, label_count)

    def forward(self, texts):
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        tokens = self.base(**batch).last_hidden_state * batch["attention_mask"][..., None]
        return self.head(functional.normalize(tokens.sum(1)) * HEAD_SCALE)

    def arrays(self):
        """Each update is named for the ONNX node whose matrix it changes."""
        tensors = {"head": self.head.weight.T * HEAD_SCALE, "bias": self.head.bias}
        for name, layer in self.base.named_modules():
            if isinstance(layer, Adapted):
                node = "/" + re.sub(r"\.(?!\d)", "/", name) + "/MatMul"
                tensors |= {f"{node}:down": layer.down, f"{node}:up": layer.up}
        return {name: tensor.detach().half().numpy() for name, tensor in tensors.items()}


def examples(name):
    """(sentence, label) pairs, from a file of sentences under [label] lines."""
    parts = re.split(r"^\[([a-z]+)\]$", (HERE / name).read_text(encoding="utf-8"), flags=re.MULTILINE)
    sections = zip(parts[1::2], parts[2::2], strict=True)
    return [(line, label) for label, lines in sections for line in lines.splitlines() if line]


def varied(text, label):
    """The sentence as someone might also type it."""
    if random.random() < 0.25:
        text = re.sub(r"[.!]$", random.choice(["", ".", "!"]), text)
    if random.random() < 0.15 and label != "foreign":
        text = random.choice(OPENERS) + text
    return text


def batches(pairs):
    """In random order, each of sentences about as long as one another, so that little is padding."""
    by_length = sorted(pairs, key=lambda pair: len(pair[0]) + random.gauss(0, 12))
    groups = [by_length[start : start + BATCH] for start in range(0, len(by_length), BATCH)]
    return random.sample(groups, len(groups))


def train(pairs, labels, topic_count):
    model = Classifier(len(labels)).train()
    updates = [parameter for parameter in model.base.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW([{"params": updates}, {"params": model.head.parameters()}])
    steps = EPOCHS * len(batches(pairs))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [2e-3, 5e-3], total_steps=steps, pct_start=0.15, anneal_strategy="linear"
    )
    for epoch in range(EPOCHS):
        for batch in batches(pairs):
            logits = model([varied(*pair) for pair in batch])
            wanted = torch.tensor([labels.index(label) for _, label in batch])
            # Keep or skip matters more than which topic, or which reason to skip.
            keep_odds = logits[:, :topic_count].logsumexp(1) - logits[:, topic_count:].logsumexp(1)
            loss = functional.binary_cross_entropy_with_logits(keep_odds, torch.where(wanted < topic_count, 0.97, 0.03))
            loss += 0.5 * functional.cross_entropy(logits, wanted, label_smoothing=0.05)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
        print(f"epoch {epoch + 1} of {EPOCHS}", flush=True)
    return model


def main():
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    kept = examples("keep.txt")
    pairs = kept + examples("skip.txt") + examples("not_english.txt")
    labels = list(dict.fromkeys(label for _, label in pairs))
    model = train(pairs, labels, topic_count=len({label for _, label in kept}))
    np.savez_compressed(WEIGHTS, labels=labels, **model.arrays())


if __name__ == "__main__":
    main()
