"""Retake docs/images/search.png: the search page on the demo's sample. Needs Chromium, and looks best with Inter.

python -m eval.screenshot
"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from eval.servers import started

IMAGE = Path(__file__).parent.parent / "docs" / "images" / "search.png"
WIDTH, HITS = 1160, 3


def main() -> None:
    with started("serve") as (url, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1000}, device_scale_factor=1.5)
        page.goto(url)
        page.locator("#examples button").first.click()
        last = [
            page.locator(f"{column} li").nth(HITS - 1).bounding_box() for column in ("#first", "#reranked")
        ]
        page.locator("#reranked .signals").nth(1).hover()
        page.evaluate("document.activeElement.blur()")
        page.evaluate(
            f"document.querySelectorAll('li:nth-child(n + {HITS + 1}), #more').forEach(e => e.hidden = true)"
        )
        height = max(box["y"] + box["height"] for box in last) + 24
        shot = page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(
        IMAGE, optimize=True
    )
    print(f"{IMAGE}: {IMAGE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
