"""The quick model that says which pairs of statements are worth showing to the pair model."""

import torch
from adapting import BATCH, REFINING_RATE, fit
from minilm import MiniLM, mean
from pair_examples import RELATIONS, drawn, drawn_with_stories, held_back
from torch import nn
from torch.nn import functional

ROUNDS, PAIRS_PER_ROUND = 6, 8500


class ScreenModel(MiniLM):
    def __init__(self):
        super().__init__()
        self.heads = nn.ModuleDict({"relation": nn.Linear(3 * self.base.config.hidden_size, len(RELATIONS))})
        self.errors = {}

    def forward(self, pairs):
        tokens, batch = self.read([pair.text for pair in pairs])
        second = batch["token_type_ids"]
        earlier, later = mean(tokens, batch["attention_mask"] - second), mean(tokens, second)
        return self.heads["relation"](torch.cat([earlier, later, earlier * later], 1))

    def loss(self, pairs):
        wanted = torch.tensor([RELATIONS.index(pair.relation) for pair in pairs])
        logits = self(pairs)
        for pair, right in zip(pairs, logits.softmax(1)[range(len(pairs)), wanted].tolist(), strict=True):
            self.errors[pair.wording] = (self.errors.get(pair.wording, 0.5) + 2 * (1 - right)) / 3
        return functional.cross_entropy(logits, wanted, label_smoothing=0.02)


def report(model):
    pairs = held_back()
    chances = torch.cat([model(pairs[at : at + BATCH]).softmax(1) for at in range(0, len(pairs), BATCH)])
    ends, both = (
        chances[[pair.relation == kind for pair in pairs], RELATIONS.index("ends")] for kind in ("ends", "both")
    )
    return "; ".join(
        f"above {bar}, {(ends > bar).float().mean():.0%} end and {(both <= bar).float().mean():.1%} both stay"
        for bar in (0.5, 0.8, 0.9, 0.95)
    )


def train(*, resume):
    model = ScreenModel()
    if resume:
        model.load("screen")
    else:
        fit(model, ROUNDS, lambda: drawn(PAIRS_PER_ROUND, model.errors), report)
    # The pairs so far are mostly corrections and their near misses. Most neighbours in a real memory are neither.
    fit(model, 2, lambda: drawn_with_stories(PAIRS_PER_ROUND * 3 // 4, model.errors), report, REFINING_RATE)
    model.save("screen", relations=RELATIONS)
