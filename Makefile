PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DATA := $(or $(TLINKER_DATA),../shared/data)

.PHONY: run test test-fast lint format manual pictures environment encoder linear-model marker-models linear-tagger encoder-tagger \
	compact-model encoder-model held-out-models pilot-model

run: $(READY)
	$(BIN)/tlinker app $(ARGS)

PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
NODE_TEST := if command -v node >/dev/null; then node --test tests/frontend/*.test.js; \
	else echo "No Node, so the tests of the JavaScript are skipped."; test -z "$$CI"; fi

# Many tests start a process, and each would compile the package again where Python is told to write no bytecode.
test: $(READY)
	@$(NODE_TEST)
	@$(BIN)/python -m compileall -q annotator
	$(PYTEST) $(ARGS)

test-fast: $(READY)
	@$(NODE_TEST)
	$(PYTEST) -m "not slow" $(ARGS)

lint: $(READY) node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --no-install biome ci
	npx --no-install tsc

format: $(READY) node_modules
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npx --no-install biome check --write

manual: $(READY)
	$(BIN)/mkdocs build

pictures: $(READY)
	$(BIN)/python -m docs.take_pictures $(ARGS)

environment: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tlinker needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

encoder: $(READY)
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[encoder]'

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

linear-model: $(READY)
	$(BIN)/tlinker train $(DATA)/timeml/tbaq-cleaned --links $(DATA)/links --out models/linear

marker-models: $(READY)
	$(BIN)/tlinker markers mine $(DATA)/text --out build/pairs
	$(BIN)/tlinker markers train build/pairs --lexicons $(DATA)/lexicons --out models/markers
	$(BIN)/tlinker markers train build/pairs --lexicons $(DATA)/lexicons --kind ensemble --out models/markers-ensemble

TRAIN_TAGGER := $(BIN)/tlinker train-tagger $(DATA)/timeml/tbaq-cleaned --signals $(DATA)/timeml/timebank-1.1 \
	--hold-out $(DATA)/links/tbaq-dev.txt

linear-tagger: encoder
	$(TRAIN_TAGGER) $(foreach name,wikinews reuters21578 oanc_slate,--imitate $(DATA)/text/$(name).jsonl.gz) \
		--out models/taggers/linear

encoder-tagger: encoder
	$(TRAIN_TAGGER) --encoder --out models/taggers/encoder

TUNE := $(BIN)/tlinker tune $(DATA)/timeml/tbaq-cleaned --links $(DATA)/links --signals $(DATA)/timeml/timebank-1.1 \
	--timelines $(DATA)/timeml/narrativetime --timelines $(DATA)/timeml/narrativetime-more.tar.gz --work build/checkpoints
UNSEEN := --hold-out $(DATA)/links/tbaq-dev.txt
TUNE_COMPACT := $(TUNE) --teacher build/teacher --text $(DATA)/text/wikipedia.jsonl.gz --words 170000 \
	--text $(DATA)/text/oanc_slate.jsonl.gz --words 70000 --text $(DATA)/text/wikinews.jsonl.gz --words 150000 \
	--text $(DATA)/timeml/te3-silver.tar.gz --words 330000

# The teacher never sees the development documents, so the shipped and the held-out models can share its lessons.
build/teacher/manifest.json: | encoder
	$(TUNE) --encoder $(UNSEEN) --out build/teacher

compact-model: build/teacher/manifest.json
	$(TUNE_COMPACT) --out models/compact

encoder-model: encoder
	$(TUNE) --encoder --out models/encoder

held-out-models: build/teacher/manifest.json
	$(TUNE_COMPACT) $(UNSEEN) --out build/held-out/compact
	$(TUNE_COMPACT) $(UNSEEN) --exact --out build/held-out/exact

pilot-model: encoder
	mkdir -p build
	$(BIN)/python -m benchmarks.splits > build/unseen.txt
	$(TUNE) --hold-out build/unseen.txt --out build/pilot $(ARGS)
