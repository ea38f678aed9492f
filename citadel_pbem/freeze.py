"""Builds a stand-alone app for this system, in dist/: python -m citadel_pbem.freeze"""

import os
import sys
from pathlib import Path

import font_source_sans_pro

from .window.manual import help_folder


def build() -> None:
    try:
        from PyInstaller.__main__ import run
    except ImportError:
        sys.exit('PyInstaller is missing. In the project\'s folder, run: pip install ".[app]"')
    package, fonts = Path(__file__).parent, Path(font_source_sans_pro.font_directory)
    data = {
        package / "maps" / "*.txt": "citadel_pbem/maps",
        **{help_folder() / page: "citadel_pbem/help" for page in ("guide.md", "rules.md")},
        **{fonts / name: "font_source_sans_pro/files" for name in ("*.ttf", "LICENSE.txt")},
    }
    run(
        [
            str(package / "__main__.py"),
            *("--name", "Citadel", "--windowed", "--noconfirm", "--specpath", "build"),
            "--onedir" if sys.platform == "darwin" else "--onefile",  # A Mac app is a folder already.
            *("--paths", str(package.parent), "--collect-data", "tkinterdnd2"),
            *(f"--hidden-import=citadel_pbem.cli.{module.stem}" for module in package.glob("cli/[a-z]*.py")),
            *(f"--add-data={source}{os.pathsep}{place}" for source, place in data.items()),
        ]
    )


if __name__ == "__main__":
    build()
