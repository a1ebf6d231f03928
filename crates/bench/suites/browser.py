"""Headless Chromium for pages in local files. The tests of the report use it too."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium that is on PATH, kept off the network."""
    path = shutil.which("chromium") or sys.exit("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


def drawn(page: Page) -> None:
    """Waits until the frame that the last action asked for has been drawn."""
    page.evaluate("new Promise(end => requestAnimationFrame(() => requestAnimationFrame(end)))")
