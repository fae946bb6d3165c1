"""The server settings, with defaults for a person at a terminal."""

from typing import Literal

from afterturn.server.settings import LogLevel, ServerSettings


class LocalSettings(ServerSettings):
    log_level: LogLevel = "WARNING"
    log_format: Literal["json", "text"] = "text"
