"""Number words and denials, which dates, secrets and distillers all need to recognise."""

import re

NUMBER_WORDS = {
    word: value
    for values, words in (
        (range(13), "zero one two three four five six seven eight nine ten eleven twelve"),
        (range(13, 20), "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"),
        (range(20, 101, 10), "twenty thirty forty fifty sixty seventy eighty ninety hundred"),
    )
    for value, word in zip(values, words.split(), strict=True)
}
NEGATION = re.compile(
    r"\b(?:not|no|never|none|nor|neither|without|cannot|dont|doesnt|stopped|quit|avoid\w*|dislike\w*|hate[sd]?"
    r"|nicht|kein\w*|nie|ohne|pas|jamais|sans|nunca|sin|não|sem|non|niet|geen|nikdy|bez|не|нет|без"
    r"|ne(?:ní|js\w+|m[áaůu]\w*|j[íi]\w*|ch[ct]\w+|rad\w*|p[io]\w+|sn\w+|bydl\w+)?)\b|n['’]t\b|[不没沒别別]|ない|ません|않",
    re.IGNORECASE,
)
