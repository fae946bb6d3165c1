"""The model that says what a later statement does to an earlier one."""

import torch
from adapting import REFINING_RATE, fit
from deberta import LEARNING_RATE, Deberta
from pair_examples import RELATIONS, epoch
from screen_model import report
from torch.nn import functional

EPOCHS = 2


class PairModel(Deberta):
    def __init__(self):
        super().__init__(RELATIONS)
        with torch.no_grad():
            self.head.weight.copy_(self.inference.flip(0))

    def forward(self, pairs):
        return super().forward([pair.text for pair in pairs])[0][:, 0]

    def loss(self, pairs):
        wanted = torch.tensor([RELATIONS.index(pair.relation) for pair in pairs])
        return functional.cross_entropy(self(pairs), wanted, label_smoothing=0.02)


def train(*, resume):
    model = PairModel()
    if resume:
        model.load("pairs")
    fit(model, 1 if resume else EPOCHS, epoch, report, REFINING_RATE if resume else LEARNING_RATE)
    model.save("pairs", labels=RELATIONS)
