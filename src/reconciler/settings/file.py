"""Reads `reconciler.yml`."""

import yaml
from pydantic import Field

from reconciler.settings.feeds import Feed
from reconciler.settings.types import Section
from reconciler.settings.vendors import Vendor
from reconciler.workspace import Workspace


class Settings(Section):
    country: str = "US"
    vendors: dict[str, Vendor] = Field(default_factory=dict)
    feeds: dict[str, Feed] = Field(default_factory=dict)


def read_settings(workspace: Workspace) -> Settings:
    return Settings.model_validate(yaml.safe_load(workspace.settings_file.read_bytes()))
