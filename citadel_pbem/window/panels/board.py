"""The board: six small levels, one large, a legend, and a line about the square under the pointer."""

import io
import tkinter as tk
from collections.abc import Callable
from functools import cache, partial
from tkinter import font as tkfont
from typing import Any

from PIL import Image, ImageChops

from ...picture.level import NO_MARKS, Marks, cell_to_fit, draw_level
from ...picture.playback import Frame
from ...picture.poster import legend
from ...picture.scene import Scene
from ...picture.stonework import margin_for
from ...picture.style import GOLD, IVORY, MIST, NIGHT, cut_to_fit
from ...rules.squares import LEVELS, column_and_row, level_of, square_at
from ...rules.words import plain
from ..widgets.clicks import is_stray
from ..widgets.keys import SYSTEM_MODIFIERS, shortcut_modifier
from ..widgets.theme import Theme

_STRIP = 64  # rows of pixels that are compared together
_LINE = 18  # the height of a line of words below the board
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class _Picture:
    """An image on a canvas. Only the parts that change go to Tk, which is slow to take a large one."""

    def __init__(self, canvas: tk.Canvas, theme: Theme) -> None:
        self._canvas, self._theme = canvas, theme
        self._shown = Image.new("RGB", (0, 0))
        self._item = canvas.create_image(0, 0, anchor="nw")

    def show(self, image: Image.Image, x: int, y: int, share: float = 1) -> None:
        """With `share`, only that much of it, from the top."""
        if self._canvas.coords(self._item) != [x, y]:
            self._canvas.coords(self._item, x, y)
        if self._shown.size != image.size:
            self._shown, self._photo = image, self._theme.photo(image)
            self._canvas.itemconfigure(self._item, image=self._photo)
            return
        height = round(image.height * share)
        for top in range(0, height, _STRIP):
            strip = (0, top, image.width, min(top + _STRIP, height))
            if box := ImageChops.difference(self._shown.crop(strip), new := image.crop(strip)).getbbox():
                part, corner = new.crop(box), (box[0], top + box[1])
                part.save(file := io.BytesIO(), "PPM")
                self._canvas.tk.call(self._photo, "put", file.getvalue(), "-format", "ppm", "-to", *corner)
                self._shown.paste(part, corner)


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
        self.on_level: Callable[[int], object] = lambda _: None
        self.on_click: Callable[[str], object] = lambda _: None
        self.on_other_click: Callable[[str], object] = lambda _: None
        self.on_drag: Callable[[str, str], object] | None = None
        self.detail: Callable[[str], str] = lambda _: ""
        self._clue: Callable[[int], str] = lambda _: ""
        self._pressed = self._complaint = ""
        self._frame: Frame | None = None  # during playback
        self._origin, self._cell, self._legend_top = (0, 0), 0, 0
        self._thumbs: dict[int, tuple[int, int, int, int]] = {}
        self._pictures: dict[int, _Picture] = {}  # the small levels, and the large one as 0
        self._icons: list[tk.PhotoImage] = []
        self._drawn: dict[str, object] = {}  # what the items with each tag show now
        # A square is written in a font where I is not l or 1, and O is not 0.
        self._fixed = (tkfont.nametofont("TkFixedFont", self).actual("family"), theme.bold[1], "bold")
        self._fonts = {font: tkfont.Font(self, font) for font in (theme.text, theme.bold, theme.small, self._fixed)}

        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Motion>", self._moved)
        self.bind("<Leave>", lambda _: self.point_at(""))
        self.bind("<ButtonRelease-1>", self._released)
        self.bind("<Button-1>", self._clicked)
        other_clicks = ["<Shift-Button-1>", "<<ContextMenu>>"]
        if theme.mac:
            other_clicks.append("<Control-Button-1>")
        for sequence in other_clicks:
            self.bind(sequence, lambda event: self._use(self.on_other_click, self._square_at(event.x, event.y)))

        # The menus have the other keys. These are the board's own, since lists and buttons have a use for them too.
        self.commands: dict[str, Callable[[], object]] = {
            "Move the cursor": partial(self._step, 1, 0),
            "Click at the cursor": lambda: self._use(self.on_click, self.cursor),
            "Shift-click at the cursor": lambda: self._use(self.on_other_click, self.cursor),
            "Level above": lambda: self.show_level(max(1, self.level - 1)),
            "Level below": lambda: self.show_level(min(6, self.level + 1)),
            **{f"Level {number}": partial(self.show_level, number) for number in LEVELS},
        }
        for key in ("Return", "space", "KP_Enter"):
            self._on_key(key, self.commands["Click at the cursor"])
        self.bind("<Shift-Return>", lambda _: self.commands["Shift-click at the cursor"]())
        for key, step in _ARROWS.items():
            self._on_key(key, partial(self._step, *step))

    def _on_key(self, key: str, command: Callable[[], object]) -> None:
        def pressed(_: object) -> str:
            command()
            return "break"

        self.bind(f"<Key-{key}>", pressed)
        system = self.theme.system
        for modifier in (shortcut_modifier(system), *SYSTEM_MODIFIERS[system]):  # The key is then not the board's.
            self.bind(f"<{modifier}-Key-{key}>", lambda _: None)

    def show(self, scene: Scene | None, marks: Marks = NO_MARKS, look_at: str = "") -> None:
        self.scene, self.marks, self._complaint, self._frame = scene, marks, "", None
        if look_at:
            self.level, self.cursor = level_of(look_at), look_at
        self._draw()

    def show_clues(self, clue: Callable[[int], str]) -> None:
        """`clue` gives a few words about a level, to stand beside its name."""
        self._clue = cache(clue)
        self._draw_clue()

    def play(self, frame: Frame) -> None:
        if frame != self._frame:
            self.scene, self.marks, self.level, self._frame = frame.scene, frame.marks, frame.level, frame
            self.cursor = self._complaint = ""
            self._draw()

    def show_level(self, number: int) -> None:
        self.level, self.cursor, self._frame = number, "", None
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
        if not self.scene or not self._cell:
            return
        px, lead, words = self.theme.px, "", ""
        self.delete("cursor")
        if self._frame:
            lead, words = f"Turn {self._frame.turn}", self._frame.caption or "Any key or click skips this."
        elif square and level_of(square) == self.level:
            (x, y), half = self.centre_of(square), self._cell // 2
            is_marked = square == self.marks.selected or square in self.marks.ringed
            for colour, width in () if is_marked else ((NIGHT, px(4)), (IVORY, px(2))):
                self.create_rectangle(
                    x - half, y - half, x + half, y + half, outline=colour, width=width, tags="cursor"
                )
            lead, _, words = self.scene.describe(square).partition(": ")
            words = f"{words} {self.detail(square)}".strip()
        if self._is_stale("detail", lead, self._complaint, words):
            self._draw_line(lead, self._complaint or words, "#ffb3a7" if self._complaint else IVORY)

    def _draw_line(self, lead: str, words: str, colour: str) -> None:
        """Its room is fixed, so the board never moves. Smaller letters come first, and then an ellipsis."""
        left = self._thumbs[1][2] + self.theme.px(16)
        y = self._legend_top - self._lines_below() * self.theme.px(_LINE) // 2
        self._write("detail", left, y, lead, GOLD, self._fixed, "w")
        left += self._fonts[self._fixed].measure(f"{lead} ") if lead else 0
        width = self.winfo_width() - left - self.theme.px(8)
        room = 0.9 * self._lines_below() * width  # Words never fill a line to its end.
        font = self.theme.text if self._fonts[self.theme.text].measure(words) < room else self.theme.small
        self._write("detail", left, y, cut_to_fit(words, room, self._fonts[font].measure), colour, font, "w", width)

    def _lines_below(self) -> int:
        return 2 if self.winfo_width() >= self.theme.px(800) else 3

    def _is_stale(self, tag: str, *shows: object) -> bool:
        """If the items with this tag show something else, they are cleared away, to be drawn anew."""
        if self._drawn.get(tag) == shows:
            return False
        self._drawn[tag] = shows
        self.delete(tag)
        return True

    def _write(
        self, tag: str, x: int, y: int, text: str, fill: str, font: tuple[str, int, str], anchor: Any, width: int = 0
    ) -> None:
        self.create_text(x, y, anchor=anchor, text=text, fill=fill, font=font, width=width, tags=tag)

    def _draw(self) -> None:
        px, width, height = self.theme.px, self.winfo_width(), self.winfo_height()
        if width < px(300) or height < px(240):
            return
        if self._is_stale("all", width, height, bool(self.scene), self.empty_text):
            self._drawn = {"all": self._drawn["all"]}
            self._pictures = {number: _Picture(self, self.theme) for number in (0, *LEVELS)}
            if not self.scene:
                self._write("empty", width // 2, height // 2, self.empty_text, MIST, self.theme.heading, "center")
        if not self.scene:
            return
        if self._is_stale("legend", self.hidden_name):
            self._draw_legend(width, height)
        self._draw_small(self.scene)

        level, left = self.scene.levels[self.level - 1], self._thumbs[1][2] + px(10)
        room = (width - left - px(8), self._legend_top - px(24) - self._lines_below() * px(_LINE))
        self._cell = cell_to_fit(level, *room)
        large = draw_level(self.scene, self.level, self._cell, self.marks)
        left, top = left + (room[0] - large.width) // 2, px(24) + (room[1] - large.height) // 2
        self._origin = (left + margin_for(self._cell), top + margin_for(self._cell))
        self._pictures[0].show(large, left, top, self._frame.wipe if self._frame else 1)
        if self._is_stale("title", self.level, level, self.hidden_name):
            title = f"Level {self.level}:  {plain(level.name)}"
            title = cut_to_fit(title, self._room_for_title(left, top), self._fonts[self.theme.bold].measure)
            self._write("title", left, top - px(2), title, IVORY, self.theme.bold, "sw")
            self.on_level(self.level)
        self._draw_clue()
        self.point_at(self.cursor)

    def _room_for_title(self, left: int, bottom: int) -> int:
        """Up to the edge, or to the key to hidden cards if that is on the same line."""
        right, key = self.winfo_width(), self.bbox("hidden")
        if key and key[3] > bottom - self.theme.line:
            right = key[0]
        return right - left - self.theme.px(8)

    def _draw_clue(self) -> None:
        title = self.bbox("title")
        if not title:
            return
        clue = self._clue(self.level)
        if self._is_stale("clue", clue, title, self.hidden_name):
            left = title[2] + self.theme.px(12)
            clue = cut_to_fit(clue, self._room_for_title(left, title[3]), self._fonts[self.theme.small].measure)
            self._write("clue", left, title[3] - self.theme.px(1), clue, MIST, self.theme.small, "sw")

    def _draw_small(self, scene: Scene) -> None:
        px, marks = self.theme.px, self.marks
        pitch = (self._legend_top - px(4)) // 6
        room = (round(pitch * 1.45), pitch - px(4))
        busy = {level_of(square) for square in (*marks.reach, *marks.faults)}
        for number, level in enumerate(scene.levels, 1):
            small = draw_level(scene, number, cell_to_fit(level, *room), marks, brief=True)
            left, top, shown = px(26), px(4) + (number - 1) * pitch, number == self.level
            self._thumbs[number] = (0, top, left + room[0], top + pitch)
            self._pictures[number].show(small, left, top)
            edge = GOLD if shown else "" if number not in busy else "#ff6b81" if marks.faults else "#7fb0ff"
            if self._is_stale(tag := f"small{number}", edge, small.size):
                middle, colour = top + small.height // 2, GOLD if shown else MIST
                self._write(tag, px(13), middle, str(number), colour, self.theme.heading, "center")
                right, bottom = left + small.width, top + small.height
                self.create_rectangle(left, top, right, bottom, outline=edge, width=px(2), tags=tag)

    def _draw_legend(self, width: int, height: int) -> None:
        px, measure = self.theme.px, self._fonts[self.theme.small].measure
        icon, x, line, places = px(24), px(10), 0, []
        entries, self._icons = legend(icon, self.hidden_name), []

        def entry(sprite: Image.Image, name: str, x: int, y: int, colour: str) -> int:
            self._icons.append(self.theme.photo(sprite))
            self._write("legend", x + icon + px(3), y + icon // 2, name, colour, self.theme.small, "w")
            return self.create_image(x, y, image=self._icons[-1], anchor="nw", tags="legend")

        if self.hidden_name:  # It stands apart, above the board, where it cannot be missed.
            sprite, name = entries.pop()
            self.addtag_withtag("hidden", entry(sprite, name, width - px(15) - icon - measure(name), 0, IVORY))
        for sprite, name in entries:
            span = icon + px(3) + measure(name)
            if x + span > width:
                x, line = px(10), line + 1
            places.append((sprite, name, x, line))
            x += span + px(7)
        self._legend_top = height - (line + 1) * (icon + px(3)) - px(3)
        for sprite, name, x, line in places:
            entry(sprite, name, x, self._legend_top + line * (icon + px(3)), MIST)

    def _square_at(self, x: int, y: int) -> str:
        if not self.scene or not self._cell:
            return ""
        rows = self.scene.levels[self.level - 1].rows
        column, row = (x - self._origin[0]) // self._cell, (y - self._origin[1]) // self._cell
        return square_at(self.level, column, row) if 0 <= column < len(rows[0]) and 0 <= row < len(rows) else ""

    def _small_level_at(self, x: int, y: int) -> int:
        return next(
            (number for number, (_, top, right, bottom) in self._thumbs.items() if x < right and top <= y < bottom),
            0,
        )

    def _moved(self, event: "tk.Event[Board]") -> None:
        # Dragging a marker over a small level carries it to that level.
        if self._pressed and (number := self._small_level_at(event.x, event.y)) not in (0, self.level):
            self.show_level(number)
        if (square := self._square_at(event.x, event.y)) != self.cursor:
            self.point_at(square)
            self.configure(cursor="fleur" if self._pressed else "")

    def _clicked(self, event: "tk.Event[Board]") -> None:
        if is_stray(event):
            return
        self.focus_set()
        if number := self._small_level_at(event.x, event.y):
            self.show_level(number)
        elif square := self._square_at(event.x, event.y):
            self._pressed = square if self.on_drag and self.scene and square in self.scene.faces else ""
            self._use(self.on_click, square)

    def _released(self, event: "tk.Event[Board]") -> None:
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
        self.focus_set()
        if self.scene:
            rows = self.scene.levels[self.level - 1].rows
            column, row = column_and_row(self.cursor) if self.cursor else (-right, -down)
            self._complaint = ""
            self.point_at(square_at(self.level, (column + right) % len(rows[0]), (row + down) % len(rows)))
