"""Evil builds the citadel."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import font as tkfont
from tkinter import ttk

from ...errors import Illegal
from ...input_files.files import read_setup, write_setup
from ...input_files.text import MAX_TYPED
from ...picture import counters
from ...play.game_names import name_of
from ...play.opponents import wants_hints
from ...play.setup_draft import TOOLS, SetupDraft
from ...play.stored_game import StoredGame
from ...profile.disk import read_file
from ...profile.saving import write_outside
from ...story.hints import readable
from ..dialogs.map_chooser import MapChooser
from ..dialogs.signing import sign_label, sign_with
from ..panels.board import Board
from ..panels.diagram import Diagram
from ..panels.hint_line import HintLine
from ..screen import Screen, Shell
from ..widgets.controls import Command, TextBox, button, enable, field, label, row, show_only
from ..widgets.dialog import confirm
from ..widgets.file_dialogs import ask_where, ask_which, secrets_folder

_HINT_TO_BUILD = (
    "Pick markers on the right and place a few, or none at all. Fill in the rest then finishes the citadel."
)
_HINT_TO_SIGN = "It is ready to sign. Good will see where the markers lie, and not what they are."


class SetupScreen(Screen):
    """With no game, it builds the citadel for an invitation."""

    def __init__(self, app: Shell, stored: StoredGame | None) -> None:
        super().__init__(app)
        self.draft = SetupDraft.open(stored.profile if stored else app.profile, stored)
        self.build()

    def rebuild(self) -> None:
        level = self.board.level
        super().rebuild()
        self.board.show_level(level)

    def build(self) -> None:
        app, px, draft, stored = self.app, self.px, self.draft, self.draft.stored

        def does(change: Callable[[], object]) -> Command:
            return partial(self._do, change)

        tools = self.header("Build your citadel", name_of(stored) if stored else "")
        commands = {"Maps…": self._maps, "Load…": self._load, "Save…": self._save, "Clear": does(draft.clear)}
        commands |= {"Undo": does(draft.undo), "Redo": does(draft.redo)}
        self._buttons = {
            text: button(tools, text, command, "Night.TButton", side="left", padx=px(2))
            for text, command in commands.items()
        }
        self.commands = {
            "Undo": commands["Undo"],
            "Redo": commands["Redo"],
            "Sign…": self._sign,
            "Save set-up…": self._save,
        }

        panel = self.side_panel()
        top = row(panel)
        self._remove = button(top, "Remove", does(lambda: draft.remove(draft.selected)), "Small.TButton")
        self._turn = button(top, "Direction", does(draft.redirect), "Small.TButton")
        self.points = ttk.Label(top, style="Heading.TLabel", padding=(0, px(5)))
        self.points.pack(side="left")
        self._palette(row(panel, pady=px(4)))
        foot = row(panel, side="bottom", pady=(px(8), 0))
        self._signer = button(foot, sign_label(app, stored), self._sign, "Main.TButton", side="right")
        button(foot, "Fill in the rest", self._fill_in, side="left", fill="both", expand=True, padx=(0, px(6)))
        caption = "Signing is final. A word for Good (optional)"
        self.comment = field(row(panel, side="bottom"), self.theme, caption, draft.file.draft.comment)
        self.comment.bind("<KeyRelease>", lambda _: draft.file.change(comment=self.comment.get()))
        self.diagram = Diagram(panel, self.theme, lambda level: self.board.show_level(level))
        self.report = TextBox(panel, self.theme, 2)
        self.report.pack(side="bottom", fill="both", expand=True)
        self.routes = label(panel, "", "Quiet.TLabel", side="bottom", pady=px(2))
        self.diagram.pack(fill="x")  # Short of room, it gives way first.
        self.report.text.bind("<ButtonRelease-1>", self._go_to_fault)

        self._hint = HintLine(self, self.theme) if wants_hints(app.profile, stored) else None
        self.advice = label(self, "", "Night.TLabel")
        self.advice.configure(padding=(px(12), 0))
        # It has room for three lines, so that the board stays still when another marker is picked.
        holder = row(self, "Night.TFrame")
        holder.configure(height=3 * tkfont.Font(self, self.theme.small).metrics("linespace") + px(4))
        holder.pack_propagate(False)
        self.tool_text = label(holder, "", "NightSmall.TLabel", padx=px(12), pady=(px(2), 0))
        self.first_focus = self.board = board = Board(self, self.theme)
        board.pack(fill="both", expand=True)
        board.on_click = lambda square: self._do(partial(draft.click, square))
        board.on_other_click = lambda square: self._do(partial(draft.remove, square))
        board.on_drag = lambda start, end: self._do(partial(draft.move, start, end))
        board.detail = draft.text_at
        board.on_level = lambda level: self.diagram.show(board.scene, level, draft.lacks())
        self.commands |= board.commands
        self.commands["Remove the marker"] = does(lambda: draft.remove(draft.selected or board.cursor))
        self.commands["Move the marker to the cursor"] = does(self._move_to_cursor)
        self.commands["cancel"] = board.focus_set
        self._show()

    def _palette(self, grid: ttk.Frame) -> None:
        px = self.px
        self._tool = tk.StringVar(self, self.draft.tool)
        self._icons = [self.theme.photo(counters.marker(face, px(22))) for face, _ in TOOLS.values()]
        for index, name in enumerate(TOOLS):
            choice = ttk.Radiobutton(
                grid, text=name, value=name, variable=self._tool, command=self._show, style="Toolbutton"
            )
            choice.configure(image=self._icons[index], compound="left", padding=(px(4), 0))
            choice.grid(row=index // 2, column=index % 2, sticky="ew", padx=1, pady=1)
            grid.columnconfigure(index % 2, weight=1, uniform="tools")

    def _do(self, change: Callable[[], object]) -> None:
        try:
            change()
        except Illegal as illegal:
            self.board.complain(readable(illegal.message))
        else:
            self._show()

    def _move_to_cursor(self) -> None:
        if self.draft.selected and self.board.cursor:
            self.draft.move(self.draft.selected, self.board.cursor)

    def _show(self) -> None:
        draft, left = self.draft, self.draft.points_left
        draft.tool = self._tool.get()
        self.points.configure(text=f"{left} points left" if left >= 0 else f"{-left} points over")
        if self._hint:
            self._hint.show(_HINT_TO_BUILD if draft.faults else _HINT_TO_SIGN)
        self.advice.configure(text=draft.advice())
        self.tool_text.configure(text=draft.tool_text())
        self.routes.configure(text=draft.routes())
        self.report.show(draft.report())
        for widget, on in (
            (self._signer, not draft.faults),
            (self._buttons["Undo"], draft.past),
            (self._buttons["Redo"], draft.future),
        ):
            enable(widget, on)
        show_only({self._remove: draft.selected, self._turn: draft.far_end}, side="right", padx=(self.px(4), 0))
        self.board.show(draft.scene(), draft.marks())
        self.diagram.show(self.board.scene, self.board.level, draft.lacks())

    def _go_to_fault(self, event: "tk.Event[tk.Text]") -> None:
        line = int(self.report.text.index(f"@{event.x},{event.y}").partition(".")[0])
        for fault in self.draft.faults[line - 1 : line]:
            if fault.squares:
                self.board.show(self.board.scene, self.board.marks, look_at=fault.squares[0])

    def _maps(self) -> None:
        MapChooser(self.app, self.draft.setup, lambda setup: self._do(partial(self.draft.replace, setup)))

    def _fill_in(self) -> None:
        self.app.jobs.run("Building…", lambda _: self.draft.fill_in(), lambda _: self._show())

    def _load(self) -> None:
        if name := ask_which("Load a set-up", secrets_folder()):
            self.draft.replace(read_setup(read_file(name, MAX_TYPED)))
            self._show()

    def _save(self) -> None:
        def save() -> None:
            if path := ask_where("Save the set-up, and keep it secret", "SECRET-citadel-setup.json", secrets_folder()):
                write_outside(path, write_setup(self.draft.setup), private=True)

        warning = "A set-up file shows every card to anyone who opens it. Never send it to your opponent."
        confirm(self.app, "This file is secret", warning, "Choose where…", save)

    def _sign(self) -> None:
        self.draft.file.change(comment=self.comment.get())
        sign_with(self.app, self.draft.sign)
