"""Secrets that one text gives away by itself: vendors' tokens (with Kingfisher, offline), cards, and prose."""

import re
import threading
from collections.abc import Iterator
from itertools import chain, pairwise

from cachetools import cached
from kingfisher_sdk import Scanner

from afterturn.transcripts.sentences import Span

_PASSWORD = (
    r"(?:\b(?:pass ?(?:word|phrase|code)|passwd|pwd?|(?-i:PIN)(?: code| number)?|pin (?:code|number)|(?<=my )pin|cvv"
    r"|(?<=my )pass(?= is)"
    r"|(?:seed|recovery) phrase|(?:api|access|secret|private|license)[ _-]?key|(?:api|access|auth|bearer)[ _-]?token"
    r"|client[ _-]secret|(?:security|door|gate|alarm|access|recovery|verification|2fa) code|ssn|social security number"
    r"|t?otp|cvc|card number|(?:one[ -]time|single[ -]use|log[ -]?in|sign[ -]in|sms|mfa|two[ -]factor|backup"
    r"|authenticat(?:ion|or)|(?:[4-8]|four|five|six|eight)[ -]digit) code"
    r"|hesl[oe]m?|hasło|\w{0,12}(?:passwort|kennwort|wachtwoord|lösenord)"
    r"|mot de passe|contraseña|senha|şifrem?|пароль)\b"
    r"|密码|密碼|口令|密钥|パスワード|暗証番号|비밀번호)"
    r"(?![ -](?:manager|policy|policies|reset|rotation|field|length|rules?|expiry|page|prompt|hash\w*|login|auth\w*)\b)"
)
_WHICH = (
    r"(?:\s+(?:for|to|of|on|at|in|I|we|you|that|which|k|ke|do|pro|na|für|de|du|da|para|от)(?:\s+\S{1,80}){1,5}?"
    r"|,[^,.\n]{1,40},)?"
)
_IS = (
    r"(?:\s+(?:(?:is|was|has been|got) (?:now )?(?:set|reset|changed|updated) to|is|was|will be|equals"
    r"|je|zní|jest|to jest|ist|lautet|est|es|é|è|är)\b:?|['’]s\b|\s+[-–]\s|\s*(?:[:=：—]|[是为為は는]))"
    r"\s*+(?:(?:now|still|just|always|the word)\s++)?+"
)
_NOT_A_VALUE = (
    r"(?:an?|the|my|our|in|on|at|not|no|too|very|always|never|only|also|just|being|under|what|where|same|kept|set|sent"
    r"|stored|saved|changed|rotated|required|needed|expired|managed|shared|wrong|weak|long|missing|invalid|incorrect)\s"
)
_VALUE = r"""(?P<secret>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[a-z]+(?: [a-z]+)+|[^\s，。；]*[^\s，。；,;.])"""
_RULES = [
    re.compile(rule, re.IGNORECASE)
    for rule in (
        rf"{_PASSWORD}{_WHICH}{_IS}(?!{_NOT_A_VALUE}){_VALUE}",
        rf"\b(?:set|reset|changed?|updated?)\b[^.\n]{{0,30}}{_PASSWORD}\s+to\s+(?!{_NOT_A_VALUE}){_VALUE}",
        rf"(?P<secret>(?<!\S)\S{{4,80}}) (?:is|as) (?:my|the|our) (?:\w+ )?{_PASSWORD}(?=[.,;!\n]|\s*$|\s+for\b)",
        rf"(?:\b(?:with|using|use|and)|,) (?:the )?pass(?:word|phrase) (?!{_NOT_A_VALUE}|(?:for|and|or|to|is|of)\s)"
        r"(?P<secret>\S{4,})",
        rf"{_PASSWORD}\s+(?P<secret>\d{{3,}}|[\"'`]\S+)",
        r"://[^\s/:@]{0,200}:(?!\d+/)(?P<secret>\S{1,200})@",
        r"(?:password|passwd|[_-]pass|[_-]pwd|secret|token|api_?key|(?:access|secret|private|account)_?key|[?&](?:key|sig))"
        r"""["']?(?:=|["']:\s*|\s=\s|:\s(?=\S*\d))["']?(?P<secret>[^\s"'&$<{][^\s"'&]{3,})""",
        r"(?:--password[ =]|\b(?:curl|http)\b[^\n]{0,200}? (?:-u|--user) [^\s:]+:|\bmysql\b[^\n]{0,200}? -p)"
        r"(?P<secret>\S+)",
        r"\b(?:bearer|authorization: basic)\s+(?P<secret>(?=\S*[\d=])[\w.~+/=-]{12,})",
        r"(?<![\w-])(?P<secret>(?:sk|rk|gh[pousr]|github_pat|glpat|xox[abprs]|hf|whsec)[-_](?=[\w-]*\d|[\w-]{20})[\w-]{6,})",
        r"(?<![\w-])(?P<secret>(?-i:sk-[\w-]{10,}|AKIA[A-Z0-9]{16}|dapi[0-9a-f]{32}"
        r"|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*))",
        r"(?P<secret>-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]*-----|\Z))",
        r"\b(?:card|visa|mastercard|amex)\b\D{0,30}(?P<secret>\d(?:[ -]?\d){12,18})\b",
    )
]
MENTIONS_PASSWORD = re.compile(_PASSWORD, re.IGNORECASE)
# As printed on a card: four groups of four, or 4-6-5 for American Express and 4-6-4 for Diners Club.
_CARD_NUMBER = re.compile(
    r"(?<![\w.-])(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d\d(?:[ -]?\d{4}){3}|3[04678]\d\d[ -]?\d{6}[ -]?\d{4,5})(?![\w-])"
)


def secret_spans(text: str) -> Iterator[Span]:
    yield from _vendor_tokens(text)
    yield from (card.span() for card in _CARD_NUMBER.finditer(text) if _passes_luhn_check(card[0]))
    for rule in _RULES:
        yield from (match.span("secret") for match in rule.finditer(text))


@cached({}, condition=threading.Condition())
def _scanner() -> Scanner:
    """Built once however many threads ask: each copy takes 40 MB."""
    return Scanner()


def _vendor_tokens(text: str) -> list[Span]:
    utf8 = text.encode()
    places = [finding.to_dict()["location"] for finding in _scanner().scan(utf8) if finding.visible]
    byte_spans = [(place["start_offset"], place["end_offset"]) for place in places]
    # Kingfisher counts bytes. Going from each offset to the next decodes the text only once.
    characters = {0: 0}
    for earlier, offset in pairwise(sorted({0, *chain.from_iterable(byte_spans)})):
        characters[offset] = characters[earlier] + len(utf8[earlier:offset].decode(errors="ignore"))
    return [(characters[start], characters[end]) for start, end in byte_spans]


def _passes_luhn_check(number: str) -> bool:
    digits = [int(each) for each in reversed(number) if each.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(digit * 2, 10)) for digit in digits[1::2])) % 10 == 0
