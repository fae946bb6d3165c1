"""DeBERTa-v3-xsmall, as afterturn/distil/builtin/deberta.py runs it."""

import torch
from adapting import NO_DROPOUT, Trainable
from torch import nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

BASE_MODEL, REVISION = "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"
REACH = 48
LEARNING_RATE = 1.5e-3


class Deberta(Trainable):
    """Gives each token a score for each label."""

    def __init__(self, labels):
        published = AutoModelForSequenceClassification.from_pretrained(BASE_MODEL, revision=REVISION, **NO_DROPOUT)
        encoder = published.deberta.encoder
        middle = len(encoder.rel_embeddings.weight) // 2
        near = encoder.rel_embeddings.weight[middle - REACH : middle + REACH]
        encoder.rel_embeddings = nn.Embedding.from_pretrained(near)
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = REACH
        super().__init__(AutoTokenizer.from_pretrained(BASE_MODEL, revision=REVISION), published.deberta)
        self.head = nn.Linear(published.config.hidden_size, len(labels))
        # Close to the published head, which scores contradiction, entailment and neither.
        self.inference = (published.classifier.weight @ published.pooler.dense.weight / 2).detach()
        self.in_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
        for update in self.updates().values() if self.in_bfloat16 else ():
            update.frozen.to(torch.bfloat16)

    def forward(self, texts):
        """Also gives the tokenizer's output."""
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16, enabled=self.in_bfloat16):
            tokens = self.base(batch["input_ids"], attention_mask=batch["attention_mask"]).last_hidden_state
        return self.head(tokens.float()), batch

    def trained(self):
        tensors = {"head:weight": self.head.weight.T, "head:bias": self.head.bias}
        for path, layer in self.updates().items():
            tensors |= {f"{path}:down": layer.down, f"{path}:up": layer.up}
        return tensors
