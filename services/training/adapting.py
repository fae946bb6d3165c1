"""Fits low-rank updates (LoRA) to all-MiniLM-L6-v2, and linear heads on top of it."""

import random
import re
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

WEIGHTS = Path(__file__).parents[1] / "afterturn/distil/builtin/weights"
BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RANK, BATCH = 16, 32
LEARNING_RATE, REFINING_RATE = 2e-3, 8e-4


class Adapted(nn.Module):
    def __init__(self, frozen):
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, inputs):
        rows = inputs.flatten(0, 1)
        return torch.addmm(self.frozen(rows), rows @ self.down, self.up).unflatten(0, inputs.shape[:2])


class Encoder(nn.Module):
    """A subclass adds `heads` and `loss(batch)`."""

    def __init__(self):
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
        # On a CPU, dropout and fused attention each take about as long as all the matrices.
        self.base = AutoModel.from_pretrained(
            BASE_MODEL, hidden_dropout_prob=0, attention_probs_dropout_prob=0, attn_implementation="eager"
        )
        self.base.requires_grad_(False)
        for name, layer in list(self.base.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                self.base.encoder.set_submodule(name, Adapted(layer))
        # Four token types: the first text or the second, and whether the other text has the token too.
        types = self.base.embeddings.token_type_embeddings.weight
        self.base.embeddings.token_type_embeddings = nn.Embedding.from_pretrained(types.repeat(2, 1), freeze=False)

    def read(self, texts):
        """Each of `texts` is a string or a pair of them. Gives the tokens' vectors, and the tokenizer's output."""
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        ids, sides, real = batch["input_ids"], batch["token_type_ids"], batch["attention_mask"]
        shared = (ids[:, :, None] == ids[:, None]) & (sides[:, :, None] != sides[:, None]) & (real[:, None] == 1)
        tokens = self.base(ids, attention_mask=real, token_type_ids=sides + 2 * shared.any(2)).last_hidden_state
        return tokens, batch

    def save(self, name, **labels):
        arrays = {key: tensor.detach().half().numpy() for key, tensor in self._trained().items()}
        np.savez_compressed(WEIGHTS / f"{name}.npz", **labels, **arrays)

    @torch.no_grad()
    def load(self, name):
        with np.load(WEIGHTS / f"{name}.npz") as arrays:
            for key, tensor in self._trained().items():
                tensor.copy_(torch.from_numpy(arrays[key]))

    def _trained(self):
        """Each update is named for the ONNX node whose matrix it changes."""
        tensors = {"token_types": self.base.embeddings.token_type_embeddings.weight}
        for head, layer in self.heads.items():
            tensors |= {f"{head}:weight": layer.weight.T, f"{head}:bias": layer.bias}
        for path, layer in self.base.named_modules():
            if isinstance(layer, Adapted):
                node = "/" + re.sub(r"\.(?!\d)", "/", path) + "/MatMul"
                tensors |= {f"{node}:down": layer.down, f"{node}:up": layer.up}
        return tensors


def mean(tokens, mask):
    return (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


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
