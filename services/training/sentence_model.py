"""The model that says what kind of sentence a text is, whose words are near it, and where it falls into parts."""

import torch
from adapting import BATCH, REFINING_RATE, fit
from minilm import MiniLM, mean
from sentence_examples import KINDS, OPEN_KINDS, TOPICS, VOICES, epoch, held_back, short_epoch
from torch import nn
from torch.nn import functional

EPOCHS, SHORT_EPOCHS = 4, 3
MARKS = ("standing", "temporary")
SIZES = {"kind": len(KINDS), "voice": len(VOICES), "standing": 2, "temporary": 2, "cut": 2, "meaning": 384}


class SentenceModel(MiniLM):
    def __init__(self):
        super().__init__()
        self.heads = nn.ModuleDict({name: nn.Linear(self.base.config.hidden_size, n) for name, n in SIZES.items()})
        nn.init.eye_(self.heads["meaning"].weight)
        self.meanings = {}

    @torch.no_grad()
    def note_meanings(self, texts):
        """Training would make all sentences of a kind alike. One head keeps what each meant to the base model."""
        texts = sorted(texts, key=lambda text: (len(text), text))
        for at in range(0, len(texts), BATCH):
            tokens, batch = self.read(texts[at : at + BATCH])
            self.meanings.update(zip(texts[at : at + BATCH], mean(tokens, batch["attention_mask"]), strict=True))

    def forward(self, examples):
        tokens, batch = self.read([example.text for example in examples])
        whole = mean(tokens, batch["attention_mask"])
        return {name: head(tokens if name == "cut" else whole) for name, head in self.heads.items()}, batch

    def loss(self, examples):
        logits, batch = self(examples)
        chances = logits["kind"].log_softmax(1)
        allowed = _allowed(examples)
        loss = -chances.masked_fill(~allowed, -1e4).logsumexp(1).mean() * 0.6 - 0.02 * chances.mean()
        # Keep or skip matters more than which topic, or which reason to skip.
        is_topic = torch.arange(len(KINDS)) < len(TOPICS)
        side = torch.where(is_topic, allowed[:, is_topic].any(1, True), allowed[:, ~is_topic].any(1, True))
        loss -= chances.masked_fill(~side, -1e4).logsumexp(1).mean()
        for name in ("voice", *MARKS):
            wanted = _wanted(examples, name)
            loss += functional.cross_entropy(logits[name], wanted, reduction="sum", label_smoothing=0.01) / BATCH
        if known := [row for row, example in enumerate(examples) if example.original in self.meanings]:
            before = torch.stack([self.meanings[examples[row].original] for row in known])
            loss += 2 * (1 - functional.cosine_similarity(logits["meaning"][known], before)).sum() / BATCH
        cuts = _cut_tokens(examples, batch)
        return loss + functional.cross_entropy(logits["cut"].transpose(1, 2), cuts, reduction="sum") / BATCH / 2


def _allowed(examples):
    return torch.tensor([[kind in OPEN_KINDS.get(each.kind, [each.kind]) for kind in KINDS] for each in examples])


def _wanted(examples, name):
    """PyTorch passes over -100."""
    values = [getattr(example, name) for example in examples]
    return torch.tensor([-100 if v is None else VOICES.index(v) if name == "voice" else int(v) for v in values])


def _cut_tokens(examples, batch):
    wanted = torch.full_like(batch["input_ids"], -100)
    for row, example in enumerate(examples):
        if example.cuts is not None:
            starts = [start for start, end in batch.encodings[row].offsets if end]
            wanted[row, 1 : len(starts) + 1] = 0
            for cut in example.cuts:
                # A part begins with its first word, which may be "and", and never with a comma or a dash.
                words = (at for at, start in enumerate(starts, 1) if start >= cut and example.text[start].isalnum())
                wanted[row, next(words, 0)] = 1
    return wanted


def report(model):
    examples = held_back()
    outputs = [model(examples[at : at + BATCH])[0] for at in range(0, len(examples), BATCH)]
    logits = {name: torch.cat([output[name] for output in outputs]) for name in ("kind", "voice", *MARKS)}
    allowed, kept = _allowed(examples), logits["kind"].softmax(1)[:, : len(TOPICS)].sum(1) > 0.5
    may_keep, may_skip = allowed[:, : len(TOPICS)].any(1), allowed[:, len(TOPICS) :].any(1)
    right = {
        "kept": kept[~may_skip],
        "skipped": ~kept[~may_keep],
        "topic": allowed.gather(1, logits["kind"][:, : len(TOPICS)].argmax(1, True))[~may_skip & (allowed.sum(1) == 1)],
    }
    for name in ("voice", *MARKS):
        wanted = _wanted(examples, name)
        right[name] = (logits[name].argmax(1) == wanted)[wanted >= 0]
    return ", ".join(f"{name} {hits.float().mean():.1%}" for name, hits in right.items())


def train(*, resume):
    model = SentenceModel()
    model.note_meanings({example.original for example in (short_epoch if resume else epoch)() if example.original})
    if resume:
        model.load("sentences")
    else:
        fit(model, EPOCHS, epoch, report)
    fit(model, SHORT_EPOCHS, short_epoch, report, REFINING_RATE)
    model.save("sentences", kinds=KINDS, voices=VOICES)
