"""Which OpenID Connect issuer to trust."""

from pydantic import Field, FilePath

from afterturn.environment import Environment


class OidcSettings(Environment):
    oidc_issuer: str | None = Field(default=None, pattern="^https://")
    oidc_audience: str = "afterturn"
    oidc_principal_claim: str = "sub"
    oidc_ca_file: FilePath | None = None
    oidc_token_file: FilePath | None = None
