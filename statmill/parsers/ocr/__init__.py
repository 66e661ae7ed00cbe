"""Pixels to words and rules. RapidOCR reads the page, and Tesseract reads its tables again."""

import shutil
import subprocess
from functools import cache
from importlib.metadata import version

from statmill.model.options import TextOptions

VERSION = "1"


def ocr_models(options: TextOptions) -> dict[str, str]:
    """Installing Tesseract changes what a scan yields, so its version is listed too."""
    if not options.ocr:
        return {}
    models = {"ocr": VERSION, "rapidocr": version("rapidocr")}
    return models | {"tesseract": found} if (found := tesseract_version()) else models


@cache
def tesseract_version() -> str:
    """Empty where it is not installed. pytesseract would tell, but it imports numpy and pandas."""
    program = shutil.which("tesseract")
    if not program:
        return ""
    answer = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    return next(iter(answer.stdout.split()[1:2]), "")
