"""Says whether a language model's fact plainly does not follow from what the user said. Every call blocks."""

from afterturn.distil.builtin.classifier import optional_classifier
from afterturn.distil.builtin.deberta import FIRST, SEPARATOR, Deberta
from afterturn.distil.builtin.loading import if_available, shared
from afterturn.distil.doubts import Support

# Low, because no language model is asked about what this refuses.
_FAIR_ABOVE = 0.015
# It was trained on short exchanges.
_MOST_TOKENS = 100

_optional_model = if_available(shared(lambda: Deberta("support")), "Only the language model checks its facts.")


def is_plainly_unsupported(doubt: Support) -> bool:
    if not (doubt.by_user and (classifier := optional_classifier()) and (model := _optional_model())):
        return False
    texts = (doubt.before + doubt.said, doubt.fact)
    said, fact = (model.tokenizer.encode(text, add_special_tokens=False).ids for text in texts)
    if len(said) + len(fact) > _MOST_TOKENS:
        return False
    chance = model.chances([FIRST, *said, SEPARATOR, *fact, SEPARATOR])[0, model.labels.index("fair")]
    return chance < _FAIR_ABOVE and all(
        classifier.sentence(text).kind != "foreign" for text in (doubt.said, doubt.fact)
    )
