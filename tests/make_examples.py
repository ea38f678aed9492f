"""Writes schemas/ and examples/ from the code: python -m tests.make_examples"""

from tests.helpers.example_files import everything
from tests.helpers.paths import ROOT

if __name__ == "__main__":
    for name, data in everything().items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_bytes(data)
