# Afterturn on one host. docs/deploy.md shows how to set the three secrets.
name: afterturn

x-afterturn: &afterturn
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 40s
  depends_on:
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8080/readyz')"]
    interval: 10s
    start_period: 60s
  environment:
    AFTERTURN_DATABASE_URL: ${AFTERTURN_DATABASE_URL:-postgresql://afterturn@postgres/afterturn}
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    AFTERTURN_ADMIN_TOKEN: ${AFTERTURN_ADMIN_TOKEN:?set AFTERTURN_ADMIN_TOKEN}
    AFTERTURN_INTERNAL_TOKEN: ${AFTERTURN_INTERNAL_TOKEN:?set AFTERTURN_INTERNAL_TOKEN}
    AFTERTURN_SESSIONS_ADDRESS: api:50051
    AFTERTURN_MEMORY_ADDRESS: models:50051
    AFTERTURN_RECALL_ADDRESS: models:50051
    AFTERTURN_PIPELINES_ADDRESS: pipelines:50051
    # Passed on from deploy/.env or the shell, where they are set.
    AFTERTURN_ACCESS_DATABASE_URL:
    AFTERTURN_AUDIT_FILE:
    AFTERTURN_AUTO_MIGRATE:
    AFTERTURN_BUILTIN_CONCURRENCY:
    AFTERTURN_CORS_ORIGINS:
    AFTERTURN_DATABASE_PASSWORD_FILE:
    AFTERTURN_DATABASE_POOL_SIZE:
    AFTERTURN_DRAIN_SECONDS:
    AFTERTURN_EMBEDDING_API_KEY:
    AFTERTURN_EMBEDDING_BASE_URL:
    AFTERTURN_EMBEDDING_DOCUMENT_PREFIX:
    AFTERTURN_EMBEDDING_MODEL:
    AFTERTURN_EMBEDDING_POOLING:
    AFTERTURN_EMBEDDING_QUERY_PREFIX:
    AFTERTURN_EMBEDDING_QUERY_TIMEOUT_SECONDS:
    AFTERTURN_EMBEDDING_THREADS:
    AFTERTURN_HISTORY_RETENTION_DAYS:
    AFTERTURN_JOB_TAKEOVER_SECONDS:
    AFTERTURN_LLM_API_KEY:
    AFTERTURN_LLM_BASE_URL:
    AFTERTURN_LLM_CONCURRENCY:
    AFTERTURN_LLM_EXTRA_BODY:
    AFTERTURN_LLM_MODEL:
    AFTERTURN_LLM_RETRY_SECONDS:
    AFTERTURN_LLM_TIMEOUT_SECONDS:
    AFTERTURN_LLM_WINDOW_TOKENS:
    AFTERTURN_LOG_FORMAT:
    AFTERTURN_LOG_LEVEL:
    AFTERTURN_MAX_BUFFERED_MIB:
    AFTERTURN_MAX_CONCURRENT_REQUESTS:
    AFTERTURN_MAX_SEARCHES_PER_CALLER:
    AFTERTURN_OIDC_ACTOR_CLAIM:
    AFTERTURN_OIDC_ACTOR_PRINCIPAL:
    AFTERTURN_OIDC_AUDIENCE:
    AFTERTURN_OIDC_CA_FILE:
    AFTERTURN_OIDC_ISSUER:
    AFTERTURN_OIDC_PRINCIPAL_CLAIM:
    AFTERTURN_OIDC_SHARED_ACTOR_IDS:
    AFTERTURN_OIDC_TOKEN_FILE:
    AFTERTURN_RATE_LIMIT_PER_ACTOR_TOKEN:
    AFTERTURN_RATE_LIMIT_PER_PRINCIPAL:
    AFTERTURN_RECALL_CACHE_PASSAGES:
    AFTERTURN_REQUEST_TIMEOUT_SECONDS:
    AFTERTURN_RERANKER_CANDIDATES:
    AFTERTURN_RERANKER_MODEL:
    AFTERTURN_RUN_RETENTION_DAYS:
    AFTERTURN_SEARCH_CACHE_FACTS:
    AFTERTURN_SESSION_RETENTION_DAYS:
    AFTERTURN_TLS_CA_FILE:
    AFTERTURN_TLS_CERT_FILE:
    AFTERTURN_TLS_KEY_FILE:
    HF_ENDPOINT:
    OTEL_EXPORTER_OTLP_ENDPOINT:

services:
  # Sessions stay beside the gateway, which saves a hop on every turn, and away from the models' CPU.
  api:
    <<: *afterturn
    command: serve gateway sessions --host 0.0.0.0 --port 8080 --grpc-port 50051
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:50051:50051"]

  models:
    <<: *afterturn
    command: serve memory recall --host 0.0.0.0 --port 8080 --grpc-port 50051

  # Apart, so that a run never holds up a search.
  pipelines:
    <<: *afterturn
    command: serve pipelines worker --host 0.0.0.0 --port 8080 --grpc-port 50051

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: afterturn
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, afterturn]
      interval: 2s
      retries: 30

volumes:
  postgres:
