"""The board: six small levels, one large, a legend, and a line about the square at the cursor."""

import io
import tkinter as tk
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from PIL import Image, ImageChops

from ..picture import GOLD, IVORY, MIST, NIGHT
from ..picture.level import NO_MARKS, Marks, cell_to_fit, draw_level
from ..picture.playback import Frame
from ..picture.poster import legend
from ..picture.scene import Scene
from ..picture.stonework import margin_for
from ..rules.levels import LEVELS, column_and_row, level_of, square_at
from ..rules.words import plain
from .menus import Item, modifiers
from .theme import fitted, line_height, px, system, text_width
from .widgets import Command, Event, Timer, is_stray, photo


class Board(tk.Canvas):
    """It packs itself, draws a scene, and passes on the clicks and keys that fall on its squares."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, background=NIGHT, highlightthickness=0, takefocus=True, width=1, height=1)
        self.pack(fill="both", expand=True)
        self.scene: Scene | None = None
        self.marks = NO_MARKS
        self.level = 1  # the one that is drawn large
        self.cursor = ""  # the square under the pointer, or the one that the arrow keys have reached

        # The screen sets these.
        self.hidden_name = ""  # what the legend calls the face-down cards that the viewer can see, if there are any
        self.on_level: Callable[[int], object] = lambda _: None
        self.on_click: Callable[[str], object] = lambda _: None
        self.on_other_click: Callable[[str], object] = lambda _: None  # a right click, or one with Shift
        self.on_drag: Callable[[str, str], object] | None = None  # It gets a marker's square, and where it was dropped.
        self.detail: Callable[[str], str] = lambda _: ""  # more words about a square, for the line under the board

        self._clue_for: Callable[[int], str] = lambda _: ""
        self._complaint = ""
        self._dragged_from = ""
        self._frame: Frame | None = None  # of a playback
        self._following = Timer(self)
        self._deaf = Timer(self)

        # Drawing sets these.
        self._drawn_from: dict[str, object] = {}  # by tag, the values from which its items were drawn
        self._layout = (0, 0, "")  # the width, the height and `hidden_name`, on which the place of all words depends
        self._cell = 0  # the size of a square of the large level
        self._grid_left = 0
        self._grid_top = 0
        self._legend_top = 0
        self._small_right = 0  # where the column of small levels ends
        self._small_pitch = 1  # from the top of one of them to the next
        self._icons: list[tk.PhotoImage] = []
        self._large = {number: _Picture(self) for number in LEVELS}  # Each is kept, so that going back is quick.
        self._in_view = self._large[1]
        self._small = {number: _Picture(self) for number in LEVELS}

        self.commands: dict[Item, Command] = {
            Item.MOVE_CURSOR: partial(self._move_cursor, 1, 0),
            Item.CLICK_AT_CURSOR: lambda: self._click(self.on_click, self.cursor),
            Item.SHIFT_CLICK_AT_CURSOR: lambda: self._click(self.on_other_click, self.cursor),
            Item.LEVEL_ABOVE: lambda: self.show_level(max(min(LEVELS), self.level - 1)),
            Item.LEVEL_BELOW: lambda: self.show_level(min(max(LEVELS), self.level + 1)),
            Item.ESCAPE: self.focus_set,
        }
        self.commands |= {Item[f"LEVEL_{number}"]: partial(self.show_level, number) for number in LEVELS}
        self._bind_keys_and_mouse()

    # What a screen calls

    def show(self, scene: Scene | None, marks: Marks = NO_MARKS, look_at: str = "") -> None:
        """Given a square to look at, it puts the cursor there, on its level."""
        self._following.cancel()
        self.scene = scene
        self.marks = marks
        self._complaint = ""
        self._frame = None
        if look_at:
            self.level = level_of(look_at)
            self.cursor = look_at
        self._draw()

    def show_level(self, number: int) -> None:
        self._following.cancel()
        self.level = number
        self.cursor = ""
        self._frame = None
        self._draw()

    def play(self, frame: Frame) -> None:
        if frame != self._frame:
            self._frame = frame
            self.scene = frame.scene
            self.marks = frame.marks
            self.level = frame.level
            self.cursor = ""
            self._complaint = ""
            self._draw()

    def follow_to(self, square: str) -> None:
        """Goes to the square's level once the order that leads there has been seen, unless the player acts first."""

        def arrive() -> None:
            self.show(self.scene, self.marks, look_at=square)
            self._deaf.start(400)  # A click that comes sooner was aimed at the level before.

        self._following.start(700, arrive)

    def show_clues(self, clue_for: Callable[[int], str]) -> None:
        """`clue_for` gives a few words about any level, to stand beside its name."""
        self._clue_for = cache(clue_for)
        self._draw_clue()

    def complain(self, text: str) -> None:
        """It stays in the line under the board until the next thing that the player does."""
        self._complaint = text
        self._point_at(self.cursor)

    def centre_of(self, square: str) -> tuple[int, int]:
        column, row = column_and_row(square)
        return self._grid_left + round((column + 0.5) * self._cell), self._grid_top + round((row + 0.5) * self._cell)

    # The keyboard and the mouse

    def _bind_keys_and_mouse(self) -> None:
        """These keys are the board's own, since lists and buttons use them too. The menus have the rest."""

        def run(command: Command, _: Event) -> str:
            command()
            return "break"

        keys = dict.fromkeys(("Return", "space", "KP_Enter"), self.commands[Item.CLICK_AT_CURSOR])
        for key, step in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}.items():
            keys[key] = partial(self._move_cursor, *step)
        for key, command in keys.items():
            self.bind(f"<Key-{key}>", partial(run, command))
            for modifier in modifiers(self):  # With one of these, the key is passed on.
                self.bind(f"<{modifier}-Key-{key}>", lambda _: None)
        self.bind("<Shift-Return>", partial(run, self.commands[Item.SHIFT_CLICK_AT_CURSOR]))

        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Motion>", self._on_motion)
        self.bind("<Leave>", lambda _: self._point_at(""))
        self.bind("<Button-1>", self._on_press)
        self.bind("<ButtonRelease-1>", self._on_release)
        self.bind("<Shift-Button-1>", self._on_other_press)
        self.bind("<<ContextMenu>>", self._on_other_press)
        if system(self) == "aqua":
            self.bind("<Control-Button-1>", self._on_other_press)

    def _move_cursor(self, right: int, down: int) -> None:
        """It goes round the edges. If there is no cursor, it appears at the top left."""
        self.focus_set()
        self._complaint = ""
        if self.scene and self.cursor:
            rows = self.scene.levels[self.level - 1].rows
            column, row = column_and_row(self.cursor)
            self._point_at(square_at(self.level, (column + right) % len(rows[0]), (row + down) % len(rows)))
        elif self.scene:
            self._point_at(square_at(self.level, 0, 0))

    def _click(self, callback: Callable[[str], object], square: str) -> None:
        if square and not self._deaf.running:
            self.cursor = square
            callback(square)

    def _on_motion(self, event: Event) -> None:
        level = self._small_level_at(event)
        if self._dragged_from and level and level != self.level:  # That carries the marker to the other level.
            self.show_level(level)
        square = self._square_at(event)
        if square != self.cursor:
            self._point_at(square)
            self.configure(cursor="fleur" if self._dragged_from else "")

    def _on_press(self, event: Event) -> None:
        if is_stray(event):
            return
        self.focus_set()
        if level := self._small_level_at(event):
            self.show_level(level)
        elif square := self._square_at(event):
            may_drag = self.on_drag and self.scene and square in self.scene.faces
            self._dragged_from = square if may_drag else ""
            self._click(self.on_click, square)

    def _on_other_press(self, event: Event) -> str:
        self._click(self.on_other_click, self._square_at(event))
        return "break"

    def _on_release(self, event: Event) -> None:
        start, self._dragged_from = self._dragged_from, ""
        self.configure(cursor="")
        end = self._square_at(event)
        if self.on_drag and start and end and end != start:
            self.on_drag(start, end)

    def _square_at(self, event: Event) -> str:
        if not self.scene or not self._cell:
            return ""
        rows = self.scene.levels[self.level - 1].rows
        column = (event.x - self._grid_left) // self._cell
        row = (event.y - self._grid_top) // self._cell
        return square_at(self.level, column, row) if 0 <= column < len(rows[0]) and 0 <= row < len(rows) else ""

    def _small_level_at(self, event: Event) -> int | None:
        number = (event.y - px(4)) // self._small_pitch + 1
        return number if event.x < self._small_right and number in LEVELS else None

    # Drawing. Only what has changed is drawn again.

    def _draw(self) -> None:
        width = self.winfo_width()
        height = self.winfo_height()
        if width < px(300) or height < px(240):
            return
        if not self.scene:
            self.delete("all")
            self._drawn_from = {}
            self._write(
                "empty", width // 2, height // 2, "The citadel appears when Evil has accepted.", MIST, "Heading"
            )
            return
        self.delete("empty")
        self._layout = (width, height, self.hidden_name)
        if self._erase_if_outdated("legend", self._layout):
            self._draw_legend(width, height)
        self._draw_small_levels(self.scene)
        self._draw_large_level(self.scene)
        self._draw_clue()
        self._point_at(self.cursor)

    def _erase_if_outdated(self, tag: str, *values: object) -> bool:
        """Erases the items with this tag unless they were drawn from these values, and says whether it did."""
        if self._drawn_from.get(tag) == values:
            return False
        self._drawn_from[tag] = values
        self.delete(tag)
        return True

    def _write(self, tag: str, x: int, y: int, text: str, colour: str, font: str, **options: Any) -> None:
        self.create_text(x, y, text=text, fill=colour, font=font, tags=tag, **options)

    def _draw_legend(self, width: int, height: int) -> None:
        size = px(24)
        self._icons = []

        def draw(sprite: Image.Image, name: str, left: int, top: int, colour: str, *tags: str) -> None:
            self._icons.append(photo(self, sprite))
            self._write("legend", left + size + px(3), top + size // 2, name, colour, "Small", anchor="w")
            self.create_image(left, top, image=self._icons[-1], anchor="nw", tags=("legend", *tags))

        entries = legend(size, self.hidden_name)
        left, top = px(10), 0
        hidden = entries.pop() if self.hidden_name else None
        for sprite, name in entries:
            entry_width = size + px(3) + text_width(self, name, "Small")
            if left + entry_width > width:
                left, top = px(10), top + size + px(3)
            draw(sprite, name, left, top, MIST)
            left += entry_width + px(7)
        self._legend_top = height - top - size - 2 * px(3)
        self.move("legend", 0, self._legend_top)
        if hidden:  # It stands apart, above the board, where it cannot be missed.
            draw(*hidden, width - px(15) - size - text_width(self, hidden[1], "Small"), 0, IVORY, "hidden")

    def _draw_small_levels(self, scene: Scene) -> None:
        """The one in view is outlined, and so is any with a fault or a square in reach."""
        pitch = self._small_pitch = (self._legend_top - px(4)) // len(LEVELS)
        left = px(26)
        self._small_right = left + round(pitch * 1.45)
        marked = {level_of(square) for square in (*self.marks.reach, *self.marks.faults)}
        outlines = dict.fromkeys(marked, "#ff6b81" if self.marks.faults else "#7fb0ff") | {self.level: GOLD}
        for number, level in enumerate(scene.levels, 1):
            top = px(4) + (number - 1) * pitch
            cell = cell_to_fit(level, self._small_right - left, pitch - px(4))
            image = draw_level(scene, number, cell, self.marks, brief=True)
            self._small[number].show(image, left, top)
            box = (left, top, left + image.width, top + image.height)
            tag = f"small{number}"
            if self._erase_if_outdated(tag, outlines.get(number), box):
                colour = GOLD if number == self.level else MIST
                self._write(tag, px(13), top + image.height // 2, str(number), colour, "Heading")
                self.create_rectangle(box, outline=outlines.get(number, ""), width=px(2), tags=tag)

    def _draw_large_level(self, scene: Scene) -> None:
        level = scene.levels[self.level - 1]
        room_left = self._small_right + px(10)
        room_width = self.winfo_width() - room_left - px(8)
        room_height = self._legend_top - px(24) - self._detail_lines() * px(18)
        self._cell = cell_to_fit(level, room_width, room_height)
        image = draw_level(scene, self.level, self._cell, self.marks)
        left = room_left + (room_width - image.width) // 2
        top = px(24) + (room_height - image.height) // 2
        self._grid_left = left + margin_for(self._cell)
        self._grid_top = top + margin_for(self._cell)
        if not self._frame and self._in_view is not self._large[self.level]:  # Playback wipes over the one in view.
            self._in_view.hide()
            self._in_view = self._large[self.level]
        self._in_view.show(image, left, top, self._frame.wipe if self._frame else 1)
        if self._erase_if_outdated("title", self.level, level, left, top, self._layout):
            title = fitted(self, f"Level {self.level}:  {plain(level.name)}", self._room_in_title(left, top), "Bold")
            self._write("title", left, top - px(2), title, IVORY, "Bold", anchor="sw")
            self.on_level(self.level)

    def _draw_clue(self) -> None:
        if not (title := self.bbox("title")):
            return
        clue = self._clue_for(self.level)
        if self._erase_if_outdated("clue", clue, title, self._layout):
            _, _, right, bottom = title
            clue = fitted(self, clue, self._room_in_title(right + px(12), bottom), "Small")
            self._write("clue", right + px(12), bottom - px(1), clue, MIST, "Small", anchor="sw")

    def _room_in_title(self, left: int, bottom: int) -> int:
        """It ends at the canvas's edge, or at the hidden cards' icon if that is on the line."""
        right = self.winfo_width()
        if icon := self.bbox("hidden"):
            icon_left, _, _, icon_bottom = icon
            if icon_bottom > bottom - line_height(self):
                right = icon_left
        return right - left - px(8)

    def _detail_lines(self) -> int:
        return 2 if self.winfo_width() >= px(800) else 3

    def _point_at(self, square: str) -> None:
        """Puts the cursor on the square, or nowhere, and brings the line under the board up to date."""
        self.cursor = square
        if not self.scene or not self._cell:
            return
        self.delete("cursor")
        subject = words = ""
        if self._frame:
            subject = f"Turn {self._frame.turn}"
            words = self._frame.caption or "Any key or click skips this."
        elif square and level_of(square) == self.level:
            subject, _, description = self.scene.describe(square).partition(": ")
            words = f"{description} {self.detail(square)}".strip()
            if square != self.marks.selected and square not in self.marks.ringed:  # Those have a frame already.
                x, y = self.centre_of(square)
                half = self._cell // 2
                box = (x - half, y - half, x + half, y + half)
                self.create_rectangle(box, outline=NIGHT, width=px(4), tags="cursor")
                self.create_rectangle(box, outline=IVORY, width=px(2), tags="cursor")
        if self._erase_if_outdated("detail", subject, self._complaint, words, self._layout):
            self._draw_detail(subject, self._complaint or words, "#ffb3a7" if self._complaint else IVORY)

    def _draw_detail(self, subject: str, words: str, colour: str) -> None:
        """The room is fixed, so that the board never moves. Too many words get small letters, and then an ellipsis."""
        left = self._small_right + px(16)
        middle = self._legend_top - self._detail_lines() * px(18) // 2
        self._write("detail", left, middle, subject, GOLD, "Square", anchor="w")
        if subject:
            left += text_width(self, f"{subject} ", "Square")
        width = self.winfo_width() - left - px(8)
        room = 0.9 * self._detail_lines() * width  # Words never fill a line to its end.
        font = "Plain" if text_width(self, words, "Plain") < room else "Small"
        self._write("detail", left, middle, fitted(self, words, room, font), colour, font, anchor="w", width=width)


class _Picture:
    """An image on a canvas. Only the parts that change go to Tk, which is slow to take a large one."""

    def __init__(self, canvas: tk.Canvas) -> None:
        self._canvas = canvas
        self._shown = Image.new("RGB", (0, 0))  # a copy of what Tk holds
        self._item = 0

    def hide(self) -> None:
        self._canvas.itemconfigure(self._item, state="hidden")

    def show(self, image: Image.Image, left: int, top: int, share: float = 1) -> None:
        """If it has the size of the one before, only `share` of it replaces that one, from the top down."""
        canvas = self._canvas
        if self._shown.size != image.size or canvas.coords(self._item) != [left, top]:
            self._shown = image
            self._photo = photo(canvas, image)
            canvas.delete(self._item)
            self._item = canvas.create_image(left, top, image=self._photo, anchor="nw")
            canvas.tag_lower(self._item)
            return
        if not canvas.bbox(self._item):  # It is hidden. Configuring it every time would have it all drawn again.
            canvas.itemconfigure(self._item, state="normal")
        height = round(image.height * share)
        for strip_top in range(0, height, 64):
            box = (0, strip_top, image.width, min(strip_top + 64, height))
            strip = image.crop(box)
            if changed := ImageChops.difference(self._shown.crop(box), strip).getbbox():
                patch = strip.crop(changed)
                corner = (changed[0], strip_top + changed[1])
                file = io.BytesIO()
                patch.save(file, "PPM")
                canvas.tk.call(self._photo, "put", file.getvalue(), "-format", "ppm", "-to", *corner)
                self._shown.paste(patch, corner)
