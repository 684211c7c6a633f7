"""The links between the pages in which an API gives a long list of records."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reconciler.ingest.read.fields import simplified

_NEXT = re.compile(r"next(page)?(link|uri|url|href|token|cursor)?$")


class Page(NamedTuple):
    link: str | None = None  # empty where the page does not give its own
    next_link: str | None = None


def page_of(values: Mapping[tuple[str, ...], object]) -> Page:
    """From the values that stand beside the page's list of records."""
    texts = {simplified("".join(path)): value for path, value in values.items() if isinstance(value, str) and value}
    following = next((link for name, link in texts.items() if _NEXT.search(name) and link != "0"), None)
    # Twilio names each page exactly as the page before it does. Other APIs do not promise that.
    return Page(texts.get("uri", "") if ("next_page_uri",) in values else "", following)


def as_one_page(pages: Sequence[Page]) -> Page:
    """The pages of one file. A page that does not give its own link is taken to follow the one before it."""
    held, wanted = {page.link for page in pages}, {page.next_link for page in pages}
    followed = [later.link == "" for later in pages[1:]] + [False]
    open_ends = (page.next_link for page, is_followed in zip(pages, followed, strict=False) if not is_followed)
    return Page(
        next((page.link for page in pages if page.link not in wanted), None),
        next((link for link in open_ends if link and link not in held), None),
    )
