"""Tries what a server depends on, as the environment configures it, and changes nothing.

Each check returns what it found, or raises an error that says what is wrong and what to do.
"""

from datetime import UTC, datetime

from afterturn.db import migrations, requirements
from afterturn.distil.builtin import files
from afterturn.distil.catalog import BUILTIN
from afterturn.distil.contract import DistillerError, Guidance, Sentence, Turn, WorkCounts
from afterturn.distil.model.distiller import ModelDistiller
from afterturn.distil.model.endpoint import Endpoint, ModelSettings
from afterturn.distil.model.failures import PromptTooLongError
from afterturn.distil.wording import estimate_tokens
from afterturn.errors import SetupError, Unavailable
from afterturn.search.embedding.embedder import open_embedder
from afterturn.search.embedding.local import CrossEncoder
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.server.serve import open_access_database, open_database
from afterturn.server.settings import ServerSettings

_FACT = "I am allergic to peanuts."
_SMALL_TALK = "Thank you, that is all clear to me now. "
_UNRELATED = "The train leaves from platform four."
_PARAPHRASE = "Nuts make me ill."


async def check_database() -> str:
    settings = ServerSettings.load()
    if not settings.database_url:
        return "AFTERTURN_DATABASE_URL is unset, so `afterturn up` runs its own Postgres."
    async with open_access_database(settings), open_database(settings) as db:
        try:
            await db.check_writable()
        except Unavailable:
            raise SetupError("The database takes no writes. Point AFTERTURN_DATABASE_URL at the primary.") from None
        await requirements.check_pgvector(db)
        version = await db.fetchval("SHOW server_version")
        try:
            for schema in migrations.SCHEMAS:
                await migrations.require_migrated(db, schema)
        except SetupError:
            if not settings.auto_migrate:
                raise
            if not await db.fetchval("SELECT has_database_privilege(current_database(), 'CREATE')"):
                raise SetupError("The user may not create schemas. GRANT CREATE ON DATABASE to it.") from None
            return f"Postgres {version}. The next start will create or update the tables."
    return f"Postgres {version}, with up-to-date tables."


async def check_embedder() -> str:
    settings = EmbeddingSettings.load()
    async with open_embedder(settings) as embedder:
        fact, paraphrase, unrelated = await embedder.embed([_FACT, _PARAPHRASE, _UNRELATED])
    if fact @ paraphrase <= fact @ unrelated:
        raise SetupError(
            f"{settings.embedding_model} does not tell a paraphrase from an unrelated sentence. "
            "Set AFTERTURN_EMBEDDING_MODEL to a model that was trained for search."
        )
    if settings.reranker_model:
        CrossEncoder(settings.reranker_model, settings.embedding_threads)
    return f"{settings.embedding_model} gives vectors of {len(fact)} dimensions."


async def check_model(model: str | None, *, full_window: bool) -> str:
    settings = ModelSettings.load(llm_retry_seconds=0)
    model = model or settings.llm_model
    if model == BUILTIN:
        files.fetch()
        unused = " To try the endpoint, set AFTERTURN_LLM_MODEL or give --model." if settings.llm_base_url else ""
        return f"{BUILTIN} has its files, and needs no endpoint.{unused}"
    async with Endpoint(settings) as endpoint:
        distiller = ModelDistiller(endpoint, model, WorkCounts())
        if not await distiller.distil([_said(_FACT)], Guidance()):
            raise DistillerError(f"{model} found no fact in {_FACT!r}. Use a stronger model.")
        if not full_window:
            return f"{model} answers in the form that is asked for."
        filler = _SMALL_TALK * (settings.llm_window_tokens // estimate_tokens(_SMALL_TALK))
        try:
            await distiller.distil([_said(filler)], Guidance())
        except PromptTooLongError as error:
            raise DistillerError(
                f"A full window does not fit, so runs would waste calls. {error} Or lower AFTERTURN_LLM_WINDOW_TOKENS."
            ) from None
    return f"{model} answers in the form that is asked for, and reads a full window."


def _said(text: str) -> Turn:
    return Turn(True, "doctor", datetime.now(UTC), text, (Sentence(1, text, text),))
