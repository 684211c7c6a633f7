"""Groups the feeds by the place that their files come from."""

from reconciler.collect.sources import Inbox, Source
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


def location_of(feed: Feed) -> str:
    return ""


def sources_of(workspace: Workspace, settings: Settings) -> list[tuple[Source, dict[str, str]]]:
    """Each source, with the `files` pattern of each of its feeds."""
    return [(Inbox(workspace.inbox), {name: feed.files for name, feed in settings.feeds.items()})]
