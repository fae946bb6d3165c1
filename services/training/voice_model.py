"""The model that says, for each token of a message, whether it is the user's own."""

import torch
from adapting import BATCH, REFINING_RATE, fit
from deberta import LEARNING_RATE, Deberta
from torch.nn import functional
from voice_examples import VOICES, epoch, held_back

EPOCHS = 4
# PyTorch passes over it.
NO_LABEL = -100


class VoiceModel(Deberta):
    def __init__(self):
        super().__init__(VOICES)

    def forward(self, messages):
        """Gives the scores, and what they should say."""
        logits, batch = super().forward([message.text for message in messages])
        wanted = [
            [
                int(any(first < end <= last for first, last in message.others)) if end else NO_LABEL
                for _, end in encoding.offsets
            ]
            for message, encoding in zip(messages, batch.encodings, strict=True)
        ]
        return logits, torch.tensor(wanted)

    def loss(self, messages):
        logits, wanted = self(messages)
        return functional.cross_entropy(logits.transpose(1, 2), wanted, label_smoothing=0.01)


def report(model):
    messages = sorted(held_back(), key=lambda message: len(message.text))
    outputs = [model(messages[at : at + BATCH]) for at in range(0, len(messages), BATCH)]
    said = torch.cat([logits.argmax(2).flatten() for logits, _ in outputs])
    wanted = torch.cat([wanted.flatten() for _, wanted in outputs])
    return ", ".join(f"{name} {(said[wanted == at] == at).float().mean():.1%}" for at, name in enumerate(VOICES))


def train(*, resume):
    model = VoiceModel()
    if resume:
        model.load("voices")
    fit(model, 1 if resume else EPOCHS, epoch, report, REFINING_RATE if resume else LEARNING_RATE)
    model.save("voices", labels=VOICES)
