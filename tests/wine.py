"""Run the tests with a Windows Python under Wine: python3 tests/wine.py [pytest arguments]

With --python first, the other arguments go to that Python instead. It needs x86-64 Linux and micromamba.
What it sets up is kept in ~/.cache/citadel-pbem-wine, which every checkout shares. Runs take turns.
"""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "citadel-pbem-wine"
PREFIX = CACHE / "prefix"
PYTHON = CACHE / "python"
TOOLS = CACHE / "tools"
VERSION = "3.12"
DEBIAN = ["wine", "wine64", "fonts-wine", "xvfb"]
# Later releases are built with a Rust that needs bcryptprimitives.dll, which Wine 8 lacks.
OLD_ENOUGH = ["cryptography==42.0.5", "rpds-py==0.18.0", "hypothesis==6.100.0"]
SET_UP_SECONDS = 900
RUN_SECONDS = 7200  # The whole suite can take an hour on a slow computer.


def call(*command, env=None):
    subprocess.run(command, env=env, stdin=subprocess.DEVNULL, timeout=SET_UP_SECONDS, check=True)


def on_drive_z(*paths):
    return ";".join("Z:" + str(path).replace("/", "\\") for path in paths)


def install_wine():
    if shutil.which("wine") and shutil.which("Xvfb"):
        return
    if not shutil.which("apt-get"):
        sys.exit("Install Wine and Xvfb with your package manager, and run this again.")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    call(*sudo, "apt-get", "update", "-qq")
    call(*sudo, "apt-get", "install", "-y", "-qq", "--no-install-recommends", *DEBIAN)


def install_python():
    if not (CACHE / "python.done").exists():
        if not shutil.which("micromamba"):
            sys.exit("The Windows Python comes from conda-forge. Install micromamba, and run this again.")
        create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        call(*create, "--prefix", TOOLS, "uv")
        # It writes the prefix into Tk's binary, which a long one would ruin. TCL_LIBRARY gives the true place.
        call(*create, "--prefix", PYTHON, "--relocate-prefix", "/python", "--platform", "win-64", f"python={VERSION}")
        (PYTHON / "DLLs" / "_wmi.pyd").unlink()  # Wine hangs in it, and Python can do without.
        (CACHE / "python.done").touch()
    # Wine 8 crashes in CopyFile2, which shutil uses only if it is there.
    (PYTHON / "Lib" / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")
    # Unlike pip, uv reads the dependencies' markers as Windows would.
    call(
        *(TOOLS / "bin" / "uv", "pip", "install", "--quiet", "--python", sys.executable, "--only-binary", ":all:"),
        *("--target", PYTHON / "Lib" / "site-packages", "--python-platform", "windows", "--python-version", VERSION),
        *("--requirements", ROOT / "pyproject.toml", "--extra", "test", "--extra", "app", *OLD_ENOUGH),
    )


@contextmanager
def screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-dpi", "96", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def windows():
    """Yields the environment in which `wine` starts a program in our own Windows, on a screen of its own."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        install_wine()
        install_python()
        with screen() as display:
            env = os.environ | {
                "DISPLAY": display,
                "WINEPREFIX": str(PREFIX),
                "WINEDEBUG": "-all",
                "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # These would ask, or wait.
                "WINEPATH": on_drive_z(PYTHON, PYTHON / "Library" / "bin"),
                "PYTHONPATH": on_drive_z(ROOT),
                "TCL_LIBRARY": on_drive_z(PYTHON / "Library" / "lib" / "tcl8.6"),
            }
            try:
                if not (CACHE / "prefix.done").exists():
                    call("wine", "wineboot", "--init", env=env)
                    call("wine", "winecfg", "-v", "win10", env=env)
                    (CACHE / "prefix.done").touch()
                yield env
            finally:
                # Each prefix has a server of its own, so no other Wine program is touched.
                subprocess.run(["wineserver", "--kill"], env=env, timeout=60)
                subprocess.run(["wineserver", "--wait"], env=env, timeout=60)


def python(env, *arguments):
    command = ["wine", PYTHON / "python.exe", "-u", *arguments]
    # Under Wine, Python cannot start with a file for its output, so it gets a pipe.
    relay = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    with relay.stdin as pipe:
        streams = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": pipe}
        return subprocess.run(command, env=env, cwd=ROOT, timeout=RUN_SECONDS, **streams).returncode


def main(words):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # So that Wine and the screen are stopped too.
    try:
        with windows() as env:
            return python(env, *(words[1:] if words[:1] == ["--python"] else ["-m", "pytest", *words]))
    except subprocess.SubprocessError as error:
        return str(error)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
