"""The Windows installer. It is signed when WINDOWS_CERTIFICATE names a .pfx file."""

import os
import shutil
from pathlib import Path

from product import (
    BUILD,
    HERE,
    MEDIA_EXTENSIONS,
    PACKAGE_NAME,
    PROJECT_EXTENSION,
    SUBTITLE_EXTENSIONS,
    VERSION,
    run,
)


def make_packages(bundle: Path, dist: Path) -> list[Path]:
    _sign(*bundle.glob("*.exe"))
    (BUILD / "open-with.iss").write_text(open_with_entries())
    defines = {"Version": VERSION, "Bundle": bundle, "Build": BUILD}
    run(
        _find_tool("ISCC.exe", "Inno Setup 6"),
        *("/Q", f"/O{dist}", f"/F{PACKAGE_NAME}-setup"),
        *(f"/D{name}={value}" for name, value in defines.items()),
        HERE / "windows/wordcue.iss",
    )
    installer = dist / f"{PACKAGE_NAME}-setup.exe"
    _sign(installer)
    return [installer]


def open_with_entries() -> str:
    """Return registry entries that add Wordcue to "Open with" and take over no file type."""
    return "".join(
        f'Root: HKA; Subkey: "Software\\Classes\\.{extension}\\OpenWithProgids"; '
        'ValueType: string; ValueName: "Wordcue.File"; ValueData: ""; Flags: uninsdeletevalue\n'
        for extension in (PROJECT_EXTENSION, *SUBTITLE_EXTENSIONS, *MEDIA_EXTENSIONS)
    )


def _sign(*programs: Path) -> None:
    if certificate := os.environ.get("WINDOWS_CERTIFICATE"):
        run(
            *(_find_tool("signtool.exe", "Windows Kits/10/bin/*/x64"), "sign", "/fd", "SHA256"),
            *("/f", certificate, "/p", os.environ["WINDOWS_CERTIFICATE_PASSWORD"]),
            *("/tr", "http://timestamp.digicert.com", "/td", "SHA256", *programs),
        )


def _find_tool(name: str, folder: str) -> Path:
    installed = sorted(Path(os.environ["PROGRAMFILES(X86)"]).glob(f"{folder}/{name}"), reverse=True)
    if path := shutil.which(name) or next(iter(installed), None):
        return Path(path)
    raise SystemExit(f"{name} was not found. Install it, or put it on the PATH.")
