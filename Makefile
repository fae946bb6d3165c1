PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --constraint constraints.txt
STUBS ?= services
DESCRIPTORS := services/afterturn/v1/descriptors.binpb
FUZZ_SECONDS ?= 120
NPM := npm --prefix clients/typescript
NODE_MODULES := clients/typescript/node_modules/.package-lock.json
TYPESCRIPT_TYPES := clients/typescript/src/generated/api.ts
OPENAPI := $(BIN)/python -c 'import json, afterturn_gateway.openapi as api; print(json.dumps(api.document()))'

# Without cached bytecode, every process that a test starts takes twice as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo run test test-browser test-postgres test-install lint format generate check-generated check-deploy bench soak eval eval-model fuzz constraints
.PHONY: install-typescript test-typescript lint-typescript format-typescript generate-typescript check-generated-typescript

install: .venv/.installed

demo: install
	$(BIN)/afterturn demo

run: install
	$(BIN)/afterturn up

test: .venv/.dev
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile $(ARGS)

test-browser: .venv/.dev
	$(BIN)/pytest -q tests/browser $(ARGS)

test-postgres: .venv/.dev
	$(BIN)/pytest -q tests/postgres $(ARGS)
	$(BIN)/python -m pytest -q -p tests.postgres.oldest tests/sessions tests/memory tests/pipelines tests/recall $(ARGS)

test-install: .venv/.dev
	$(BIN)/pytest -q tests/install $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/buf lint $(DESCRIPTORS) --config protos/buf.yaml --path afterturn

format: .venv/.dev
	$(BIN)/ruff check --fix --quiet --exit-zero .
	$(BIN)/ruff format .

generate: .venv/generate/.installed
	PATH=.venv/generate/bin:$$PATH python protos/generate.py $(STUBS)

check-generated: .venv/generate/.installed
	fresh=$$(mktemp -d) && trap 'rm -rf $$fresh' EXIT && $(MAKE) --silent generate STUBS=$$fresh && \
	  diff -r -x __pycache__ $$fresh/afterturn/v1 services/afterturn/v1

install-typescript: $(NODE_MODULES)

test-typescript: .venv/.dev $(NODE_MODULES)
	$(NPM) run build:tests
	$(BIN)/pytest -q --capture no tests/typescript

lint-typescript: $(NODE_MODULES)
	$(NPM) run lint

format-typescript: $(NODE_MODULES)
	$(NPM) run format

generate-typescript: .venv/.installed $(NODE_MODULES)
	types=$$($(OPENAPI) | $(NPM) run --silent generate) && printf '%s\n' "$$types" >$(TYPESCRIPT_TYPES)

check-generated-typescript: .venv/.installed $(NODE_MODULES)
	$(OPENAPI) | $(NPM) run --silent generate | diff $(TYPESCRIPT_TYPES) - || \
	  { echo 'The TypeScript types are out of date: run make generate-typescript'; exit 1; }

check-deploy: .venv/.dev .venv/kubernetes/.installed
	PATH=$(CURDIR)/.venv/kubernetes/bin:$$PATH $(BIN)/pytest -q tests/cluster $(ARGS)

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks.session_turns --chart docs/images/session-turns.svg
	$(BIN)/python -m tests.benchmarks.session_scale
	$(BIN)/python -m tests.benchmarks.actor_tokens
	$(BIN)/python -m tests.benchmarks.relay_cost
	$(BIN)/python -m tests.benchmarks.hostile_text
	$(BIN)/python -m tests.benchmarks.search_speed
	$(BIN)/python -m tests.benchmarks.context_speed
	$(BIN)/python -m tests.benchmarks.fact_scale
	$(BIN)/python -m tests.benchmarks.neighbours
	$(BIN)/python -m tests.benchmarks.idle_pipelines
	$(BIN)/python -m tests.benchmarks.pipeline_scale

soak: .venv/.dev
	$(BIN)/python -m tests.benchmarks.soak $(ARGS)

eval: .venv/.bench
	$(BIN)/python -m tests.benchmarks.distil_quality $(DATA) --model $(or $(MODEL),builtin)
	$(BIN)/python -m tests.benchmarks.understanding $(DATA) --model $(or $(MODEL),builtin)
	$(BIN)/python -m tests.benchmarks.guard_quality
	$(BIN)/python -m tests.benchmarks.search_quality $(DATA)
	$(BIN)/python -m tests.benchmarks.evidence_delivered $(DATA) $(ARGS)

eval-model: .venv/.dev
	$(BIN)/python -m tests.benchmarks.model_cases $(ARGS)

fuzz: .venv/.fuzz
	$(BIN)/python -m tests.fuzz.parsers --seconds $(FUZZ_SECONDS)
	$(BIN)/python -m tests.fuzz.api --seconds $(FUZZ_SECONDS)

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --group dev --group bench --group fuzz \
	  --universal --python-version 3.11 --no-header --no-annotate --output-file constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --python $(BIN)/python --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(INSTALL) --python $(BIN)/python --editable '.[adk,claude,langgraph,openai-agents,pydantic-ai]' --group dev
	touch $@

.venv/.bench .venv/.fuzz: .venv/.%: .venv/.dev
	$(INSTALL) --python $(BIN)/python --group $*
	touch $@

$(NODE_MODULES): clients/typescript/package-lock.json
	$(NPM) ci --ignore-scripts --prefer-offline --loglevel error

.venv/generate/.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/generate
	$(BIN)/uv pip install --quiet --python .venv/generate/bin/python --group generate
	touch $@

.venv/kubernetes/.installed: | .venv/.installed
	mkdir -p $(@D)
	$(BIN)/python -m afterturn.db.embedded.download conda-forge $(CURDIR)/$(@D) \
	  kubernetes-helm kubernetes-server kubernetes-client etcd docker-compose
	touch $@
