"""The Linux archive and Debian package."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from product import BUILD, HERE, IDENTIFIER, PACKAGE_NAME, ROOT, VERSION, run, write_icon

_LARGEST_ARCHIVE = 150e6
_SHARED_FILES = {
    "applications/wordcue.desktop": HERE / "linux/wordcue.desktop",
    f"metainfo/{IDENTIFIER}.metainfo.xml": HERE / "linux/metainfo.xml",
    "mime/packages/wordcue.xml": HERE / "linux/mime.xml",
    "icons/hicolor/scalable/apps/wordcue.svg": ROOT / "resources/icons/wordcue.svg",
    "doc/wordcue/copyright": HERE / "licences/README.txt",
}


def make_packages(bundle: Path, dist: Path) -> list[Path]:
    return [_make_archive(bundle, dist), _make_deb(bundle, dist)]


def _make_archive(bundle: Path, dist: Path) -> Path:
    archive = dist / f"{PACKAGE_NAME}.tar.xz"
    run(
        *("tar", "--create", "--file", archive, "--use-compress-program", "xz --threads=0"),
        *("--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mode=u+w,go-w,a+rX"),
        # Symbolic links' targets are left as they are.
        f"--transform=s,^{bundle.name},{PACKAGE_NAME},S",
        *("--directory", bundle.parent, bundle.name),
    )
    if archive.stat().st_size > _LARGEST_ARCHIVE:
        raise SystemExit(f"{archive} has grown past {_LARGEST_ARCHIVE / 1e6:.0f} MB.")
    return archive


def _make_deb(bundle: Path, dist: Path) -> Path:
    tree = BUILD / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(bundle, tree / "opt/wordcue", symlinks=True)
    (tree / "usr/bin").mkdir(parents=True)
    (tree / "usr/bin/wordcue").symlink_to("/opt/wordcue/wordcue")
    for place, source in _SHARED_FILES.items():
        target = tree / "usr/share" / place
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    write_icon(tree / "usr/share/icons/hicolor/256x256/apps/wordcue.png", 256)

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (HERE / "linux/control").read_text()
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text(
        control.format(
            version=VERSION,
            architecture=architecture,
            maintainer=os.environ.get("WORDCUE_MAINTAINER", "Wordcue <wordcue@localhost>"),
            glibc=platform.libc_ver()[1],
            kilobytes=sum(path.lstat().st_size for path in tree.rglob("*")) // 1024,
        )
    )
    run("chmod", "-R", "u+w,go-w,a+rX", tree)
    deb = dist / f"wordcue_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", tree, deb)
    shutil.rmtree(tree)
    return deb
