"""The mark for one answer."""

from dataclasses import dataclass

from ..basics.arrays import Bools
from .answer import Attempt


@dataclass(frozen=True, eq=False, repr=False)
class Mark:
    name: str = ""  # of the file
    student: str = ""  # where the file's name or folder tells
    attempt: Attempt | None = None  # `None` if the answer could not be read
    passed: bool = False
    wrong: Bools | None = None  # by state
    checked: int = 0  # how many states were marked
    remark: str = ""
    has_cause: bool = False  # whether the remark names a well-known mistake
    earns: float | None = None  # the value of the start under the student's policy
    optimum: float | None = None  # and under the best one

    @property
    def kind(self) -> str:
        return str(self.attempt.kind) if self.attempt else ""

    @property
    def mistakes(self) -> int:
        return 0 if self.wrong is None else int(self.wrong.sum())

    @property
    def verdict(self) -> str:
        if self.attempt is None:
            return "unreadable"
        return "right" if self.passed else "wrong"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<Mark: {self.kind} {self.verdict}. {self.remark}>"
