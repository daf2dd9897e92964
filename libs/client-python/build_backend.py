"""The package's metadata, and the hooks with which pip builds it (PEP 517 and 660).

Any other backend would have to be downloaded, and many agents' machines reach a git server but no package index.
"""

import base64
import hashlib
import io
import runpy
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VERSION = runpy.run_path(str(ROOT / "gatehouse/_version.py"))["__version__"]
STEM = f"gatehouse-{VERSION}"

METADATA = f"""\
Metadata-Version: 2.1
Name: gatehouse
Version: {VERSION}
Summary: The Python client of Gatehouse, a policy service for fleets of AI agents.
Requires-Python: >=3.10
Classifier: Typing :: Typed
Description-Content-Type: text/markdown

{(ROOT / "README.md").read_text("utf-8")}""".encode()

WHEEL = b"Wheel-Version: 1.0\nGenerator: gatehouse\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _write_wheel(wheel_directory, _package())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _write_wheel(wheel_directory, {"gatehouse.pth": bytes(ROOT) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    files = {**_package(), **_read("pyproject.toml", "build_backend.py", "README.md"), "PKG-INFO": METADATA}
    name = f"{STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(f"{STEM}/{path}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return name


def _read(*patterns: str) -> dict[str, bytes]:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def _package() -> dict[str, bytes]:
    return _read("gatehouse/**/*.py", "gatehouse/py.typed")


def _write_wheel(directory: str, files: dict[str, bytes]) -> str:
    info = f"{STEM}.dist-info"
    files = {**files, f"{info}/METADATA": METADATA, f"{info}/WHEEL": WHEEL}
    record = "".join(f"{path},sha256={_digest(content)},{len(content)}\n" for path, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    name = f"{STEM}-py3-none-any.whl"
    with zipfile.ZipFile(Path(directory, name), "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return name


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
