"""Evil builds the citadel."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import font as tkfont
from tkinter import ttk

from ..errors import Illegal
from ..input_files.files import read_setup, write_setup
from ..input_files.text import MAX_TYPED
from ..picture import counters
from ..play.setup_draft import TOOLS, SetupDraft
from ..play.stored_game import StoredGame
from ..profile.disk import read_file
from ..profile.saving import write_outside
from ..story.hints import readable
from .board import Board
from .diagram import Diagram
from .dialog import confirm
from .file_dialogs import ask_where, ask_which, secrets_folder
from .map_chooser import MapChooser
from .screen import Banner, Screen, Shell
from .signing import sign_label, sign_with
from .widgets import Command, TextBox, button, enable, field, label, row


class SetupScreen(Screen):
    """With no game, it builds the citadel for an invitation."""

    def __init__(self, app: Shell, stored: StoredGame | None) -> None:
        super().__init__(app)
        px = self.px
        self.draft = draft = SetupDraft(stored.profile if stored else app.profile, stored)

        def does(change: Callable[[], object]) -> Command:
            return partial(self._do, change)

        tools = self.header("Build your citadel", "Good will see where markers lie, and not what they are.")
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
        if stored and stored.is_practice:
            self.banner(
                Banner("Hint: place the Talisman and a few minions, or none, and then use Fill in the rest.", "warn")
            )

        panel = self.side_panel()
        top = row(panel)
        self._remove = button(top, "Remove", does(lambda: draft.remove(draft.selected)), side="right")
        self._turn = button(top, "Direction", does(draft.redirect), side="right", padx=px(4))
        self.points = label(top, "", "Heading.TLabel", side="left", expand=True)
        self._palette(row(panel, pady=px(4)))
        foot = row(panel, side="bottom", pady=(px(8), 0))
        self._signer = button(foot, sign_label(app, stored), self._sign, "Main.TButton", side="right")
        button(foot, "Fill in the rest", self._fill_in, side="left", fill="both", expand=True, padx=(0, px(6)))
        caption = "Signing is final. A word for Good (optional)"
        self.comment = field(row(panel, side="bottom"), self.theme, caption, draft.file.draft.comment)
        self.comment.bind("<KeyRelease>", lambda _: draft.file.change(comment=self.comment.get()))
        self.diagram = Diagram(panel, self.theme, lambda level: self.board.show_level(level))
        self.diagram.pack(fill="x")
        self.routes = label(panel, "", "Quiet.TLabel", pady=px(2))
        self.report = TextBox(panel, self.theme, 2)
        self.report.pack(fill="both", expand=True)
        self.report.text.bind("<ButtonRelease-1>", self._go_to_fault)

        self.advice = label(self, "", "Night.TLabel")
        self.advice.configure(padding=(px(12), 0))
        # It has room for two lines, so that the board stays still when another marker is picked.
        holder = row(self, "Night.TFrame")
        holder.configure(height=2 * tkfont.Font(self, self.theme.small).metrics("linespace") + px(4))
        holder.pack_propagate(False)
        self.tool_text = label(holder, "", "NightSmall.TLabel", padx=px(12), pady=(px(2), 0))
        self.first_focus = self.board = board = Board(self, self.theme)
        board.pack(fill="both", expand=True)
        board.on_click = lambda square: self._do(partial(draft.click, square))
        board.on_other_click = lambda square: self._do(partial(draft.remove, square))
        board.on_drag = lambda start, end: self._do(partial(draft.move, start, end))
        board.detail = draft.text_at
        board.on_level = lambda level: self.diagram.show(board.scene, level, draft.lacks())
        for key in ("Delete", "BackSpace"):
            board.on_key(key, does(lambda: draft.remove(draft.selected or board.cursor)))
        board.on_key(
            "m", does(lambda: draft.move(draft.selected, board.cursor) if draft.selected and board.cursor else None)
        )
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

    def _show(self) -> None:
        draft, left = self.draft, self.draft.points_left
        draft.tool = self._tool.get()
        self.points.configure(text=f"{left} points left" if left >= 0 else f"{-left} points over")
        self.advice.configure(text=draft.advice())
        self.tool_text.configure(text=draft.tool_text())
        self.routes.configure(text=draft.routes())
        self.report.show(draft.report())
        for widget, on in (
            (self._signer, not draft.faults),
            (self._buttons["Undo"], draft.past),
            (self._buttons["Redo"], draft.future),
            (self._turn, draft.far_end),
            (self._remove, draft.selected),
        ):
            enable(widget, on)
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
