"""The phones' votes on lessons' questions."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Question:
    number: int
    text: str
    options: list[str]
    cast: dict[int, int] = field(default_factory=dict)
    """By student, an option from 0."""
    tally: list[int] | None = None
    """None while the vote is open, so that nobody follows the crowd."""


class Votes:
    def __init__(self) -> None:
        self.current: Question | None = None
        self._asked: dict[tuple[str, ...], Question] = {}

    def ask(self, text: str, options: list[str], is_open: bool) -> None:
        """Show a question, or none if `text` is empty. One asked before keeps its votes."""
        self.current = None
        if text:
            new = Question(len(self._asked) + 1, text, options)
            self.current = question = self._asked.setdefault((text, *options), new)
            cast = list(question.cast.values())
            question.tally = None if is_open else [cast.count(n) for n in range(len(options))]

    def takes(self, number: int, option: int) -> bool:
        """Whether the question with this number is open, and has such an option."""
        question = self.current
        if question is None or question.tally is not None:
            return False
        return question.number == number and 0 <= option < len(question.options)

    def cast(self, student: int, option: int) -> None:
        assert self.current
        self.current.cast[student] = option
