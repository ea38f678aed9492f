name: Test and build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Test, lint and check types
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: python tests/run.py

  wheel:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - uses: actions/upload-artifact@v6
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  app:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        # An app runs only on the kind of processor that built it, and on Linux only on a system as new.
        include:
          - { system: windows-latest, file: Citadel-Windows.exe, program: dist/Citadel-Windows.exe }
          - { system: macos-15, file: Citadel-Mac.tar.gz, program: Citadel.app/Contents/MacOS/Citadel }
          - { system: macos-15-intel, file: Citadel-Mac-Intel.tar.gz, program: Citadel.app/Contents/MacOS/Citadel }
          - { system: ubuntu-24.04, file: Citadel-Linux.tar.gz, program: ./Citadel }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install ".[app]"
      - run: python -m citadel_pbem.freeze
      - name: Unpack the download
        if: runner.os != 'Windows'
        run: tar xf dist/${{ matrix.file }}
      - name: Play a whole game with it, and open that in its window
        run: ${{ runner.os == 'Linux' && 'xvfb-run' || '' }} python tests/smoke.py ${{ matrix.program }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.file }}
          path: dist/${{ matrix.file }}
          if-no-files-found: error
