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
    AFTERTURN_DATABASE_URL: postgresql://afterturn@postgres/afterturn
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    AFTERTURN_ADMIN_TOKEN: ${AFTERTURN_ADMIN_TOKEN:?set AFTERTURN_ADMIN_TOKEN}
    AFTERTURN_INTERNAL_TOKEN: ${AFTERTURN_INTERNAL_TOKEN:?set AFTERTURN_INTERNAL_TOKEN}
    AFTERTURN_SESSIONS_ADDRESS: api:50051
    AFTERTURN_MEMORY_ADDRESS: models:50051
    AFTERTURN_RECALL_ADDRESS: models:50051
    AFTERTURN_PIPELINES_ADDRESS: models:50051
    AFTERTURN_LLM_BASE_URL: ${AFTERTURN_LLM_BASE_URL:-}
    AFTERTURN_LLM_API_KEY: ${AFTERTURN_LLM_API_KEY:-}
    AFTERTURN_LLM_MODEL: ${AFTERTURN_LLM_MODEL:-}

services:
  # Sessions stay beside the gateway, which saves a hop on every turn, and away from the models' CPU.
  api:
    <<: *afterturn
    command: serve gateway sessions --host 0.0.0.0 --port 8080 --grpc-port 50051
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:50051:50051"]

  models:
    <<: *afterturn
    command: serve memory recall pipelines worker --host 0.0.0.0 --port 8080 --grpc-port 50051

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
