"""The small dark pictures around the board: the scoreboard, Evil's row of heroes, and the diagram of doorways."""

import tkinter as tk
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from ..picture import GOLD, IVORY, MIST, NIGHT, STONE, counters
from ..picture.diagram import diagram, level_at_height
from ..picture.scene import Scene
from ..rules.position import MOST_INSIDE, Position
from ..rules.units import Unit, full_wounds
from ..story.names import unit_name
from .theme import fitted, line_height, px, text_width
from .widgets import Event, photo

T = TypeVar("T")
Facts = Sequence[tuple[str, str]]  # Each is a label and its value. The last says where the Talisman is.


class _Strip(tk.Canvas, Generic[T]):
    """Its height is fixed, so that the board never moves. Drawing is slow, and is done only for new content."""

    def __init__(self, parent: tk.Misc, height: int) -> None:
        super().__init__(parent, width=1, height=height, background=NIGHT, highlightthickness=0)
        self.content: T | None = None
        self._images: list[tk.PhotoImage] = []
        self.bind("<Configure>", lambda _: self._redraw())
        self.bind("<Map>", lambda _: self._redraw())

    def set(self, content: T | None) -> None:
        if content != self.content:
            self.content = content
            self._redraw()

    def _redraw(self) -> None:
        self.delete("all")
        self._images = []
        if self.content and self.winfo_ismapped() and self.winfo_width() > 1:
            self._draw(self.content, self.winfo_width())

    def _draw(self, content: T, width: int) -> None:
        raise NotImplementedError


class Scoreboard(_Strip[Facts]):
    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, line_height(parent, "Small") + line_height(parent, "Bold") + px(6))
        self.pack(fill="x")

    def _draw(self, content: Facts, width: int) -> None:
        """Short of room, the values give up their bold letters, and then facts are left out from the second on."""

        def width_of(facts: Facts) -> int:
            widths = (max(text_width(self, name, "Small"), text_width(self, value, font)) for name, value in facts)
            return sum(widths) + 2 * gap * len(facts)

        facts = list(content)
        font, gap = "Bold", px(12)
        if width_of(facts) > width:
            font, gap = "Small", px(6)
        while len(facts) > 2 and width_of(facts[:-1]) > width - px(110):
            del facts[1]

        left = gap
        for number, (name, value) in enumerate(facts, 1):
            if number > 1:
                self.create_line(left - gap, 2 * px(2), left - gap, self.winfo_reqheight() - 3 * px(2), fill=STONE)
            if text_width(self, value, font) > width - left:  # The level can be seen on the board.
                value = fitted(self, value.rsplit(" in ", 1)[0], width - left, font)
            colour = GOLD if number == len(facts) else IVORY
            self.create_text(left, px(2), text=name, anchor="nw", font="Small", fill=MIST)
            self.create_text(left, px(2) + line_height(self, "Small"), text=value, anchor="nw", font=font, fill=colour)
            left += width_of([(name, value)])


class HeroStrip(_Strip[list[tuple[Unit, str, bool]]]):
    """The heroes who are inside, with their names and whether they carry the Talisman. A click gives one's square."""

    def __init__(self, parent: tk.Misc, on_hero: Callable[[str], object]) -> None:
        self._icon_size = line_height(parent, "Small") + line_height(parent, "Bold")
        super().__init__(parent, self._icon_size + px(4))
        self.pack(fill="x")
        self._on_hero = on_hero
        self.bind("<Button-1>", self._on_click)

    def show(self, position: Position | None) -> None:
        if position is None:
            self.set(None)
            return
        heroes = position.on_board("good")
        self.set([(hero, unit_name(position, hero.id), hero.id == position.carrier) for hero in heroes])

    def _draw(self, content: list[tuple[Unit, str, bool]], width: int) -> None:
        size = self._icon_size
        pitch = width // MOST_INSIDE
        room = pitch - size - px(8)
        for index, (hero, name, is_carrier) in enumerate(content):
            left = px(8) + index * pitch
            sprite = counters.counter(hero.id, hero.points, hero.wounds_left, is_carrier, size, brief=True)
            self._images.append(photo(self, sprite))
            self.create_image(left, 0, image=self._images[-1], anchor="nw")

            most = full_wounds(hero.points)
            shortest = f"{hero.strength}, {hero.wounds_left}/{most}"
            longer = (f"Strength {hero.strength}, {hero.wounds_left} of {most}", f"Str. {shortest}")
            condition = next((words for words in longer if text_width(self, words, "Small") <= room), shortest)
            left += size + px(2)
            self.create_text(left, 0, text=fitted(self, name, room, "Bold"), anchor="nw", font="Bold", fill=IVORY)
            colour = GOLD if hero.halved else MIST
            self.create_text(left, line_height(self, "Bold"), text=condition, anchor="nw", font="Small", fill=colour)

    def _on_click(self, event: Event) -> None:
        index = event.x // (self.winfo_width() // MOST_INSIDE)
        if self.content and index < len(self.content):
            hero, _, _ = self.content[index]
            self._on_hero(hero.square)


class Diagram(_Strip[tuple[Scene, int, Mapping[int, str]]]):
    """How the levels join. A click gives a level's number."""

    def __init__(self, parent: tk.Misc, on_level: Callable[[int], object]) -> None:
        super().__init__(parent, px(150))
        self.configure(width=px(350), cursor="hand2")
        self.bind("<Button-1>", lambda event: on_level(level_at_height(event.y, self.winfo_height())))

    def show(self, scene: Scene | None, level: int, notes: Mapping[int, str] = {}) -> None:
        """`level` is the one in view, and `notes` say in a few words what a level lacks."""
        # Trails and aims are not drawn, so a change in them must not cost a new picture.
        self.set(scene and (scene._replace(faces=dict(scene.faces), trails=(), aims=()), level, dict(notes)))

    def _draw(self, content: tuple[Scene, int, Mapping[int, str]], width: int) -> None:
        scene, level, notes = content
        if min(width, self.winfo_height()) >= px(60):
            self._images.append(photo(self, diagram(scene, width, self.winfo_height(), level, notes)))
            self.create_image(0, 0, image=self._images[-1], anchor="nw")
