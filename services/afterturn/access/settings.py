"""Which OpenID Connect issuer to trust."""

from typing import Self

from pydantic import Field, FilePath, model_validator

from afterturn.environment import CommaSeparated, Environment


class OidcSettings(Environment):
    oidc_issuer: str | None = Field(default=None, pattern="^https://")
    oidc_audience: str = "afterturn"
    oidc_principal_claim: str = "sub"
    oidc_ca_file: FilePath | None = None
    oidc_token_file: FilePath | None = None
    # With these, every JWT is an end user's: it acts as that principal, limited to the actor in that claim.
    oidc_actor_claim: str | None = None
    oidc_actor_principal: str | None = None
    oidc_shared_actor_ids: CommaSeparated = ()

    @model_validator(mode="after")
    def _check_end_users(self) -> Self:
        if bool(self.oidc_actor_claim) != bool(self.oidc_actor_principal):
            raise ValueError("set both AFTERTURN_OIDC_ACTOR_CLAIM and AFTERTURN_OIDC_ACTOR_PRINCIPAL, or neither")
        if self.oidc_actor_principal == "admin":
            raise ValueError("AFTERTURN_OIDC_ACTOR_PRINCIPAL cannot be admin: create a principal for end users")
        return self
