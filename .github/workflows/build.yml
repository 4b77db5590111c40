name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-22.04
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libdbus-1-3 libxkbcommon0
      - run: python run.py test
      - run: python run.py try-install ${{ matrix.python }}

  app:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a bundle needs at least its builder's C library.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - if: runner.os == 'Linux'
        run: >-
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libdbus-1-3 libxkbcommon0
          libxkbcommon-x11-0 libx11-xcb1
          libxcb-{cursor0,icccm4,image0,keysyms1,randr0,render-util0,shape0,xkb1}
      - run: python run.py build
      - uses: actions/upload-artifact@v4
        with:
          name: vod-lab-${{ matrix.os }}
          path: dist/vod-lab-*
          if-no-files-found: error
