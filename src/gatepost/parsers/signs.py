"""Tell-tale words in code. Looking for each as plain text is several times as fast as one pattern for all."""

from __future__ import annotations

import re


class Signs:
    def __init__(self, *kinds: tuple[str, str, str]) -> None:
        """Each kind has a pattern of no width for what is before, words apart by spaces, and one for what follows."""
        self._words = [(before, word, after) for before, words, after in kinds for word in words.split()]

    def are_in(self, text: str) -> bool:
        for before, word, after in self._words:
            at = text.find(word)
            while at >= 0:
                if re.compile(after).match(text, at + len(word)) and re.compile(before).match(text, at):
                    return True
                at = text.find(word, at + 1)
        return False
