"""The model that says whether a language model's note follows from what the user said."""

import torch
from adapting import BATCH, REFINING_RATE, fit
from deberta import Deberta
from support_examples import VERDICTS, epoch, held_back
from torch.nn import functional

EPOCHS = 2


class SupportModel(Deberta):
    def __init__(self):
        super().__init__(VERDICTS)
        contradiction, entailment, neither = self.inference
        with torch.no_grad():
            self.head.weight.copy_(torch.stack([(contradiction + neither) / 2, entailment]))

    def forward(self, pairs):
        return super().forward([pair.text for pair in pairs])[0][:, 0]

    def loss(self, pairs):
        wanted = torch.tensor([VERDICTS.index(pair.verdict) for pair in pairs])
        return functional.cross_entropy(self(pairs), wanted)


def report(model):
    pairs = held_back()
    chances = torch.cat([model(pairs[at : at + BATCH]).softmax(1)[:, 1] for at in range(0, len(pairs), BATCH)])
    unsupported, fair = (chances[[pair.verdict == verdict for pair in pairs]] for verdict in VERDICTS)
    return "; ".join(
        f"above {bar}, {(fair > bar).float().mean():.1%} of fair and {(unsupported > bar).float().mean():.1%} of others"
        for bar in (0.01, 0.03, 0.5, 0.97, 0.99)
    )


def train(*, resume):
    model = SupportModel()
    if resume:
        model.load("support")
    # The published model knows entailment already, so it is only refined.
    fit(model, 1 if resume else EPOCHS, epoch, report, REFINING_RATE)
    model.save("support", labels=VERDICTS)
