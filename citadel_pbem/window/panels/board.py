"""This module holds the board: six small levels, one large, a legend, and a line about the square at the cursor."""

import tkinter as tk
from collections.abc import Callable
from functools import cache, partial
from tkinter import font as tkfont
from typing import Literal, NamedTuple

from ...picture.level import NO_MARKS, Marks, cell_to_fit, draw_level
from ...picture.pen import GOLD, IVORY, MIST, NIGHT, cut_to_fit
from ...picture.playback import Frame
from ...picture.scene import Scene
from ...picture.stonework import margin_for
from ...rules.levels import LEVELS, column_and_row, level_of, square_at
from ...rules.words import plain
from ..command_ids import LEVEL_COMMANDS, CommandId
from ..widgets import clock
from ..widgets.canvas_picture import CanvasPicture
from ..widgets.clicks import is_stray
from ..widgets.controls import Command
from ..widgets.keys import SYSTEM_MODIFIERS, shortcut_modifier
from ..widgets.theme import FontSpec, Theme
from .board_legend import HIDDEN_CARD_ICON_TAG, LEGEND_TAG, Legend

_DETAIL_LINE_HEIGHT = 18
_USABLE_SHARE_OF_A_LINE = 0.9  # Words never fill a line to its end.
_SMALL_LEVEL_ASPECT = 1.45  # the width of a small level's room, over its height
_ARROW_STEPS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}  # squares right, and down

_COMPLAINT_COLOUR = "#ffb3a7"
_FAULT_OUTLINE = "#ff6b81"
_REACH_OUTLINE = "#7fb0ff"
_NO_OUTLINE = ""
_MILLISECONDS_TO_SEE_AN_ORDER = 700
_SECONDS_TO_SEE_A_LEVEL = 0.4  # A click that comes sooner was aimed at the level before.


class _Box(NamedTuple):
    """A `_Box` is a rectangle on the canvas, in pixels."""

    left: int
    top: int
    right: int
    bottom: int


class Board(tk.Canvas):
    """A `Board` draws a scene, and passes on the clicks and keys that fall on its squares.

    The level in view is drawn large. Under it is the detail line, which describes the square at the cursor.
    """

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent, background=NIGHT, highlightthickness=0, takefocus=True, width=1, height=1)
        self.theme = theme
        self.scene: Scene | None = None
        self.marks = NO_MARKS
        self.level = 1  # the one in view
        self.cursor = ""  # the square under the pointer, or the one that the arrow keys have reached

        # The screen sets these.
        self.hidden_name = ""  # what the legend calls the face-down cards that the viewer can see, if there are any
        self.empty_text = ""  # It is shown while there is no scene.
        self.on_level: Callable[[int], object] = lambda _: None
        self.on_click: Callable[[str], object] = lambda _: None
        self.on_other_click: Callable[[str], object] = lambda _: None  # a right click, or one with Shift
        self.on_drag: Callable[[str, str], object] | None = None  # It gets a marker's square, and where it was dropped.
        self.detail: Callable[[str], str] = lambda _: ""  # It gives more words about a square, for the detail line.

        self._clue_for: Callable[[int], str] = lambda _: ""
        self._complaint = ""
        self._dragged_from = ""  # the square of the marker that is being dragged
        self._playback_frame: Frame | None = None
        self._follow_timer = ""
        self._deaf_until = 0.0

        # Drawing sets these.
        self._cell_size = 0  # of a square of the large level, in pixels
        self._grid_left = 0
        self._grid_top = 0
        self._small_level_boxes: dict[int, _Box] = {}  # by level, where a click goes to it
        self._drawn_from: dict[str, object] = {}  # by tag, the values from which its items were drawn
        self._large_picture: CanvasPicture
        self._small_pictures: dict[int, CanvasPicture] = {}

        self._legend = Legend(self, theme)
        self._square_font = theme.square_font()
        fonts = (theme.text, theme.bold, theme.small, self._square_font)
        self._fonts = {font: tkfont.Font(self, font) for font in fonts}

        self.commands = self._menu_commands()
        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Destroy>", lambda _: self._stop_following())
        self._bind_mouse()
        self._bind_keys()

    # What a screen calls

    def show(self, scene: Scene | None, marks: Marks = NO_MARKS, look_at: str = "") -> None:
        """Shows the scene with the marks on it. Given a square to look at, it puts the cursor there, on its level."""
        self._stop_following()
        self.scene = scene
        self.marks = marks
        self._complaint = ""
        self._playback_frame = None
        if look_at:
            self.level = level_of(look_at)
            self.cursor = look_at
        self._draw()

    def follow_to(self, square: str) -> None:
        """Goes to the square's level once the order that leads there has been seen, unless the player acts first."""

        def arrive() -> None:
            self.show(self.scene, self.marks, look_at=square)
            self._deaf_until = clock.seconds() + _SECONDS_TO_SEE_A_LEVEL

        self._follow_timer = clock.after(self, _MILLISECONDS_TO_SEE_AN_ORDER, arrive)

    def _stop_following(self) -> None:
        if self._follow_timer:
            clock.cancel(self, self._follow_timer)
        self._follow_timer = ""

    def show_clues(self, clue_for: Callable[[int], str]) -> None:
        """Shows a clue beside the name of the level in view. `clue_for` gives a few words about any level."""
        self._clue_for = cache(clue_for)
        self._draw_clue()

    def play(self, frame: Frame) -> None:
        """Shows one frame of a playback."""
        if frame == self._playback_frame:
            return
        self._playback_frame = frame
        self.scene = frame.scene
        self.marks = frame.marks
        self.level = frame.level
        self.cursor = ""
        self._complaint = ""
        self._draw()

    def show_level(self, number: int) -> None:
        """Makes that level the large one."""
        self._stop_following()
        self.level = number
        self.cursor = ""
        self._playback_frame = None
        self._draw()

    def complain(self, text: str) -> None:
        """Says in the detail line why something cannot be done. That stays until the next thing the player does."""
        self._complaint = text
        self._point_at(self.cursor)

    def centre_of(self, square: str) -> tuple[int, int]:
        """Returns the x and y on the canvas of the middle of a square of the level in view."""
        column, row = column_and_row(square)
        x = self._grid_left + round((column + 0.5) * self._cell_size)
        y = self._grid_top + round((row + 0.5) * self._cell_size)
        return x, y

    def centre_of_level(self, number: int) -> tuple[int, int]:
        """Returns the x and y on the canvas of the middle of a small level."""
        box = self._small_level_boxes[number]
        return (box.left + box.right) // 2, (box.top + box.bottom) // 2

    # The keyboard

    def _menu_commands(self) -> dict[CommandId, Command]:
        """Returns, by its id, each command that the board offers."""
        commands: dict[CommandId, Command] = {
            CommandId.MOVE_CURSOR: partial(self._move_cursor, 1, 0),
            CommandId.CLICK_AT_CURSOR: self._click_at_cursor,
            CommandId.SHIFT_CLICK_AT_CURSOR: self._other_click_at_cursor,
            CommandId.LEVEL_ABOVE: lambda: self.show_level(max(min(LEVELS), self.level - 1)),
            CommandId.LEVEL_BELOW: lambda: self.show_level(min(max(LEVELS), self.level + 1)),
        }
        for number, command_id in LEVEL_COMMANDS.items():
            commands[command_id] = partial(self.show_level, number)
        return commands

    def _bind_keys(self) -> None:
        """Binds the keys that are the board's own, since lists and buttons use them too. The menus have the rest."""
        for key in ("Return", "space", "KP_Enter"):
            self._bind_plain_key(key, self._click_at_cursor)
        self.bind("<Shift-Return>", lambda _: self._other_click_at_cursor())
        for key, (right, down) in _ARROW_STEPS.items():
            self._bind_plain_key(key, partial(self._move_cursor, right, down))

    def _bind_plain_key(self, key: str, command: Command) -> None:
        """Binds the key to the command. With Ctrl or one of the system's modifiers, the key is passed on instead."""

        def run_command(_: object) -> str:
            command()
            return "break"

        self.bind(f"<Key-{key}>", run_command)
        system = self.theme.system
        for modifier in (shortcut_modifier(system), *SYSTEM_MODIFIERS[system]):
            self.bind(f"<{modifier}-Key-{key}>", lambda _: None)

    def _move_cursor(self, right: int, down: int) -> None:
        """Moves the cursor by so many squares, round the edges. If there is no cursor, it appears at the top left."""
        self.focus_set()
        if not self.scene:
            return
        self._complaint = ""
        if not self.cursor:
            self._point_at(square_at(self.level, 0, 0))
            return
        rows = self.scene.levels[self.level - 1].rows
        column, row = column_and_row(self.cursor)
        self._point_at(square_at(self.level, (column + right) % len(rows[0]), (row + down) % len(rows)))

    def _click_at_cursor(self) -> str:
        return self._pass_on_click(self.on_click, self.cursor)

    def _other_click_at_cursor(self) -> str:
        return self._pass_on_click(self.on_other_click, self.cursor)

    def _pass_on_click(self, callback: Callable[[str], object], square: str) -> str:
        """Puts the cursor on the square, if there is one, and calls back with it. Returns "break", for a binding."""
        if square and clock.seconds() >= self._deaf_until:
            self.cursor = square
            callback(square)
        return "break"

    # The mouse

    def _bind_mouse(self) -> None:
        self.bind("<Motion>", self._on_motion)
        self.bind("<Leave>", lambda _: self._point_at(""))
        self.bind("<Button-1>", self._on_press)
        self.bind("<ButtonRelease-1>", self._on_release)
        self.bind("<Shift-Button-1>", self._on_other_press)
        self.bind("<<ContextMenu>>", self._on_other_press)
        if self.theme.mac:
            self.bind("<Control-Button-1>", self._on_other_press)

    def _on_motion(self, event: "tk.Event[Board]") -> None:
        if self._dragged_from:  # Dragging a marker over a small level carries it to that level.
            level = self._small_level_at(event.x, event.y)
            if level is not None and level != self.level:
                self.show_level(level)
        square = self._square_at(event.x, event.y)
        if square != self.cursor:
            self._point_at(square)
            self.configure(cursor="fleur" if self._dragged_from else "")

    def _on_press(self, event: "tk.Event[Board]") -> None:
        """Goes to the small level that was clicked, or passes on a click on a square, which may begin a drag."""
        if is_stray(event):
            return
        self.focus_set()
        if level := self._small_level_at(event.x, event.y):
            self.show_level(level)
        elif square := self._square_at(event.x, event.y):
            may_drag = self.on_drag and self.scene and square in self.scene.faces
            self._dragged_from = square if may_drag else ""
            self._pass_on_click(self.on_click, square)

    def _on_other_press(self, event: "tk.Event[Board]") -> str:
        return self._pass_on_click(self.on_other_click, self._square_at(event.x, event.y))

    def _on_release(self, event: "tk.Event[Board]") -> None:
        """Ends any drag, and calls `on_drag` if the marker was dropped on another square."""
        start = self._dragged_from
        self._dragged_from = ""
        self.configure(cursor="")
        end = self._square_at(event.x, event.y)
        if self.on_drag and start and end and end != start:
            self.on_drag(start, end)

    def _square_at(self, x: int, y: int) -> str:
        """Returns the square of the large level at that point of the canvas, or an empty string if there is none."""
        if not self.scene or not self._cell_size:
            return ""
        rows = self.scene.levels[self.level - 1].rows
        column = (x - self._grid_left) // self._cell_size
        row = (y - self._grid_top) // self._cell_size
        if 0 <= column < len(rows[0]) and 0 <= row < len(rows):
            return square_at(self.level, column, row)
        return ""

    def _small_level_at(self, x: int, y: int) -> int | None:
        """Returns the number of the small level at that point of the canvas, or None."""
        for number, box in self._small_level_boxes.items():
            if x < box.right and box.top <= y < box.bottom:
                return number
        return None

    # Drawing the levels

    def _draw(self) -> None:
        """Brings the whole canvas up to date. Only what has changed is drawn again."""
        width = self.winfo_width()
        height = self.winfo_height()
        if width < self.theme.px(300) or height < self.theme.px(240):
            return
        if self._erase_if_outdated("all", width, height, self.scene is None, self.empty_text):
            self._start_afresh(width, height)
        if not self.scene:
            return
        if self._erase_if_outdated(LEGEND_TAG, self.hidden_name):
            self._legend.draw(width, height, self.hidden_name)
        self._draw_small_levels(self.scene)
        self._draw_large_level(self.scene, width)
        self._draw_clue()
        self._point_at(self.cursor)

    def _erase_if_outdated(self, tag: str, *values: object) -> bool:
        """Erases the items with this tag, unless they were drawn from these same values.

        Returns whether it did, in which case the caller must draw them anew.
        """
        if self._drawn_from.get(tag) == values:
            return False
        self._drawn_from[tag] = values
        self.delete(tag)
        return True

    def _start_afresh(self, width: int, height: int) -> None:
        """Prepares a canvas on which everything has been erased."""
        self._drawn_from = {"all": self._drawn_from["all"]}
        self._large_picture = CanvasPicture(self, self.theme)
        self._small_pictures = {number: CanvasPicture(self, self.theme) for number in LEVELS}
        if not self.scene:
            self._write("empty", width // 2, height // 2, self.empty_text, MIST, self.theme.heading, "center")

    def _draw_small_levels(self, scene: Scene) -> None:
        """Draws every level small, in a column at the left."""
        px = self.theme.px
        pitch = (self._legend.top - px(4)) // len(LEVELS)
        room_width = round(pitch * _SMALL_LEVEL_ASPECT)
        room_height = pitch - px(4)
        left = px(26)
        marked_levels = {level_of(square) for square in (*self.marks.reach, *self.marks.faults)}
        for number, level in enumerate(scene.levels, 1):
            top = px(4) + (number - 1) * pitch
            cell_size = cell_to_fit(level, room_width, room_height)
            image = draw_level(scene, number, cell_size, self.marks, brief=True)
            self._small_level_boxes[number] = _Box(0, top, left + room_width, top + pitch)
            self._small_pictures[number].show(image, left, top)
            image_box = _Box(left, top, left + image.width, top + image.height)
            self._draw_number_and_outline(number, image_box, number in marked_levels)

    def _draw_number_and_outline(self, number: int, box: _Box, is_marked: bool) -> None:
        """Numbers a small level, and outlines it if it is in view, or is marked with a fault or a square in reach."""
        px = self.theme.px
        is_in_view = number == self.level
        if is_in_view:
            outline = GOLD
        elif not is_marked:
            outline = _NO_OUTLINE
        elif self.marks.faults:
            outline = _FAULT_OUTLINE
        else:
            outline = _REACH_OUTLINE
        tag = f"small{number}"
        if self._erase_if_outdated(tag, outline, box):
            middle = (box.top + box.bottom) // 2
            self._write(tag, px(13), middle, str(number), GOLD if is_in_view else MIST, self.theme.heading, "center")
            self.create_rectangle(*box, outline=outline, width=px(2), tags=tag)

    def _small_levels_right(self) -> int:
        """Returns the x at which the column of small levels ends."""
        return self._small_level_boxes[1].right

    def _draw_large_level(self, scene: Scene, canvas_width: int) -> None:
        """Draws the level in view in the middle of the room that is left, under its title."""
        px = self.theme.px
        level = scene.levels[self.level - 1]
        room_left = self._small_levels_right() + px(10)
        room_top = px(24)
        room_width = canvas_width - room_left - px(8)
        room_height = self._legend.top - room_top - self._detail_height()
        self._cell_size = cell_to_fit(level, room_width, room_height)
        image = draw_level(scene, self.level, self._cell_size, self.marks)
        left = room_left + (room_width - image.width) // 2
        top = room_top + (room_height - image.height) // 2
        self._grid_left = left + margin_for(self._cell_size)
        self._grid_top = top + margin_for(self._cell_size)
        share = self._playback_frame.wipe if self._playback_frame else 1
        self._large_picture.show(image, left, top, share)

        if self._erase_if_outdated("title", self.level, level, self.hidden_name):
            title = f"Level {self.level}:  {plain(level.name)}"
            title = self._cut(title, self._room_in_title_line(left, top), self.theme.bold)
            self._write("title", left, top - px(2), title, IVORY, self.theme.bold, "sw")
            self.on_level(self.level)

    def _draw_clue(self) -> None:
        """Writes the clue for the level in view after its title, if that has been drawn."""
        px = self.theme.px
        title = self._box_of("title")
        if title is None:
            return
        clue = self._clue_for(self.level)
        if self._erase_if_outdated("clue", clue, title, self.hidden_name):
            left = title.right + px(12)
            clue = self._cut(clue, self._room_in_title_line(left, title.bottom), self.theme.small)
            self._write("clue", left, title.bottom - px(1), clue, MIST, self.theme.small, "sw")

    def _room_in_title_line(self, left: int, bottom: int) -> int:
        """Returns the width from `left` to the canvas's edge, or to the hidden cards' icon if that is on the line."""
        right = self.winfo_width()
        hidden_card_icon = self._box_of(HIDDEN_CARD_ICON_TAG)
        if hidden_card_icon and hidden_card_icon.bottom > bottom - self.theme.line:
            right = hidden_card_icon.left
        return right - left - self.theme.px(8)

    # Drawing the cursor and the detail line

    def _point_at(self, square: str) -> None:
        """Puts the cursor on the square, or nowhere if that is empty, and brings the detail line up to date."""
        self.cursor = square
        if not self.scene or not self._cell_size:
            return
        self.delete("cursor")
        subject = ""
        words = ""
        if self._playback_frame:
            subject = f"Turn {self._playback_frame.turn}"
            words = self._playback_frame.caption or "Any key or click skips this."
        elif square and level_of(square) == self.level:
            self._draw_cursor(square)
            subject, _, description = self.scene.describe(square).partition(": ")
            words = f"{description} {self.detail(square)}".strip()
        if not self._erase_if_outdated("detail", subject, self._complaint, words):
            return
        if self._complaint:
            self._draw_detail_line(subject, self._complaint, _COMPLAINT_COLOUR)
        else:
            self._draw_detail_line(subject, words, IVORY)

    def _draw_cursor(self, square: str) -> None:
        """Frames the square, unless the marks have already put a frame or a ring there."""
        if square == self.marks.selected or square in self.marks.ringed:
            return
        x, y = self.centre_of(square)
        half = self._cell_size // 2
        box = _Box(x - half, y - half, x + half, y + half)
        self.create_rectangle(*box, outline=NIGHT, width=self.theme.px(4), tags="cursor")
        self.create_rectangle(*box, outline=IVORY, width=self.theme.px(2), tags="cursor")

    def _draw_detail_line(self, subject: str, words: str, colour: str) -> None:
        """Writes the subject, which is a square or a turn, and then the words in that colour.

        The room is fixed, so the board never moves. Words that do not fit get smaller letters, and then an ellipsis.
        """
        theme = self.theme
        left = self._small_levels_right() + theme.px(16)
        middle = self._legend.top - self._detail_height() // 2
        self._write("detail", left, middle, subject, GOLD, self._square_font, "w")
        if subject:
            left += self._fonts[self._square_font].measure(f"{subject} ")
        wrap_width = self.winfo_width() - left - theme.px(8)
        room = _USABLE_SHARE_OF_A_LINE * self._detail_line_count() * wrap_width
        font = theme.text if self._fonts[theme.text].measure(words) < room else theme.small
        self._write("detail", left, middle, self._cut(words, room, font), colour, font, "w", wrap_width)

    def _detail_line_count(self) -> int:
        """Returns over how many lines the detail may wrap."""
        return 2 if self.winfo_width() >= self.theme.px(800) else 3

    def _detail_height(self) -> int:
        return self._detail_line_count() * self.theme.px(_DETAIL_LINE_HEIGHT)

    # Words on the canvas

    def _write(
        self,
        tag: str,
        x: int,
        y: int,
        text: str,
        colour: str,
        font: FontSpec,
        anchor: Literal["w", "sw", "center"],
        wrap_width: int = 0,
    ) -> None:
        self.create_text(x, y, anchor=anchor, text=text, fill=colour, font=font, width=wrap_width, tags=tag)

    def _cut(self, text: str, width: float, font: FontSpec) -> str:
        """Returns the text, cut short with an ellipsis if in that font it is wider than `width`."""
        return cut_to_fit(text, width, self._fonts[font].measure)

    def _box_of(self, tag: str) -> _Box | None:
        """Returns the rectangle around the items with this tag, or None if there are none."""
        corners = self.bbox(tag)
        return _Box(*corners) if corners else None
