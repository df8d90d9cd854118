"""Which pages a lesson has, and the files that they go into."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...basics.disk import PathLike, is_same_file, write_all_atomically
from ...basics.errors import InputError
from ...basics.progress import Progress, part
from ...lesson.captions import filled, with_blanks
from ...lesson.lesson import Lesson, Place
from ...lesson.sources import Sources
from ...picture.colours import PAPER, Theme
from ...picture.medium import Font
from ...view.still import Still
from ...view.workings import Workings
from ..formats import Pages
from ..subject import Artist
from .page import PAGE, Heading, Page


@dataclass(frozen=True)
class Handout:
    lesson: Lesson
    choice: Pages = Pages.FIRST
    theme: Theme = PAPER
    notation: Mapping[str, Any] = field(default_factory=dict)  # the fields that stand in for each slide's own

    def places(self) -> list[Place]:
        return [place for number in range(len(self.lesson.slides)) for place in self._places_in(number)]

    def pages(self, font: Font, progress: Progress) -> Iterator[Page]:
        """Each is worked out as it is taken, so a long lesson needs no more memory than a short one."""
        lesson, places, workings = self.lesson, self.places(), Workings()
        heading_heights = {slide: self._heading_height(slide, font) for slide in range(len(lesson.slides))}
        for done, place in enumerate(places):
            workings.progress = part(progress, done / len(places), (done + 1) / len(places))
            workings.progress(0.0)
            stop, still = lesson.stop_at(place), self._still_at(place, workings)
            sources = Sources.of(still)
            answers = [*self._earlier_answers(place, workings), filled(stop.answer, sources)]
            heading = Heading(filled(stop.caption, sources), "\n".join(answers))
            number = f"{place.slide + 1} / {len(lesson.slides)}"
            yield Page(still, heading, lesson.name, number, heading_heights[place.slide])

    def pdf(self, artist: Artist, progress: Progress) -> bytes:
        pages = (page.shapes(artist.font, vector=True) for page in self.pages(artist.font, progress))
        return artist.pages(pages, PAGE, ".pdf", self.lesson.name)

    def paths(self, path: Path) -> list[Path]:
        """A PDF is one file. Pictures are numbered, with zeros in front so that they sort in order."""
        if path.suffix.lower() == ".pdf":
            return [path]
        count = len(self.places())
        digits = max(len(str(count)), 2)
        return [path.with_name(f"{path.stem}-{number:0{digits}}{path.suffix}") for number in range(1, count + 1)]

    def refuse_to_replace(self, source: PathLike, path: Path) -> None:
        for each in self.paths(path):
            if is_same_file(source, each):
                raise InputError(f"{each} is the lesson itself; choose another name for the output")

    def write(self, path: Path, artist: Artist, progress: Progress) -> dict[Path, bytes]:
        """Nothing is written until every page has been made."""
        ending, making = path.suffix.lower(), part(progress, 0, 0.97)
        if ending == ".pdf":
            contents = [self.pdf(artist, making)]
        else:
            contents = [
                artist.pages([page.shapes(artist.font, vector=ending == ".svg")], PAGE, ending, page.heading.caption)
                for page in self.pages(artist.font, making)
            ]
        files = dict(zip(self.paths(path), contents, strict=True))
        write_all_atomically(files, part(progress, 0.97, 1))
        return files

    def _still_at(self, place: Place, workings: Workings) -> Still:
        view = self.lesson.stop_at(place).view
        view = replace(view, notation=replace(view.notation, **self.notation))
        return replace(self.lesson.still_at(place, self.theme, workings), saved=view)

    def _earlier_answers(self, place: Place, workings: Workings) -> Iterator[str]:
        """A slide's only page has the lines of all its steps, each with the figures that it had before the next."""
        if self.choice is Pages.LAST:
            for stop, following in pairwise(self.lesson.stops_of(place.slide)):
                if stop.answer and stop.answer != following.answer:
                    said_at = self.lesson.slides[place.slide].stop_after(stop.steps_done)
                    yield filled(stop.answer, Sources.of(self._still_at(Place(place.slide, said_at), workings)))

    def _places_in(self, number: int) -> list[Place]:
        if self.choice is Pages.STEPS:
            stops = self.lesson.stops_of(number)
            return [Place(number, index) for index, stop in enumerate(stops) if not stop.is_on_the_way]
        return [Place(number) if self.choice is Pages.FIRST else self.lesson.end_of(number)]

    def _heading_height(self, slide: int, font: Font) -> float:
        """About that of the tallest among a slide's pages, if it has several."""
        stops = [self.lesson.stop_at(place) for place in self._places_in(slide)]
        headings = {Heading(with_blanks(stop.caption, "0.000"), with_blanks(stop.answer, "0.000")) for stop in stops}
        return max(heading.height(self.theme, font) for heading in headings) if len(headings) > 1 else 0.0
