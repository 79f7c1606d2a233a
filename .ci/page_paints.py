"""Start the given `belief-samples` program, and check that Chromium shows a coloured network."""

import io
import shutil
import subprocess
import sys
import time

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright


def coloured_pixels(page):
    picture = Image.open(io.BytesIO(page.locator(".bs-surface").first.screenshot()))
    return (np.ptp(np.asarray(picture.convert("RGB")), axis=2) > 60).sum()


command = [sys.argv[1], "app", "--no-open", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app, sync_playwright() as tool:
    try:
        line = next(line for line in app.stdout if line.startswith("The page is at"))
        page = tool.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(90_000)
        page.goto(line.split()[4].rstrip("."))
        deadline = time.monotonic() + 60
        while (count := coloured_pixels(page)) < 1_000:
            assert time.monotonic() < deadline, f"only {count} coloured pixels"
        print(f"The installed page paints {count:,} coloured pixels.")
    finally:
        app.terminate()
