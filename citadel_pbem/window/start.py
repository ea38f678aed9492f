"""This module opens the window, with what each system needs before and after."""

import sys
import tkinter as tk
from contextlib import suppress
from pathlib import Path
from tkinter import messagebox

from ..errors import Refusal
from ..profile.profile import Profile
from .app import TITLE, App, OpenedAtStart


def make_root() -> tk.Tk:
    """Returns Tk's main window, set up for this system. It raises a Refusal if there is no screen."""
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


def run_window(home: str | Path | None, arrived: OpenedAtStart) -> None:
    """Opens the window on the profile in the folder `home`, and returns when the player has closed it."""
    root = make_root()
    try:
        app = App(root, Profile.open(home))
    except Refusal as refusal:  # Started from an icon, the program has no terminal in which anyone would see this.
        root.withdraw()
        messagebox.showerror(TITLE, refusal.message)
        root.destroy()
        raise
    app.takes_drops = accept_drops(app)
    root.after_idle(app.begin, arrived)
    root.mainloop()


def accept_drops(app: App) -> bool:
    """Has the window open a file that is dropped on it, and returns whether that works.

    Under Tk 9 some systems have no library for it. On a Mac, this also takes the system's Open and Quit requests.
    """
    root = app.root

    def open_first(*files: str) -> str:
        if files and not app.dialogs:
            root.after_idle(app.open_file, files[0])
        return "copy"  # tkdnd asks what kind of drop it was.

    if root.tk.call("tk", "windowingsystem") == "aqua":
        root.createcommand("::tk::mac::OpenDocument", open_first)
        root.createcommand("::tk::mac::Quit", app.quit)
    with suppress(ImportError, RuntimeError, tk.TclError):
        from tkinterdnd2 import TkinterDnD

        TkinterDnD.require(root)
        root.tk.call("tkdnd::drop_target", "register", str(root), "DND_Files")
        on_drop = root.register(lambda names: open_first(*root.tk.splitlist(names)))
        root.tk.call("bind", str(root), "<<Drop>>", f"{on_drop} %D")
        return True
    return False
