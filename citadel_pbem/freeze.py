"""Builds a stand-alone app for this system, as one file in dist/: python -m citadel_pbem.freeze"""

import os
import platform
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import font_source_sans_pro

from .picture.poster import app_icon
from .window.help import help_folder


def build(work: Path) -> None:
    try:
        from PyInstaller.__main__ import run
    except ImportError:
        sys.exit('PyInstaller is missing. In the project\'s folder, run: pip install ".[app]"')
    package = Path(__file__).parent
    fonts = Path(font_source_sans_pro.font_directory)
    data_folders = {  # the files to carry, and their folder inside the app
        help_folder() / "*.md": "citadel_pbem/help",
        fonts / "*.ttf": "font_source_sans_pro/files",
        fonts / "LICENSE.txt": "font_source_sans_pro/files",
    }
    app_icon(512).save(work / "icon.png")  # PyInstaller turns it into each system's own format.
    run(
        [
            str(package / "__main__.py"),
            *("--name", "Citadel", "--windowed", "--icon", str(work / "icon.png")),
            "--onedir" if sys.platform == "darwin" else "--onefile",  # A Mac app is a folder already.
            *("--specpath", str(work), "--workpath", str(work / "parts"), "--distpath", str(work)),
            *("--paths", str(package.parent), "--collect-data", "citadel_pbem"),
            *(f"--add-data={files}{os.pathsep}{inside}" for files, inside in data_folders.items()),
        ]
    )


def pack(work: Path, out: Path) -> Path:
    """An archive keeps a Mac app's links, and a program's right to run, which a download or a shared folder loses."""
    out.mkdir(exist_ok=True)
    if sys.platform == "win32":
        return Path(shutil.copy(work / "Citadel.exe", out / "Citadel-Windows.exe"))
    if sys.platform == "darwin":
        app = "Citadel.app"
        system = "Mac" if platform.machine() == "arm64" else "Mac-Intel"
    else:
        app = "Citadel"
        system = "Linux"
    download = out / f"Citadel-{system}.tar.gz"
    with tarfile.open(download, "w:gz") as archive:
        archive.add(work / app, app)
    return download


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        app_file = pack(Path(folder), Path("dist"))
        print("The file to pass on is", app_file)
