"""Headless Chromium on the dashboard."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_DRAWN = """path => document.querySelector('main > div')?.dataset.path === path
    && [...document.querySelectorAll('.table')].every(table => table.querySelector('.ag-row'))
    && document.querySelectorAll('.chart').length === document.querySelectorAll('.chart .cartesianlayer').length"""


@contextmanager
def chromium():
    """The one on PATH, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def wait_until_drawn(page, path):
    page.wait_for_function(_DRAWN, arg=path, polling=50)


def open_dashboard(browser, url, **options):
    page = browser.new_page(viewport={"width": 1440, "height": 900}, **options)
    page.set_default_timeout(120_000)
    page.goto(url)
    wait_until_drawn(page, "/")
    return page
