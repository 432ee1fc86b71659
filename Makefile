# Every target sets up what it needs, in .venv. All that it takes is Python 3.11+ and a C compiler.

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet
CORE := pyproject.toml setup.py $(wildcard csrc/*.h csrc/*/*.[ch] csrc/*/*.py csrc/cmake/*)
C_FILES := $(wildcard csrc/*.h csrc/*/*.[ch] tests/c/*.[ch] bench/*.c examples/*.c)
TEST := $(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal
BENCH := $(BIN)/pytest bench -q --benchmark-columns=min,median,rounds --benchmark-sort=name
SECONDS ?= 60

.PHONY: demo test test-slow lint docs bench bench-compare check-work check-c check-dist check-other-cpu check-windows check-free-threaded c-archive stress fuzz clean

demo: .venv/built
	$(BIN)/studeval eval Ac2d3h4s6cKdKh As2c3d4h6dQdQh 9c9d9hTsJs7c2s
	$(BIN)/studeval play --auto --seed 1
	$(BIN)/python examples/batch_rate.py

test: .venv/extras .venv/group-test
	$(TEST) -m "not slow"

test-slow: .venv/extras .venv/group-test
	$(TEST) -m slow

lint: .venv/extras .venv/group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)

docs: .venv/extras .venv/group-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning docs build/docs

# Saves each run under .benchmarks/. ARGS=--short is quicker.
bench: .venv/extras .venv/group-bench
	$(BENCH) --benchmark-autosave $(ARGS)

# Sets the working tree beside the last saved run.
bench-compare: .venv/extras .venv/group-bench
	$(BENCH) --benchmark-compare --benchmark-group-by=name $(ARGS)

# Fails if a hot path's instructions have changed. ARGS=--record accepts the change.
check-work: .venv/extras
	$(BIN)/python bench/instructions.py $(ARGS)

check-c: .venv/built .venv/group-dist
	$(MAKE) -f tests/c/Makefile PYTHON=$(BIN)/python $(ARGS)

check-dist: .venv/group-dist
	PATH="$(CURDIR)/$(BIN):$$PATH" bash tests/check_dist.sh

check-other-cpu: .venv/group-dist
	PATH="$(CURDIR)/$(BIN):$$PATH" bash tests/check_other_cpu.sh

check-windows: .venv/group-dist .venv/built
	PATH="$(CURDIR)/$(BIN):$$PATH" bash tests/check_windows.sh $(ARGS)

check-free-threaded: .venv/group-dist
	PATH="$(CURDIR)/$(BIN):$$PATH" bash tests/check_free_threaded.sh

# The C library, for people who have no Python. It holds the same files as get_include().
C_ARCHIVE := studeval-c-$(shell sed -n 's/^.define STUDEVAL_VERSION "\(.*\)"/\1/p' csrc/studeval.h)
c-archive:
	$(PYTHON) -m csrc.generate.library build/$(C_ARCHIVE)
	tar -czf build/$(C_ARCHIVE).tar.gz -C build $(C_ARCHIVE)

stress: .venv/built .venv/group-test
	$(BIN)/pytest -q tests/stress.py

fuzz: .venv/built .venv/group-fuzz
	for target in cards ranges phh pokerstars acr; do \
		$(BIN)/python tests/fuzz.py $$target -max_total_time=$(SECONDS) || exit; \
	done
	$(MAKE) -f tests/c/Makefile PYTHON=$(BIN)/python SECONDS=$(SECONDS) fuzz

clean:
	rm -rf .venv build dist *.egg-info studeval/*.so studeval/include

.venv/ready:
	$(PYTHON) -m venv .venv
	$(INSTALL) --upgrade "pip>=25.1"
	touch $@

.venv/built: $(CORE) .venv/ready
	$(INSTALL) --editable .
	touch $@

.venv/extras: pyproject.toml .venv/ready | .venv/built
	$(INSTALL) --editable ".[plot,rl,numba,openspiel]"
	touch $@

.venv/group-%: pyproject.toml .venv/ready
	$(INSTALL) --group $*
	touch $@
