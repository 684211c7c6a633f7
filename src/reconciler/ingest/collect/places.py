"""The feeds whose files come to the inbox."""

from reconciler.ingest.collect.sources import Inbox, Source
from reconciler.settings.file import Settings
from reconciler.workspace import Workspace


def inbox_of(workspace: Workspace, settings: Settings) -> tuple[Source, dict[str, str]]:
    """With the `files` pattern of each of its feeds."""
    return Inbox(workspace.inbox), {name: feed.files for name, feed in settings.feeds.items() if not feed.url}
