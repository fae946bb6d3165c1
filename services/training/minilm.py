"""all-MiniLM-L6-v2, as afterturn/distil/builtin/minilm.py runs it."""

import re

from adapting import NO_DROPOUT, Trainable
from torch import nn
from transformers import AutoModel, AutoTokenizer

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class MiniLM(Trainable):
    """A subclass adds `heads`."""

    def __init__(self):
        # Fused attention is the slower one on a CPU.
        base = AutoModel.from_pretrained(BASE_MODEL, **NO_DROPOUT, attn_implementation="eager")
        super().__init__(AutoTokenizer.from_pretrained(BASE_MODEL), base)
        # Four token types: the first text or the second, and whether the other text has the token too.
        types = base.embeddings.token_type_embeddings.weight
        base.embeddings.token_type_embeddings = nn.Embedding.from_pretrained(types.repeat(2, 1), freeze=False)

    def read(self, texts):
        """Each of `texts` is a string or a pair of them. Gives the tokens' vectors, and the tokenizer's output."""
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        ids, sides, real = batch["input_ids"], batch["token_type_ids"], batch["attention_mask"]
        shared = (ids[:, :, None] == ids[:, None]) & (sides[:, :, None] != sides[:, None]) & (real[:, None] == 1)
        tokens = self.base(ids, attention_mask=real, token_type_ids=sides + 2 * shared.any(2)).last_hidden_state
        return tokens, batch

    def trained(self):
        """Each update is named for the ONNX node whose matrix it changes."""
        tensors = {"token_types": self.base.embeddings.token_type_embeddings.weight}
        for head, layer in self.heads.items():
            tensors |= {f"{head}:weight": layer.weight.T, f"{head}:bias": layer.bias}
        for path, layer in self.updates().items():
            node = "/" + re.sub(r"\.(?!\d)", "/", path) + "/MatMul"
            tensors |= {f"{node}:down": layer.down, f"{node}:up": layer.up}
        return tensors


def mean(tokens, mask):
    return (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
