"""The board: six small levels, one large, a legend, and a line about the square under the pointer."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import font as tkfont

from PIL import Image

from ..picture.level import NO_MARKS, Marks, cell_to_fit, draw_level, margin_for
from ..picture.poster import legend
from ..picture.scene import Scene
from ..picture.style import GOLD, IVORY, MIST, NIGHT
from ..rules.squares import LEVELS, column_and_row, level_of, square_at
from ..rules.words import plain
from .clicks import is_stray
from .theme import Theme

_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class Board(tk.Canvas):
    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent, background=NIGHT, highlightthickness=0, takefocus=True, width=1, height=1)
        self.theme = theme
        self.scene: Scene | None = None
        self.marks = NO_MARKS
        self.level = 1
        self.cursor = ""  # the square under the pointer, or the keyboard's
        self.hidden_name = ""
        self.empty_text = ""
        self.on_click: Callable[[str], object] = lambda _: None
        self.on_other_click: Callable[[str], object] = lambda _: None
        self.on_drag: Callable[[str, str], object] | None = None
        self.detail: Callable[[str], str] = lambda _: ""
        self._pressed = self._complaint = ""
        self._origin, self._cell, self._legend_top = (0, 0), 0, 0
        self._thumbs: dict[int, tuple[int, int, int, int]] = {}
        self._photos: dict[str, tk.PhotoImage] = {}
        self._laid_out: object = None

        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Motion>", self._moved)
        self.bind("<Leave>", lambda _: self.point_at(""))
        self.bind("<Button-1>", self._clicked)
        self.bind("<ButtonRelease-1>", self._released)
        for sequence in ("<Shift-Button-1>", "<<ContextMenu>>"):
            self.bind(sequence, lambda event: self._use(self.on_other_click, self._square_at(event.x, event.y)))
        for sequence in ("<Return>", "<space>", "<KP_Enter>"):
            self.bind(sequence, lambda _: self._use(self.on_click, self.cursor))
        self.bind("<Shift-Return>", lambda _: self._use(self.on_other_click, self.cursor))
        self.bind("<Control-Return>", lambda _: None)  # That one is the menu's.
        for key, step in _ARROWS.items():
            self.on_key(key, partial(self._step, *step))
        for number in LEVELS:
            self.on_key(str(number), partial(self.show_level, number))
        self.on_key("Prior", lambda: self.show_level(max(1, self.level - 1)))
        self.on_key("Next", lambda: self.show_level(min(6, self.level + 1)))

    def on_key(self, key: str, command: Callable[[], object]) -> None:
        for name in {key, key.upper() if len(key) == 1 else key}:
            self.bind(f"<Key-{name}>", lambda _: (command(), "break")[1])
            self.bind(f"<{'Command' if self.theme.mac else 'Control'}-Key-{name}>", lambda _: None)

    def show(self, scene: Scene | None, marks: Marks = NO_MARKS, look_at: str = "") -> None:
        self.scene, self.marks, self._complaint = scene, marks, ""
        if look_at:
            self.level, self.cursor = level_of(look_at), look_at
        self._draw()

    def show_level(self, number: int) -> None:
        self.level, self.cursor = number, ""
        self._draw()

    def complain(self, text: str) -> None:
        """It stays until the next thing that the player does."""
        self._complaint = text
        self.point_at(self.cursor)

    def centre_of(self, square: str) -> tuple[int, int]:
        column, row = column_and_row(square)
        return self._origin[0] + round((column + 0.5) * self._cell), self._origin[1] + round((row + 0.5) * self._cell)

    def centre_of_level(self, number: int) -> tuple[int, int]:
        left, top, right, bottom = self._thumbs[number]
        return (left + right) // 2, (top + bottom) // 2

    def point_at(self, square: str) -> None:
        self.cursor = square
        self.delete("cursor")
        if not self.scene or not self._cell:
            return
        px, words = self.theme.px, ""
        if square and level_of(square) == self.level:
            (x, y), half = self.centre_of(square), self._cell // 2
            for colour, width in ((NIGHT, px(4)), (IVORY, px(2))) if square != self.marks.selected else ():
                self.create_rectangle(
                    x - half, y - half, x + half, y + half, outline=colour, width=width, tags="cursor"
                )
            words = f"{self.scene.describe(square)} {self.detail(square)}"
        left = self._thumbs[1][2] + px(16)
        self.create_text(
            left,
            self._legend_top - px(18),
            text=self._complaint or words,
            fill="#ffb3a7" if self._complaint else IVORY,
            font=self.theme.text,
            anchor="w",
            width=self.winfo_width() - left - px(8),
            tags=("cursor", "detail"),
        )

    def _put(self, name: str, image: Image.Image, x: int, y: int, tag: str) -> None:
        self._photos[name] = self.theme.photo(image)
        self.create_image(x, y, image=self._photos[name], anchor="nw", tags=tag)

    def _draw(self) -> None:
        px, width, height = self.theme.px, self.winfo_width(), self.winfo_height()
        self.delete("level")
        if width < px(300) or height < px(300):
            return
        if not self.scene:
            self.delete("all")
            self._laid_out = None
            self.create_text(
                width // 2,
                height // 2,
                text=self.empty_text,
                fill=MIST,
                font=self.theme.heading,
                tags="level",
            )
            return
        if self._laid_out != (width, height, self.hidden_name):
            self._laid_out = (width, height, self.hidden_name)
            self._draw_legend(width, height)

        pitch = (self._legend_top - px(4)) // 6
        room = (round(pitch * 1.45), pitch - px(4))
        busy = {square[0] for square in (*self.marks.reach, *self.marks.faults)}
        for number, level in enumerate(self.scene.levels, 1):
            small = draw_level(self.scene, number, cell_to_fit(level, *room), self.marks)
            left, top = px(26), px(4) + (number - 1) * pitch
            self._thumbs[number] = (0, top, left + room[0], top + pitch)
            self._put(str(number), small, left, top, "level")
            shown = number == self.level
            self.create_text(
                px(13),
                top + small.height // 2,
                text=number,
                fill=GOLD if shown else MIST,
                font=self.theme.heading,
                tags="level",
            )
            if shown or str(number) in busy:
                colour = GOLD if shown else "#ff6b81" if self.marks.faults else "#7fb0ff"
                self.create_rectangle(
                    left,
                    top,
                    left + small.width,
                    top + small.height,
                    outline=colour,
                    width=px(2),
                    tags="level",
                )

        level, left = self.scene.levels[self.level - 1], self._thumbs[1][2] + px(10)
        room = (width - left - px(8), self._legend_top - px(24) - px(36))
        self._cell = cell_to_fit(level, *room)
        large = draw_level(self.scene, self.level, self._cell, self.marks)
        left, top = left + (room[0] - large.width) // 2, px(24) + (room[1] - large.height) // 2
        self._origin = (left + margin_for(self._cell), top + margin_for(self._cell))
        self._put("large", large, left, top, "level")
        title = f"Level {self.level}:  {plain(level.name)}"
        self.create_text(left, top - px(2), text=title, fill=IVORY, font=self.theme.bold, anchor="sw", tags="level")
        self.point_at(self.cursor)

    def _draw_legend(self, width: int, height: int) -> None:
        px, words = self.theme.px, tkfont.Font(self, self.theme.small)
        self.delete("legend")
        icon, x, line, places = px(24), px(10), 0, []
        entries = legend(icon, self.hidden_name)
        if self.hidden_name:  # It stands apart, above the board, where it cannot be missed.
            sprite, name = entries.pop()
            left = width - px(12) - words.measure(name)
            self._put(name, sprite, left - icon - px(4), 0, "legend")
            self.create_text(left, icon // 2, text=name, fill=IVORY, font=self.theme.small, anchor="w", tags="legend")
        for sprite, name in entries:
            span = icon + px(4) + words.measure(name)
            if x + span > width:
                x, line = px(10), line + 1
            places.append((sprite, name, x, line))
            x += span + px(8)
        self._legend_top = height - (line + 1) * (icon + px(3)) - px(3)
        for sprite, name, x, line in places:
            y = self._legend_top + line * (icon + px(3))
            self._put(name, sprite, x, y, "legend")
            self.create_text(
                x + icon + px(4),
                y + icon // 2,
                text=name,
                fill=MIST,
                font=self.theme.small,
                anchor="w",
                tags="legend",
            )

    def _square_at(self, x: int, y: int) -> str:
        if not self.scene or not self._cell:
            return ""
        rows = self.scene.levels[self.level - 1].rows
        column, row = (x - self._origin[0]) // self._cell, (y - self._origin[1]) // self._cell
        return square_at(self.level, column, row) if 0 <= column < len(rows[0]) and 0 <= row < len(rows) else ""

    def _level_at(self, x: int, y: int) -> int:
        return next(
            (number for number, (_, top, right, bottom) in self._thumbs.items() if x < right and top <= y < bottom),
            0,
        )

    def _moved(self, event: "tk.Event[tk.Canvas]") -> None:
        # Dragging a marker over a small level carries it to that level.
        if self._pressed and (number := self._level_at(event.x, event.y)) not in (0, self.level):
            self.show_level(number)
        if (square := self._square_at(event.x, event.y)) != self.cursor:
            self.point_at(square)
            self.configure(cursor="fleur" if self._pressed else "")

    def _clicked(self, event: "tk.Event[tk.Canvas]") -> None:
        if is_stray(event):
            return
        self.focus_set()
        if number := self._level_at(event.x, event.y):
            self.show_level(number)
        elif square := self._square_at(event.x, event.y):
            self._pressed = square if self.on_drag and self.scene and square in self.scene.faces else ""
            self._use(self.on_click, square)

    def _released(self, event: "tk.Event[tk.Canvas]") -> None:
        start, self._pressed = self._pressed, ""
        self.configure(cursor="")
        square = self._square_at(event.x, event.y)
        if self.on_drag and start and square not in ("", start):
            self.on_drag(start, square)

    def _use(self, command: Callable[[str], object], square: str) -> str:
        if square:
            self.cursor = square
            command(square)
        return "break"

    def _step(self, right: int, down: int) -> None:
        if self.scene:
            rows = self.scene.levels[self.level - 1].rows
            column, row = column_and_row(self.cursor) if self.cursor else (-right, -down)
            self._complaint = ""
            self.point_at(square_at(self.level, (column + right) % len(rows[0]), (row + down) % len(rows)))
