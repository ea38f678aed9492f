"""On this screen Evil builds the citadel."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import font as tkfont
from tkinter import ttk

from ...bots.planner import is_shallow
from ...editors.setup import TOOLS, SetupDraft, Tool
from ...errors import Illegal
from ...games.names import name_of
from ...games.opponents import wants_hints
from ...games.saving import SETUP, write_outside
from ...picture import counters
from ...profile.disk import read_file
from ...rules.setup import check_setup
from ...story.hints import readable
from ...typed import MAX_TYPED, read_setup, write_setup
from ..command_ids import CommandId
from ..dialogs.map_chooser import MapChooser
from ..dialogs.review import show_review
from ..dialogs.signing import sign_label, sign_with
from ..panels.board import Board
from ..panels.diagram import Diagram
from ..panels.hint_line import HintLine
from ..screen import Screen, Shell
from ..widgets.controls import Command, TextBox, button, enable, label, row, show_only
from ..widgets.dialog import confirm
from ..widgets.file_dialogs import ask_where, ask_which, secrets_folder

_HINT_TO_BUILD = (
    "Pick markers on the right and place a few, or none at all. Fill in the rest then finishes the citadel."
)
_HINT_TO_BURY = "It keeps the rules, but Good would find the Talisman soon. Move it to a level further in."
_HINT_TO_SIGN = "It is ready to sign. Good will see where the markers lie, and not what they are."
_TOOL_TEXT_LINES = 3  # There is always room for them all, so that the board stays still when another marker is picked.


class SetupScreen(Screen):
    """A `SetupScreen` edits the draft of Evil's citadel, for a game or for an invitation that is not signed yet."""

    def __init__(self, app: Shell, draft: SetupDraft) -> None:
        super().__init__(app)
        self.draft = draft

    # Making the widgets

    def build(self) -> None:
        stored = self.draft.stored
        self._add_tools(self.add_header("Build your citadel", name_of(stored) if stored else ""))
        panel = self.add_side_panel()
        self._add_points_and_marker_buttons(panel)
        self._add_palette(panel)
        self._add_signing_controls(panel)
        self._add_diagram_and_report(panel)
        self._add_advice_above_board()
        self._add_board()
        self._show_draft()

    def rebuild(self) -> None:
        """Makes the widgets again, and keeps the board's level."""
        level = self.board.level
        super().rebuild()
        self.board.show_level(level)

    def _add_tools(self, bar: ttk.Frame) -> None:
        def add_tool(text: str, command: Command) -> ttk.Button:
            return button(bar, text, command, "Night.TButton", side="left", padx=self.px(2))

        undo = partial(self._edit, self.draft.undo)
        redo = partial(self._edit, self.draft.redo)
        add_tool("Maps…", self._choose_maps)
        add_tool("Load…", self._load_setup)
        add_tool("Save…", self._save_setup)
        add_tool("Clear", partial(self._edit, self.draft.clear))
        self._undo_button = add_tool("Undo", undo)
        self._redo_button = add_tool("Redo", redo)
        self.commands[CommandId.UNDO] = undo
        self.commands[CommandId.REDO] = redo
        self.commands[CommandId.SAVE_SETUP] = self._save_setup

    def _add_points_and_marker_buttons(self, panel: ttk.Frame) -> None:
        """Adds the points that are left, and the two buttons that show while they apply to the selected marker."""
        top = row(panel)
        self._remove_button = button(top, "Remove", partial(self._edit, self._remove_selected), "Small.TButton")
        self._direction_button = button(top, "Direction", partial(self._edit, self.draft.redirect), "Small.TButton")
        self._points_label = ttk.Label(top, style="Heading.TLabel", padding=(0, self.px(5)))
        self._points_label.pack(side="left")

    def _add_palette(self, panel: ttk.Frame) -> None:
        """Adds a button for each kind of marker, in two columns."""
        px = self.px
        grid = row(panel, pady=px(4))
        self._tool_name = tk.StringVar(self, self.draft.tool)
        self._tool_icons = [self.theme.photo(counters.marker(face, px(22))) for face, _ in TOOLS.values()]
        for index, name in enumerate(TOOLS):
            choice = ttk.Radiobutton(
                grid, text=name, value=name, variable=self._tool_name, command=self._pick_tool, style="Toolbutton"
            )
            choice.configure(image=self._tool_icons[index], compound="left", padding=(px(4), 0))
            choice.grid(row=index // 2, column=index % 2, sticky="ew", padx=1, pady=1)
            grid.columnconfigure(index % 2, weight=1, uniform="tools")

    def _add_signing_controls(self, panel: ttk.Frame) -> None:
        px = self.px
        foot = row(panel, side="bottom", pady=(px(8), 0))
        self._sign_button = button(foot, "Review and sign…", self._review, "Main.TButton", side="right")
        button(foot, "Fill in the rest", self._fill_in, side="left", fill="both", expand=True, padx=(0, px(6)))
        self.commands[CommandId.SIGN] = self._review

    def _add_diagram_and_report(self, panel: ttk.Frame) -> None:
        """Adds the diagram of the doorways, the line about routes, and the list of what is still wrong."""
        self._diagram = Diagram(panel, self.theme, lambda level: self.board.show_level(level))
        self._report = TextBox(panel, self.theme, 2)
        self._report.pack(side="bottom", fill="both", expand=True)
        self._routes_label = label(panel, "", "Quiet.TLabel", side="bottom", pady=self.px(2))
        self._diagram.pack(fill="x")  # Short of room, it gives way first.
        self._report.text.bind("<ButtonRelease-1>", self._go_to_clicked_fault)

    def _add_advice_above_board(self) -> None:
        """Adds a beginner's hint, what to click next, and what the marker in hand does."""
        px = self.px
        self._hint_line = HintLine(self, self.theme) if wants_hints(self.app.profile, self.draft.stored) else None
        self._advice_label = label(self, "", "Night.TLabel")
        self._advice_label.configure(padding=(px(12), 0))
        holder = row(self, "Night.TFrame")
        line_height = tkfont.Font(self, self.theme.small).metrics("linespace")
        holder.configure(height=_TOOL_TEXT_LINES * line_height + px(4))
        holder.pack_propagate(False)
        self._tool_label = label(holder, "", "NightSmall.TLabel", padx=px(12), pady=(px(2), 0))

    def _add_board(self) -> None:
        draft = self.draft
        board = Board(self, self.theme)
        board.pack(fill="both", expand=True)
        board.on_click = lambda square: self._edit(partial(draft.click, square))
        board.on_other_click = lambda square: self._edit(partial(draft.remove, square))
        board.on_drag = lambda start, end: self._edit(partial(draft.move, start, end))
        board.detail = draft.text_at
        board.on_level = lambda level: self._diagram.show(board.scene, level, draft.lacks())
        self.board = board
        self.first_focus = board
        self.commands |= board.commands
        self.commands[CommandId.REMOVE_MARKER] = partial(self._edit, self._remove_selected_or_at_cursor)
        self.commands[CommandId.MOVE_MARKER] = partial(self._edit, self._move_selected_to_cursor)
        self.commands[CommandId.CANCEL] = board.focus_set

    def _show_draft(self) -> None:
        """Brings every widget into line with the draft."""
        draft = self.draft
        left = draft.points_left
        self._points_label.configure(text=f"{left} points left" if left >= 0 else f"{-left} points over")
        if self._hint_line:
            once_legal = _HINT_TO_BURY if is_shallow(draft.setup) else _HINT_TO_SIGN
            self._hint_line.show(_HINT_TO_BUILD if draft.faults else once_legal)
        self._advice_label.configure(text=draft.advice())
        self._tool_label.configure(text=draft.tool_text())
        self._routes_label.configure(text=draft.routes())
        self._report.show(draft.report())
        enable(self._sign_button, not draft.faults)
        enable(self._undo_button, draft.past)
        enable(self._redo_button, draft.future)
        marker_buttons = {self._remove_button: draft.selected, self._direction_button: draft.far_end}
        show_only(marker_buttons, side="right", padx=(self.px(4), 0))
        self.board.show(draft.scene(), draft.marks())
        self._diagram.show(self.board.scene, self.board.level, draft.lacks())

    # What the player does

    def _edit(self, change: Callable[[], object]) -> None:
        """Makes the change to the draft and shows it, or says on the board why it is not allowed."""
        try:
            change()
        except Illegal as illegal:
            self.board.complain(readable(illegal.message))
        else:
            self._show_draft()

    def _pick_tool(self) -> None:
        self.draft.tool = Tool(self._tool_name.get())
        self._show_draft()

    def _remove_selected(self) -> None:
        self.draft.remove(self.draft.selected)

    def _remove_selected_or_at_cursor(self) -> None:
        self.draft.remove(self.draft.selected or self.board.cursor)

    def _move_selected_to_cursor(self) -> None:
        if self.draft.selected and self.board.cursor:
            self.draft.move(self.draft.selected, self.board.cursor)

    def _go_to_clicked_fault(self, event: "tk.Event[tk.Text]") -> None:
        """Brings the square of the clicked fault into view. The report's first lines are the faults, in their order."""
        line, _, _ = self._report.text.index(f"@{event.x},{event.y}").partition(".")
        index = int(line) - 1
        if index >= len(self.draft.faults):
            return
        squares = self.draft.faults[index].squares
        if squares:
            self.board.show(self.board.scene, self.board.marks, look_at=squares[0])

    def _choose_maps(self) -> None:
        MapChooser(self.app, self.draft.setup, lambda setup: self._edit(partial(self.draft.replace, setup)))

    def _fill_in(self) -> None:
        self.app.jobs.run("Building…", lambda _: self.draft.fill_in(), lambda _: self._show_draft())

    def _load_setup(self) -> None:
        if name := ask_which("Load a set-up", secrets_folder()):
            self.draft.replace(read_setup(read_file(name, MAX_TYPED)))
            self._show_draft()

    def _save_setup(self) -> None:
        """Warns that a set-up file is secret, and then saves one where the player chooses."""

        def choose_file_and_save() -> None:
            if path := ask_where("Save the set-up, and keep it secret", "SECRET-citadel-setup.json", secrets_folder()):
                write_outside(path, write_setup(self.draft.setup), SETUP)

        warning = "A set-up file shows every card to anyone who opens it. Never send it to your opponent."
        confirm(self.app, "This file is secret", warning, "Choose where…", choose_file_and_save)

    def _review(self) -> None:
        draft = self.draft
        check_setup(draft.setup, draft.terms)
        report = draft.report()
        lines = [("event", draft.routes()), ("event", f"{draft.points_left} of your points are unspent.")]
        lines += [line for line in report if line.style != "caution"]
        warnings = [line.text for line in report if line.style == "caution"]
        sign = partial(sign_with, self.app, draft.sign)
        show_review(self.app, "Your citadel", lines, warnings, draft.file, sign_label(self.app, draft.stored), sign)
