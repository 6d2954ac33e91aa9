"""native/ cross-compiles for Windows."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NATIVE = Path(__file__).parents[2] / "native"
MINGW = "x86_64-w64-mingw32"


@pytest.mark.skipif(not shutil.which(f"{MINGW}-gcc"), reason="needs MinGW")
def test_the_dll_exports_every_function_and_needs_only_windows(tmp_path):
    cmake = [sys.executable, "-m", "cmake"]
    settings = ["SYSTEM_NAME=Windows", f"C_COMPILER={MINGW}-gcc", "COMPILE_WARNING_AS_ERROR=ON"]
    defines = [f"-DCMAKE_{setting}" for setting in settings]
    subprocess.run([*cmake, "-S", NATIVE, "-B", tmp_path, *defines], check=True)
    subprocess.run([*cmake, "--build", tmp_path], check=True)

    command = [f"{MINGW}-objdump", "--private-headers", tmp_path / "wordcue_native.dll"]
    headers = subprocess.check_output(command, text=True)
    sources = "".join(path.read_text() for path in NATIVE.glob("*.c"))
    # The AVX-512 kernels are built on Linux alone.
    declared = set(re.findall(r"WORDCUE_API (?!AVX512)[^(]*?(\w+)\(", sources))
    assert set(re.findall(r"\] (wordcue_\w+)$", headers, re.MULTILINE)) == declared != set()
    assert set(re.findall(r"DLL Name: (\S+)", headers)) <= {"KERNEL32.dll", "msvcrt.dll"}
