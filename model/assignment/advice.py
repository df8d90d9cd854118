"""What the teacher should know before the handouts go out."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..analysis.sweep import title_in_a_sentence, title_of
from ..basics.numbers import counted, quoted
from ..basics.progress import Progress
from ..lesson.captions import with_blanks
from ..lesson.lesson import Lesson
from ..lesson.vary import TURN, Choice
from .dealing import Dealer
from .keys import Keys, Task
from .variants import Variant

_MOST_NAMED = 8
_MOST_BASES, _MOST_CHOICES = 12, 8  # that are tried, to see whether a parameter matters
_OF_THE_MAP = re.compile(
    r"\b(up|down|left|right|top|bottom|upper|lower|north|east|south|west|rows?|columns?)\b|[(\[]\d+, *\d+[)\]]", re.I
)


def about_slides(lesson: Lesson) -> Iterator[str]:
    """Where a slide does not go along with `vary`. Nothing is solved for this."""
    for number, slide in enumerate(lesson.slides, 1):
        choices = lesson.vary.get(slide.world, {})
        own = {*slide.parameters, *(name for step in slide.steps or () for name in step.parameters)}
        if fixed := [title_of(name) for name in choices if name in own or name.partition(".")[0] in own]:
            yield f"Slide {number} sets its own {' and '.join(fixed)}, so there that is the same for everyone."
        words = " ".join(map(with_blanks, [slide.caption, *(step.caption for step in slide.steps or ())]))
        if set(choices.get(TURN, ())) - {"none"} and (found := _OF_THE_MAP.search(words)):
            yield f"Slide {number} says {quoted(found[0])}. Words are not turned with the map, so check that they hold."


def about_omissions(lesson: Lesson, handed_out: Lesson) -> Iterator[str]:
    if not lesson.questions:
        yield "No slide asks a question, so there will be nothing to mark."
    if lesson.practice and not handed_out.practice:
        yield "The lesson marks answers at once. Its handouts do so only if you hand them out for practice."
    pairs = enumerate(zip(lesson.slides, handed_out.slides, strict=True), 1)
    if cut := [str(number) for number, (slide, kept) in pairs if slide.steps and not (kept.steps or kept.question)]:
        yield f"Steps could give answers away, so they are left out of slide{'s' * (len(cut) > 1)} {some_of(cut)}."


def about_sharing(dealer: Dealer, count: int, has_keys: bool) -> Iterator[str]:
    students, most = dealer.holders.total(), max(dealer.holders.values())
    if most > 1 and count == 1:
        yield f"There are not enough variants: nothing varies, so all {students:,} students share the same one."
    elif most > 1:
        yield f"There are not enough variants: {count:,} for {students:,} students, so up to {most:,} share each one."
    if has_keys and len(dealer.answers) < len(dealer.holders):
        different = counted(len(dealer.answers), "different set")
        yield f"The {len(dealer.holders):,} variants that went out have only {different} of answers."


def about_idle_choices(lesson: Lesson, keys: Keys, bases: Sequence[Variant]) -> Iterator[str]:
    """Each name's choices are tried in some of the variants, with all else left as it is."""
    has_designs = any(task.is_a_design for task in keys.tasks(bases[0]))
    for world, choices in lesson.vary.items():
        for name, values in choices.items():
            matters = (
                keys.answers({**base, world: {**base[world], name: value}}) != keys.answers(base)
                for base in bases[:_MOST_BASES]
                for value in spread_of(values)
            )
            if len(set(values)) > 1 and lesson.questions and not any(matters):
                but = ", unless it is that of a design" if has_designs else ""
                yield f"{_varying(name)} {quoted(world)} changes no answer in the variants that were tried{but}."


def _varying(name: str) -> str:
    """The words before a world's name."""
    if name == TURN:
        return "Turning"
    return f"Varying {title_in_a_sentence(name)} {'in' if name == 'gamma' else 'of'}"


def about_questions(tasks_by_student: dict[str, list[Task]], progress: Progress) -> Iterator[str]:
    troubled: dict[tuple[int, str], list[str]] = {}
    troubles: dict[Task, str] = {}
    for done, (student, tasks) in enumerate(tasks_by_student.items()):
        progress(done / len(tasks_by_student))
        for task in tasks:
            if task not in troubles:
                unsolved = task.is_a_design and not task.key
                warning = task.question.warning(task.problem, task.progress)
                troubles[task] = warning or ("No answer was found, and there may be none." if unsolved else "")
            if troubles[task]:
                troubled.setdefault((task.number, troubles[task]), []).append(student)
    for (number, trouble), students in sorted(troubled.items()):
        whom = "everyone" if len(students) == len(tasks_by_student) else some_of(students)
        yield f"Question {number}, for {whom}: {trouble}"


def spread_of(values: Sequence[Choice]) -> list[Choice]:
    """A few, with the lowest and the highest."""
    ordered = sorted(set(values))
    last = len(ordered) - 1
    return list(dict.fromkeys(ordered[step * last // (_MOST_CHOICES - 1)] for step in range(_MOST_CHOICES)))


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(islice(names, _MOST_NAMED)) + more
