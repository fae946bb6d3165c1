"""Chooses the entry for a fact: one that the store's layout already has, or else the topic's own."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass

from afterturn.distil.contract import Guidance


@dataclass(frozen=True, slots=True)
class Topic:
    description: str
    names: str
    """What others call an entry on this topic."""
    wider: str
    """The topic whose entry will do, in a layout that has none for this one."""


TOPICS = {
    "profile": Topic("Who the user is", "personal about me bio identity info", "notes"),
    "work": Topic("Work and studies", "job career employment role company team education", "profile"),
    "people": Topic("Family, friends and pets", "family friends relationships pets household", "profile"),
    "health": Topic("Health and fitness", "medical allergies fitness", "profile"),
    "food": Topic("Food and drink", "diet dietary meals cooking nutrition", "preferences"),
    "interests": Topic("Hobbies and interests", "hobbies leisure activities", "preferences"),
    "travel": Topic("Travel and trips", "trips holidays vacations", "preferences"),
    "preferences": Topic("Likes and dislikes", "prefs likes tastes", "profile"),
    "instructions": Topic("Standing requests", "style feedback rules formatting communication", "preferences"),
    "projects": Topic("Projects, plans and goals", "plans goals initiatives", "work"),
    "events": Topic("Things that happened", "history timeline life milestones", "profile"),
    "knowledge": Topic(
        "Definitions, conventions and where to look things up",
        "definitions glossary conventions domain reference data workflows processes policies",
        "work",
    ),
    "account": Topic("Plans, billing and products", "billing subscription customer orders devices", "profile"),
}
NOTES = "notes"
"""The topic of whatever the model cannot read."""
ASSISTANT = "assistant"

_ALL_TOPICS = TOPICS | {
    NOTES: Topic("", "general misc facts", ""),
    ASSISTANT: Topic("What the assistant did, decided or promised", "actions decisions promises commitments", ""),
}
_OWN_PATH = re.compile(rf"/(?:{'|'.join(_ALL_TOPICS)})(?:-part-\d+)?\.md")


class Layout:
    def __init__(self, guidance: Guidance) -> None:
        self._names = {path: _words(_file_stem(path)) for path in (*guidance.own_paths, *guidance.shared_paths)}
        self._custom = [path for path in self._names if not _OWN_PATH.fullmatch(path)]

    def place(self, text: str, topic: str) -> tuple[str, str]:
        """The fact's path, and a description in case that entry is new."""
        path = self._mentioned(text) or self._named_for(topic) or self._in_folder_for(topic) or self._wider(topic)
        path = path or posixpath.join(self._home_folder(), f"{topic}.md")
        return path, _ALL_TOPICS[topic].description if _file_stem(path) == topic else ""

    def _mentioned(self, text: str) -> str | None:
        """As /projects/kestrel.md is by "Kestrel ships in May"."""
        words = _words(text)
        return next((path for path in self._custom if self._names[path] and self._names[path] <= words), None)

    def _named_for(self, topic: str) -> str | None:
        names = _names_of(topic)
        fitting = [path for path, words in self._names.items() if words & names]
        # /food-preferences.md is about food, so it is not the place for other preferences.
        others = set().union(*(_names_of(other) for other in TOPICS if other not in (topic, "preferences")))
        return next((path for path in fitting if not self._names[path] & others), None)

    def _in_folder_for(self, topic: str) -> str | None:
        for folder in map(posixpath.dirname, self._custom):
            if _words(posixpath.basename(folder)) & _names_of(topic):
                return f"{folder}/general.md"
        return None

    def _wider(self, topic: str) -> str | None:
        if not self._custom or topic not in TOPICS:
            return None
        wider = TOPICS[topic].wider
        return self._named_for(wider) or self._wider(wider)

    def _home_folder(self) -> str:
        """The top folder, such as /memories, if the layout keeps most entries under one that is no topic's."""
        tops = Counter(posixpath.dirname(path).split("/")[1] for path in self._names)
        for top, count in tops.most_common(1):
            if count > len(self._names) / 2 and not any(_words(top) & _names_of(topic) for topic in TOPICS):
                return f"/{top}"
        return "/"


def is_about_another(path: str, text: str) -> bool:
    """Whether the entry is one person's or project's, as /people/anna.md is, and the text does not name them."""
    folder, name = _words(posixpath.basename(posixpath.dirname(path))), _words(_file_stem(path))
    in_collection = folder & (_names_of("people") | _names_of("projects") | {"contact", "client"})
    return bool(in_collection) and not name & (_words(text) | _names_of(NOTES))


def _names_of(topic: str) -> set[str]:
    return _words(f"{topic} {_ALL_TOPICS[topic].names}")


def _file_stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W\d_]{2,}", text.casefold())}
