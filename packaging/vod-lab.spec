# PyInstaller's recipe for Linux, Windows and macOS. build_app.py runs it.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

from vod_engine.base.version import __version__

ROOT = Path(SPECPATH).parent
MADE = ROOT / "build" / f"app-{sys.platform}"
IDENTIFIER = "org.vod-lab.app"
STUDY = "org.vod-lab.study"
UNUSED_MODULES = [
    "IPython", "OpenGL", "PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._webp",
    "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "_pytest", "dask", "distributed",
    "hypothesis", "mypy", "openpyxl", "pytest", "setuptools", "playwright", "tkinter", "yaml",
]
# Qt's hooks take every plug-in, and with them toolkits that the app never loads.
UNUSED_FILES = re.compile(
    r"Qt/?6?(Network|Pdf|Qml|Quick|VirtualKeyboard|EglFS|EglFs)|/translations/|opengl32sw|"
    r"/(egldeviceintegrations|generic|platforminputcontexts/libqtvirtual)|"
    r"libq(gtk3|eglfs|linuxfb|minimal|vkkhr|vnc|pdf|tiff|webp)|sample_data|libgtk|libgdk"
)

found = Analysis(
    [str(ROOT / "packaging" / "launch.py")],
    pathex=[str(ROOT), str(ROOT / "engine"), str(ROOT / "resources")],
    datas=[(str(ROOT / "resources" / "vod_resources"), "vod_resources"), (str(ROOT / "docs"), "vod_manual")],
    # Views, commands and learners are imported by name.
    hiddenimports=[*collect_submodules("vod_engine"), *collect_submodules("vodgui")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
    # Numba caches only what it has the source of, and the cache is named after those sources.
    module_collection_mode={"vod_engine": "py"},
    excludes=UNUSED_MODULES,
)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(entry[0].replace("\\", "/"))]
    for entries in (found.binaries, found.datas)
)
modules = PYZ(found.pure)
details = {"exclude_binaries": True, "upx": False}
if sys.platform == "win32":
    details |= {"icon": str(MADE / "icon.png"), "version": str(MADE / "version.txt")}
programs = [
    EXE(modules, found.scripts, name="VOD Lab", console=False, **details),
    EXE(modules, found.scripts, name="vod", console=True, **details),
]
folder = COLLECT(*programs, binaries, datas, name="VOD Lab", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="VOD Lab.app",
        icon=str(MADE / "icon.png"),
        version=__version__,
        bundle_identifier=IDENTIFIER,
        info_plist={
            # The last program above is a console one, which would hide the app from the Dock.
            "CFBundleExecutable": "VOD Lab",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
            "NSLocalNetworkUsageDescription": "Your students' phones join a class on this computer.",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "VOD Lab study", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [STUDY]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": STUDY,
                    "UTTypeDescription": "VOD Lab study",
                    "UTTypeConformsTo": ["public.text"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["vodlab"]},
                }
            ],
        },
    )
