"""The screen on which Evil builds the citadel, and its dialog for choosing the maps."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tkinter import ttk
from typing import TYPE_CHECKING

from ..bots.planner import is_shallow
from ..editors.setup import TOOLS, SetupDraft, Tool, change_map, swap_levels
from ..errors import Illegal
from ..games.listing import name_of
from ..games.opponents import wants_hints
from ..games.saving import SETUP, write_outside
from ..maps import maps_notice, sheets
from ..picture import counters
from ..picture.level import cell_to_fit, draw_level
from ..picture.pen import cut_to_fit
from ..picture.scene import Scene
from ..profile.disk import read_file
from ..rules.levels import LEVELS, Level
from ..rules.setup import Setup, check_setup
from ..rules.words import plain
from ..story.hints import readable
from ..typed import MAX_TYPED, read_map_file, read_setup, write_setup
from .board import Board
from .dialogs import Dialog, ask_where, ask_which, confirm
from .menus import Item
from .screen import Screen, points_left
from .signing import show_review, sign_label, sign_with
from .strips import Diagram
from .theme import line_height, px
from .widgets import Command, Event, TextBox, add_image, button, empty, enable, label, row, show_only

if TYPE_CHECKING:
    from .app import App


class SetupScreen(Screen):
    def __init__(self, app: "App", draft: SetupDraft) -> None:
        super().__init__(app)
        self.draft = draft
        self.board: Board
        self.build()

    def build(self) -> None:
        draft = self.draft
        self.commands = {
            Item.UNDO: partial(self._edit, draft.undo),
            Item.REDO: partial(self._edit, draft.redo),
            Item.SAVE_SETUP: self._save_setup,
            Item.SIGN: self._review,
            Item.REMOVE_MARKER: partial(self._edit, lambda: draft.remove(draft.selected or self.board.cursor)),
            Item.MOVE_MARKER: partial(self._edit, self._move_selected_to_cursor),
        }
        tools = self.add_header("Build your citadel", name_of(draft.stored) if draft.stored else "")
        add_tool = partial(button, tools, style="Night.TButton", side="left", padx=px(2))
        add_tool("Maps…", self._choose_maps)
        add_tool("Load…", self._load_setup)
        add_tool("Save…", self._save_setup)
        add_tool("Clear", partial(self._edit, draft.clear))
        self._undo_button = add_tool("Undo", self.commands[Item.UNDO])
        self._redo_button = add_tool("Redo", self.commands[Item.REDO])
        self._fill_side_panel(self.add_side_panel())

        self._hint = self.add_hint_line() if wants_hints(self.app.profile, draft.stored) else None
        self._advice = label(self, "", "Night.TLabel")
        self._advice.configure(padding=(px(12), 0))
        holder = row(self, "Night.TFrame")  # Its height is fixed, so that the board stays still.
        holder.configure(height=3 * line_height(self, "Small") + px(4))
        holder.pack_propagate(False)
        self._tool_text = label(holder, "", "NightSmall.TLabel", padx=px(12), pady=(px(2), 0))

        board = self.first_focus = self.board = Board(self)
        board.on_click = lambda square: self._edit(partial(draft.click, square))
        board.on_other_click = lambda square: self._edit(partial(draft.remove, square))
        board.on_drag = lambda start, end: self._edit(partial(draft.move, start, end))
        board.on_level = lambda level: self._diagram.show(board.scene, level, draft.lacks())
        board.detail = draft.text_at
        self.commands |= board.commands
        self._show_draft()

    def rebuild(self) -> None:
        level = self.board.level
        super().rebuild()
        self.board.show_level(level)

    def _fill_side_panel(self, panel: ttk.Frame) -> None:
        top = row(panel)
        self._remove_button = button(top, "Remove", self.commands[Item.REMOVE_MARKER], "Small.TButton")
        self._direction_button = button(top, "Direction", partial(self._edit, self.draft.redirect), "Small.TButton")
        self._points = ttk.Label(top, style="Heading.TLabel", padding=(0, px(5)))
        self._points.pack(side="left")

        palette = row(panel, pady=px(4))
        palette.columnconfigure((0, 1), weight=1, uniform="tools")
        self._tool = tk.StringVar(self, self.draft.tool)
        for index, (name, (face, _)) in enumerate(TOOLS.items()):
            choice = ttk.Radiobutton(palette, text=name, value=name, variable=self._tool, command=self._pick_tool)
            add_image(choice, counters.marker(face, px(22)), style="Toolbutton", compound="left", padding=(px(4), 0))
            choice.grid(row=index // 2, column=index % 2, sticky="ew", padx=1, pady=1)

        foot = row(panel, side="bottom", pady=(px(8), 0))
        self._sign_button = button(foot, "Review and sign…", self._review, "Main.TButton", side="right")
        button(foot, "Fill in the rest", self._fill_in, side="left", fill="both", expand=True, padx=(0, px(6)))

        self._diagram = Diagram(panel, lambda level: self.board.show_level(level))
        self._report = TextBox(panel, 2)
        self._report.pack(side="bottom", fill="both", expand=True)
        self._report.text.bind("<ButtonRelease-1>", self._go_to_clicked_fault)
        self._routes = label(panel, "", "Quiet.TLabel", side="bottom", pady=px(2))
        self._diagram.pack(fill="x")  # Short of room, it gives way first.

    def _show_draft(self) -> None:
        draft = self.draft
        if self._hint:
            self._hint.configure(text=f"Hint: {self._hint_text()}")
        self._points.configure(text=points_left(draft.points_left))
        self._advice.configure(text=draft.advice())
        self._tool_text.configure(text=draft.tool_text())
        self._routes.configure(text=draft.routes())
        self._report.show(draft.report())
        enable(self._sign_button, not draft.faults)
        enable(self._undo_button, draft.past)
        enable(self._redo_button, draft.future)
        marker_buttons = {self._remove_button: draft.selected, self._direction_button: draft.far_end}
        show_only(marker_buttons, side="right", padx=(px(4), 0))
        self.board.show(draft.scene(), draft.marks())
        self._diagram.show(self.board.scene, self.board.level, draft.lacks())

    def _hint_text(self) -> str:
        if self.draft.faults:
            return (
                "Pick markers on the right and place a few, or none at all. Fill in the rest then finishes the citadel."
            )
        if is_shallow(self.draft.setup):
            return "It keeps the rules, but Good would find the Talisman soon. Move it to a level further in."
        return "It is ready to sign. Good will see where the markers lie, and not what they are."

    def _edit(self, change: Command) -> None:
        try:
            change()
        except Illegal as illegal:
            self.board.complain(readable(illegal.message))
        else:
            self._show_draft()

    def _pick_tool(self) -> None:
        self.draft.tool = Tool(self._tool.get())
        self._show_draft()

    def _move_selected_to_cursor(self) -> None:
        if self.draft.selected and self.board.cursor:
            self.draft.move(self.draft.selected, self.board.cursor)

    def _go_to_clicked_fault(self, event: Event) -> None:
        index = self._report.line_at(event.x, event.y) - 1  # The report's first lines are the faults, in their order.
        faults = self.draft.faults
        if index < len(faults) and faults[index].squares:
            self.board.show(self.board.scene, self.board.marks, look_at=faults[index].squares[0])

    def _choose_maps(self) -> None:
        _MapChooser(self.app, self.draft.setup, lambda setup: self._edit(partial(self.draft.replace, setup)))

    def _fill_in(self) -> None:
        self.app.jobs.run("Building…", lambda _: self.draft.fill_in(), lambda _: self._show_draft())

    def _load_setup(self) -> None:
        if name := ask_which("Load a set-up"):
            self.draft.replace(read_setup(read_file(name, MAX_TYPED)))
            self._show_draft()

    def _save_setup(self) -> None:
        def save() -> None:
            if path := ask_where("Save the set-up, and keep it secret", "SECRET-citadel-setup.json"):
                write_outside(path, write_setup(self.draft.setup), SETUP)

        warning = "A set-up file shows every card to anyone who opens it. Never send it to your opponent."
        confirm(self.app, "This file is secret", warning, "Choose where…", save)

    def _review(self) -> None:
        draft = self.draft
        check_setup(draft.setup, draft.terms)
        report = draft.report()
        lines = [("event", draft.routes()), ("event", f"{draft.points_left} of your points are unspent.")]
        lines += [line for line in report if line.style != "caution"]
        warnings = [line.text for line in report if line.style == "caution"]
        sign = partial(sign_with, self.app, draft.sign)
        show_review(self.app, "Your citadel", lines, warnings, draft.file, sign_label(self.app, draft.stored), sign)


class _MapChooser(Dialog):
    def __init__(self, app: "App", setup: Setup, on_change: Callable[[Setup], object]) -> None:
        advice = "Click the front or the back of each sheet. The arrows change the order."
        super().__init__(app, "The six levels", advice, width=960)
        self._on_change = on_change
        self.add("Done", main=True)
        self._show(setup)

    def _show(self, setup: Setup) -> None:
        self._shown = setup
        empty(self.body)
        grid = row(self.body, pady=px(6))
        unused_sheets = [sheet for sheet in sheets() if not any(level in sheet for level in setup.levels)]
        for number, level in enumerate(setup.levels, 1):
            column = ttk.Frame(grid)
            column.grid(row=0, column=number, sticky="n")
            grid.columnconfigure(number, weight=1, uniform="levels")
            sheet = next((sheet for sheet in sheets() if level in sheet), None)
            # A map of one's own stands in for a sheet, whose front is still on offer below it.
            self._fill_column(column, number, sheet or (level, unused_sheets.pop()[0]))
        label(self.body, f"Good will be told: {maps_notice(setup.levels)}", "Quiet.TLabel")

    def _fill_column(self, column: ttk.Frame, number: int, maps: Sequence[Level]) -> None:
        top = row(column, pady=(0, px(4)))
        for text, side, neighbour in (("‹", "left", number - 1), ("›", "right", number + 1)):
            swap = partial(self._change, swap_levels, number, neighbour)
            enable(button(top, text, swap, side=side), neighbour in LEVELS)
        ttk.Label(top, text=f"Level {number}", style="Bold.TLabel").pack(expand=True)
        for level in maps:
            name = cut_to_fit(plain(level.name), 14, len)
            choice = button(column, name, partial(self._change, change_map, number, level), pady=px(2))
            image = draw_level(Scene([level] * len(LEVELS), {}), number, cell_to_fit(level, px(120), px(84)))
            add_image(choice, image, compound="top", padding=px(2))
            if level == self._shown.levels[number - 1]:
                choice.configure(text=f"» {name}")
                choice.state(["selected"])
        button(column, "Load a map…", partial(self._load_map, number), fill="x", pady=px(2))

    def _load_map(self, number: int) -> None:
        if name := ask_which(f"Choose a map file for level {number}"):
            self._change(change_map, number, read_map_file(read_file(name, MAX_TYPED), Path(name).stem))

    def _change(self, edit: Callable[..., Setup], number: int, replacement: Level | int) -> None:
        setup = edit(self._shown, number, replacement)
        self._on_change(setup)
        self._show(setup)
        self.focus_set()
