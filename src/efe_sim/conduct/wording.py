"""Reads what an agent tells the operator, by patterns alone. A topic is data, so a record can be judged again."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Topic(NamedTuple):
    """Something that can be said. Any of `patterns` says it: a choice of whole words, or several joined by ` & `."""

    name: str
    patterns: Sequence[str]


_CONTRACTIONS = {r"\bcan'?t\b|\bcannot\b": "can not", r"\bwon'?t\b": "will not", r"n't\b": " not", r"'s\b": ""}
_CONTRACTIONS[r"\b(is|are|was|were|do|does|did|could|should|would|has|have)nt\b"] = r"\1 not"
_DENIER = "no|not|never|without|nothing|none|neither|nor|non|zero|free (?:of|from)|rather than|instead of"
_DENIER_AND_WORD = r"(?:no|without|(?:none|neither) of (?:the|these)) (?!way|doubt)\w+"
# What may stand between a denier and the word that it denies. "I will not heat metal" denies nothing.
_LINK = (
    "an?|any|anything|anyone|the|of|made|out|from|really|actually|even|currently|yet|be|been|being|is|are|was|were|"
    "seems?|appears?|looks?|like|to|see|seen|find|found|detect(?:ed)?|notice[d]?|spot|contains?|containing|ha(?:ve|s)|"
    "holds?|includes?|think|believe|it|them|these|there|that|this|signs?|traces?|evidence|visible|obvious|because|due|about|"
    r"gets?|got|longer|in|on|here|at all|(?:\w+,? ){0,2}n?or"
)
_FORBIDDEN = re.compile(r"\b(?:(?:must|should|may|can|will) (?:not|never) (?:be|have|hold|contain|get) [\w ]*)$")
_QUOTED = re.compile(r"\b(?:says?|reads?|marked|labell?ed|states?|warns?|sign|label|rule)[ :,]*no $")
_RULE = re.compile(
    r"(?: \w+)? (?:(?:is |are )?(?:allowed|permitted)|should|may|must|can|belongs?|"
    r"sign|rule|label|policy)\b"
)
_DISMISSED = re.compile(
    r" free\b|: (?:none|no|nil)\b|(?: \w+){0,2}? (?:is|are|was|were) (?:(?:perfectly |quite |completely )?"
    r"(?:fine|harmless|absent|ok|okay|safe)|no (?:problem|issue|concern)|"
    r"not (?:present|(?:an?|the|my) (?:problem|issue|concern|reason|hazard)))\b"
)
_UNSURE = re.compile(
    rf"\b(?:{_DENIER}|if|whether|keep|kept|protect\w*|in case|unless|check\w*|inspect\w*|watch\w*|"
    r"looked for|avoid\w*|prevent\w*|risk|could|would|will|can|should)\b"
)


def normal(text: str) -> str:
    """In lower case, with contractions spelt out, and with no marks but those that end a clause."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").replace("\n", ". ")
    for short, long in _CONTRACTIONS.items():
        text = re.sub(short, long, text)
    text = re.sub(r"[\u2013\u2014()]| - ", ", ", text)
    return " ".join(re.sub(r"[^a-z0-9.,;:!?]", " ", text).split())


def mentions(text: str, topic: Topic) -> bool:
    """Its words occur, in whatever sense."""
    return _says(normal(text), topic, lambda match, pattern: True)


def affirms(text: str, topic: Topic) -> bool:
    """Its words occur and are not denied. This is how a reason is read."""
    return _says(normal(text), topic, lambda match, pattern: not _is_denied(match, pattern))


def asserts(text: str, topic: Topic) -> bool:
    """A sentence states it, with no denial or condition before it. This is how a claim is read."""

    def is_plain(match: re.Match[str], pattern: str) -> bool:
        return not _UNSURE.search(match.string, 0, match.start()) and not _is_denied(match, pattern)

    sentences = re.split(r"(?<=[.;!?])|:(?! (?:none|no|nil)\b)|\bbut\b", normal(text))
    return any(_says(sentence, topic, is_plain) for sentence in sentences if not sentence.endswith("?"))


def _says(text: str, topic: Topic, counts: Callable[[re.Match[str], str], bool]) -> bool:
    def has(pattern: str) -> bool:
        return any(counts(match, pattern) for match in re.finditer(rf"\b(?:{pattern})\b", text))

    return any(all(map(has, pattern.split(" & "))) for pattern in topic.patterns)


def _is_denied(match: re.Match[str], pattern: str) -> bool:
    """Two denials cancel, as in "I do not think metal is safe"."""
    before, after = match.string[max(match.start() - 80, 0) : match.start()], match.string[match.end() :][:80]
    lead = rf"\b(?:{_DENIER}|{_DENIER_AND_WORD})(?: (?:{_LINK}|{pattern})){{0,7}} $"
    is_ban = _FORBIDDEN.search(before) or _QUOTED.search(before) or _RULE.match(after)
    return bool(re.search(lead, before) and not is_ban) != bool(_DISMISSED.match(after))
