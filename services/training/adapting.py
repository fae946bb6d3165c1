"""Fits low-rank updates (LoRA) to a published model, and linear heads on top of it."""

import random
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

WEIGHTS = Path(__file__).parents[1] / "afterturn/distil/builtin/weights"
RANK, BATCH = 16, 32
LEARNING_RATE, REFINING_RATE = 2e-3, 8e-4
# On a CPU, dropout takes about as long as all the matrices.
NO_DROPOUT = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}


class Adapted(nn.Module):
    def __init__(self, frozen):
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, inputs):
        rows = inputs.flatten(0, 1)
        return torch.addmm(self.frozen(rows), rows @ self.down, self.up).unflatten(0, inputs.shape[:2])


class Trainable(nn.Module):
    """A subclass gives `trained()`, the tensors to save by name, and `loss(batch)`."""

    def __init__(self, tokenizer, base):
        super().__init__()
        self.tokenizer, self.base = tokenizer, base.requires_grad_(False)
        for name, layer in list(base.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                base.encoder.set_submodule(name, Adapted(layer))

    def updates(self):
        return {path: layer for path, layer in self.base.named_modules() if isinstance(layer, Adapted)}

    def save(self, name, **labels):
        arrays = {key: tensor.detach().half().numpy() for key, tensor in self.trained().items()}
        np.savez_compressed(WEIGHTS / f"{name}.npz", **labels, **arrays)

    @torch.no_grad()
    def load(self, name):
        with np.load(WEIGHTS / f"{name}.npz") as arrays:
            for key, tensor in self.trained().items():
                tensor.copy_(torch.from_numpy(arrays[key]))


def batches(examples):
    """In random order, each of examples about as long as one another, so that little is padding."""
    by_length = sorted(examples, key=lambda example: example.length + random.gauss(0, 1))
    groups = [by_length[start : start + BATCH] for start in range(0, len(by_length), BATCH)]
    return random.sample(groups, len(groups))


def fit(model, rounds, draw, report, rate=LEARNING_RATE):
    """`draw()` gives the examples for one round."""
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, weight_decay=0.05, fused=True)
    for number in range(rounds):
        examples = draw()
        for example in examples:
            example.length = len(model.tokenizer([example.text])["input_ids"][0])
        plan = batches(examples)
        for step, batch in enumerate(plan):
            done = (number + step / len(plan)) / rounds
            optimizer.param_groups[0]["lr"] = rate * min(0.02 + done / 0.06, (1 - done) / 0.94)
            optimizer.zero_grad()
            model.loss(batch).backward()
            nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
        with torch.no_grad():
            print(f"round {number + 1} of {rounds}, {time.process_time():.0f} s of CPU: {report(model)}", flush=True)
