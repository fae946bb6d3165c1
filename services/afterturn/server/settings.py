"""The settings that every server process shares."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, FilePath, SecretStr, model_validator

from afterturn.access.settings import OidcSettings
from afterturn.environment import CommaSeparated

Port = Annotated[int, Field(ge=0, le=65535)]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class ServerSettings(OidcSettings):
    host: str = "127.0.0.1"
    # 0 picks a free port, and None opens none.
    port: Port | None = 8080
    grpc_port: Port | None = 50051
    grpc_socket: Path | None = None

    database_url: SecretStr | None = None
    access_database_url: SecretStr | None = None
    database_pool_size: int = Field(default=16, ge=2)
    auto_migrate: bool = True

    admin_token: SecretStr | None = None
    internal_token: SecretStr | None = None

    sessions_address: str | None = None
    memory_address: str | None = None
    # Unset, the `memory` role serves Recall too.
    recall_address: str | None = None
    pipelines_address: str | None = None

    tls_cert_file: FilePath | None = None
    tls_key_file: FilePath | None = None
    tls_ca_file: FilePath | None = None

    cors_origins: CommaSeparated = ()

    max_concurrent_requests: int = Field(default=512, ge=1)
    max_searches_per_caller: int = Field(default=32, ge=1)
    # Calls a second.
    rate_limit_per_principal: int | None = Field(default=None, ge=1)
    rate_limit_per_actor_token: int | None = Field(default=None, ge=1)
    max_buffered_mib: int = Field(default=128, ge=32)
    request_timeout_seconds: float = Field(default=300, gt=0)
    drain_seconds: float = Field(default=20, ge=0)

    log_level: LogLevel = "INFO"
    log_format: Literal["json", "text"] = "json"
    audit_file: Path | None = None

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if bool(self.tls_cert_file) != bool(self.tls_key_file):
            raise ValueError("set both AFTERTURN_TLS_CERT_FILE and AFTERTURN_TLS_KEY_FILE, or neither")
        if self.internal_token and self.internal_token == self.admin_token:
            raise ValueError("AFTERTURN_INTERNAL_TOKEN must differ from AFTERTURN_ADMIN_TOKEN")
        if not all(re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*\s]+", origin) for origin in self.cors_origins):
            raise ValueError("AFTERTURN_CORS_ORIGINS must list origins such as https://app.example, with no path or *")
        return self
