"""Install what the tests need into .venv, and run them: python3 tests/run.py [pytest arguments]"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
XVFB_RECIPES = {
    "apt-get": ["apt-get update -qq", "apt-get install -y -qq xvfb fonts-dejavu-core"],
    "dnf": ["dnf install -y xorg-x11-server-Xvfb dejavu-sans-fonts"],
    "pacman": ["pacman -S --noconfirm xorg-server-xvfb ttf-dejavu"],
    "zypper": ["zypper -n install xorg-x11-server-Xvfb dejavu-fonts"],
    "apk": ["apk add xvfb font-dejavu"],
}


def install_xvfb():
    manager = next(filter(shutil.which, XVFB_RECIPES), None)
    if manager is None:
        sys.exit("The window tests need Xvfb. Install it with your package manager, and run this again.")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    for command in XVFB_RECIPES[manager]:
        subprocess.run([*sudo, *command.split()], check=True)


def main():
    if sys.platform == "linux" and not shutil.which("Xvfb"):
        install_xvfb()
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", ".[test]"], cwd=ROOT, check=True)
    # Windows that share a screen would take the keyboard from each other.
    # Three workers keep two cores busy, since many tests wait for a server.
    parallel = ["-n", "3", "--dist", "worksteal"] if sys.platform == "linux" else []
    return subprocess.run([PYTHON, "-m", "pytest", *parallel, *sys.argv[1:]], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
