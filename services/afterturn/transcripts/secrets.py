"""Finds secrets: vendors' tokens with Kingfisher, offline, and those told in prose with rules of our own."""

import re
import threading
from collections import deque
from collections.abc import Iterator
from itertools import groupby

from cachetools import cached
from kingfisher_sdk import Scanner

from afterturn.transcripts.sentences import Span, clause_spans, sentence_spans
from afterturn.transcripts.words import NEGATION

_PASSWORD = (
    r"(?:\b(?:pass ?(?:word|phrase|code)|passwd|pwd?|(?-i:PIN)(?: code| number)?|pin (?:code|number)|(?<=my )pin|cvv"
    r"|(?<=my )pass(?= is)"
    r"|(?:seed|recovery) phrase|(?:api|access|secret|private|license)[ _-]?key|(?:api|access|auth|bearer)[ _-]?token"
    r"|client[ _-]secret|(?:security|door|gate|alarm|access|recovery|verification|2fa) code|ssn|social security number"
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
_MENTIONS_PASSWORD = re.compile(_PASSWORD, re.IGNORECASE)
_MENTIONS_ACCESS = re.compile(
    r"\b(?:key|token|secret|credentials?|creds|pass|log ?in|sign in|klíč|schlüssel|clé|clave|chave|ключ|токен)\b",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"[A-Za-z0-9!#$%&*+=@^~_/.:-]+")
_ADDRESS = re.compile(r"://|^[/~.]|\.[a-z]{2,}$|^\d+(?:st|nd|rd|th|[ap]m|-[a-z]+)$")
_PLAIN_NAME = re.compile(r"[A-Z]+-\d+|[a-z]+\d{0,2}(?:[-_./](?:[a-z]+\d{0,2}|\d{1,2}[a-z]?))+")
_RANDOM = re.compile(r"(?=(?:.*?[a-z][A-Z]){3})(?=(?:.*?\d[A-Za-z]){2})[\w+=-]{24,}")
_BARE_ANSWER = re.compile(r"(?!(?i:thanks))[!-~]{4,}")
# A statement, and the words that tie it to a secret in the same clause.
_LEAD_IN = re.compile(
    r"(?P<statement>(?:\S+ +){3,}?\S+?)(?<! is)(?<! are)"
    r"(?:(?:[,:] *| +(?:--|because|via|through|from|to|at|on) +)(?:(?:the|my|our) +(?:\S+ +)?)?| +(?:the|my|our) +)"
)
_REMEMBERED = 100


class SecretFilter:
    """Reads the turns of a conversation in order, so it also knows a secret that is asked for or repeated."""

    def __init__(self) -> None:
        self._known: deque[str] = deque(maxlen=_REMEMBERED)
        self._was_asked = False

    def safe_sentences(self, text: str) -> list[str]:
        """The text's sentences, verbatim, less every clause that holds a secret."""
        sentences = list(sentence_spans(text))
        hidden = bytearray(len(text))
        for start, end in self._secrets(text, sentences):
            hidden[start:end] = b"\1" * (end - start)
        return [text[start:end] for sentence in sentences for start, end in _safe_runs(text, sentence, hidden)]

    def _secrets(self, text: str, sentences: list[Span]) -> Iterator[Span]:
        found = list(_scan(text))
        if self._was_asked and _BARE_ANSWER.fullmatch(text):
            found.append((0, len(text)))
        expecting = self._was_asked
        for start, end in sentences:
            mentioned = bool(_MENTIONS_PASSWORD.search(text, start, end))
            found += _odd_tokens(text, start, end, near_password=mentioned or expecting)
            expecting = mentioned and not any(start <= at < end for at, _ in found[-_REMEMBERED:])
        self._was_asked = not found and bool(_MENTIONS_PASSWORD.search(text))
        yield from found
        for start, end in found:
            value = text[start:end].strip("\"'`")
            if len(value) >= 4 and not (value.isalpha() and len(value) < 7) and value not in self._known:
                self._known.append(value)
        for value in self._known:
            yield from (repeat.span() for repeat in re.finditer(re.escape(value), text))


def holds_secret(text: str) -> bool:
    near_password = bool(_MENTIONS_PASSWORD.search(text))
    return any(_scan(text)) or any(_odd_tokens(text, 0, len(text), near_password=near_password))


@cached({}, condition=threading.Condition())
def _scanner() -> Scanner:
    """Built once however many threads ask: each copy takes 40 MB."""
    return Scanner()


def _scan(text: str) -> Iterator[Span]:
    utf8 = text.encode()
    for finding in _scanner().scan(utf8):
        if finding.visible:
            place = finding.to_dict()["location"]
            start, end = (len(utf8[: place[edge]].decode(errors="ignore")) for edge in ("start_offset", "end_offset"))
            yield start, end
    for rule in _RULES:
        yield from (match.span("secret") for match in rule.finditer(text))


def _odd_tokens(text: str, start: int, end: int, *, near_password: bool) -> Iterator[Span]:
    """Words that look made up. The closer the talk is to passwords, the less odd they need to be."""
    near_access = _MENTIONS_ACCESS.search(text, start, end)
    for match in _TOKEN.finditer(text, start, end):
        token = match[0].rstrip(".:")
        mixed = re.search(r"[A-Za-z]", token) and re.search(r"\d|[!#$%&*@^]\w", token) and not _ADDRESS.search(token)
        if (
            (near_password and len(token) >= 6 and (mixed or token.isdigit()))
            or (near_access and len(token) >= 7 and mixed and not _PLAIN_NAME.fullmatch(token))
            or (mixed and _RANDOM.match(token[:64]))
        ):
            yield match.start(), match.start() + len(token)


def _safe_runs(text: str, sentence: Span, hidden: bytearray) -> Iterator[Span]:
    if hidden.find(1, *sentence) < 0:
        yield sentence
        return
    yield from _lead_in(text, next(clause_spans(text, *sentence)), hidden)
    for safe, run in groupby(clause_spans(text, *sentence), key=lambda clause: hidden.find(1, *clause) < 0):
        clauses = list(run)
        if safe and text[clauses[0][0] : clauses[-1][1]].strip():
            yield clauses[0][0], clauses[-1][1]


def _lead_in(text: str, clause: Span, hidden: bytearray) -> Iterator[Span]:
    """Of "We deploy on Mondays to postgres://…", the part before the secret and before any talk of it."""
    start, secret = clause[0], hidden.find(1, *clause)
    if secret < 0:
        return
    mentions = (rule.search(text, start, secret) for rule in (_MENTIONS_PASSWORD, _MENTIONS_ACCESS))
    end = min([text.rfind(" ", start, secret) + 1, *(mention.start() for mention in mentions if mention)])
    # Cut short, "Never send the invoices to …" would forbid too much.
    if (found := _LEAD_IN.fullmatch(text, start, end)) and not NEGATION.search(found["statement"]):
        yield found.span("statement")
