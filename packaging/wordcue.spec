# The one PyInstaller spec for Linux, Windows and macOS. packaging/build runs it.
import sys

sys.path.insert(0, SPECPATH)

import contents
import macos_package
import notices
from product import BUILD, HERE, IDENTIFIER, SYSTEM, VERSION, WINDOW_PROGRAM, write_icon

contents.keep_only_used_qt_plugins()
analysis = Analysis(
    [str(HERE / "launch.py")],
    binaries=contents.libraries(),
    datas=contents.data_files(),
    hiddenimports=contents.hidden_imports(),
    excludes=contents.EXCLUDED_MODULES,
)
binaries = contents.without_unused(analysis.binaries)
datas = contents.without_unused(analysis.datas)
scripts = analysis.scripts
if SYSTEM == "linux":
    binaries = contents.defer_to_host(binaries)
    # This hook loads Qt for every command, and before the launcher has supplied its libraries.
    scripts = [script for script in scripts if script[0] != "pyi_rth_pyside6"]
datas += notices.licence_files([*binaries, *analysis.pure, *scripts])

icon = None
if SYSTEM == "windows":
    icon = str(write_icon(BUILD / "wordcue.ico", 256))
elif SYSTEM == "macos":
    icon = str(write_icon(BUILD / "wordcue.icns", 1024))

archive = PYZ(analysis.pure)
# On Linux the two names are the same, and one program does both jobs.
has_console = {WINDOW_PROGRAM: False, "wordcue": True}
programs = [
    EXE(
        archive,
        scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        upx=False,
        codesign_identity=macos_package.IDENTITY,
        entitlements_file=str(macos_package.ENTITLEMENTS),
    )
    for name, console in has_console.items()
]
folder = COLLECT(*programs, binaries, datas, name="wordcue", upx=False)

if SYSTEM == "macos":
    BUNDLE(
        folder,
        name="Wordcue.app",
        icon=icon,
        bundle_identifier=IDENTIFIER,
        version=VERSION,
        info_plist=macos_package.INFO_PLIST,
    )
