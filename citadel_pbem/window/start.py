"""Making the window, with what each system needs before and after."""

import sys
import tkinter as tk
from contextlib import suppress
from pathlib import Path
from tkinter import messagebox

from ..chain.verdict import Verdict
from ..errors import Refusal
from ..profile.home import Profile
from .app import App


def make_root() -> tk.Tk:
    if sys.platform == "win32":
        import ctypes

        with suppress(AttributeError, OSError):
            ctypes.windll.shcore.SetProcessDpiAwareness(1)
    try:
        root = tk.Tk(className="Citadel")
    except tk.TclError:
        raise Refusal("no-window", "There is no screen.") from None
    if root.tk.call("tk", "windowingsystem") == "x11":  # Tk's own file dialog would list every dot folder.
        root.tk.call("auto_load", "::tk::dialog::file::")
        root.tk.call("set", "::tk::dialog::file::showHiddenVar", 0)
        root.tk.call("set", "::tk::dialog::file::showHiddenBtn", 1)
    return root


def run(home: str | Path | None, arrived: bytes | Refusal | Verdict | None) -> None:
    """A verdict is the demo's game, which is shown and not kept."""
    root = make_root()
    try:
        app = App(root, Profile.open(home))
    except Refusal as refusal:  # Started from an icon, it has no terminal in which anyone would see this.
        root.withdraw()
        messagebox.showerror("Citadel by email", refusal.message)
        root.destroy()
        raise
    app.takes_drops = accept_drops(app)
    root.after_idle(app.begin, arrived)
    root.mainloop()


def accept_drops(app: App) -> bool:
    """Returns whether a file can be dropped on the window. Under Tk 9 some systems have no library for that."""
    root = app.root

    def opened(*files: str) -> str:
        if files and not app.dialogs:
            root.after_idle(app.open_file, files[0])
        return "copy"

    if root.tk.call("tk", "windowingsystem") == "aqua":
        root.createcommand("::tk::mac::OpenDocument", opened)
        root.createcommand("::tk::mac::Quit", app.quit)
    with suppress(ImportError, RuntimeError, tk.TclError):
        from tkinterdnd2 import TkinterDnD

        TkinterDnD.require(root)
        root.tk.call("tkdnd::drop_target", "register", str(root), "DND_Files")
        dropped = root.register(lambda names: opened(*root.tk.splitlist(names)))
        root.tk.call("bind", str(root), "<<Drop>>", f"{dropped} %D")
        return True
    return False
