"""Groups the feeds by the place that their files come from."""

from collections import defaultdict
from threading import Event

from reconciler.collect.remote.source import Remote
from reconciler.collect.sources import Inbox, Source
from reconciler.settings.address import without_password
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


def location_of(feed: Feed) -> str:
    """Names a place without any secret. It is empty for the inbox."""
    if feed.url is None:
        return ""
    url = without_password(feed.url.get_secret_value())
    return f"{url} at {without_password(feed.endpoint)}" if feed.endpoint else url


def sources_of(workspace: Workspace, settings: Settings, stopping: Event) -> list[tuple[Source, dict[str, str]]]:
    """Each source, with the `files` pattern of each of its feeds."""
    places: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, feed in settings.feeds.items():
        places[location_of(feed)][name] = feed.files
    sources: list[tuple[Source, dict[str, str]]] = [(Inbox(workspace.inbox), places.pop("", {}))]
    for location, patterns in places.items():
        feeds = [settings.feeds[name] for name in patterns]
        sources.append((Remote(location, feeds, workspace.root, stopping), patterns))
    return sources
