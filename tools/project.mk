# The targets that need no PGXS, and so work before any package is installed.

CXX_FILES = $(shell find src test -name '*.cpp' -o -name '*.h')
SHELL_FILES = $(shell grep -rlI '^.!/usr/bin/env bash' tools .ci)
TYPED_PYTHON = $(shell find test tools -name '*.py' ! -name 'test_*' ! -name conftest.py)

test:
	@tools/install-packages test
	@tools/test $(ARGS)

demo:
	@tools/install-packages demo
	@tools/python -m bench.demo

bench:
	@tools/install-packages test
	@tools/python -m bench $(ARGS)

fuzz:
	@tools/install-packages test
	@tools/python -m generator $(ARGS)

fuzz-sessions:
	@tools/install-packages test
	@tools/python -m generator.sessions $(ARGS)

survey:
	@tools/install-packages test
	@tools/python -m survey $(ARGS)

format:
	clang-format -i $(CXX_FILES)

# The second make sees the packages that the first installed. It goes on after a failure, to report them all.
lint:
	@tools/install-packages lint
	@$(MAKE) -sk -j$(shell nproc) lint-format lint-includes lint-python lint-shell tidy

lint-format:
	clang-format --dry-run -Werror $(CXX_FILES)

lint-includes:
	/usr/bin/python3 tools/check_includes.py

lint-python:
	/usr/bin/python3 -m flake8
	MYPYPATH=test /usr/bin/python3 -m mypy --explicit-package-bases --no-error-summary $(TYPED_PYTHON)

lint-shell:
	shellcheck $(SHELL_FILES)

# The version is set in braid_fdw.control alone.
META.json: braid_fdw.control
	sed -i '/"meta-spec"/,$$!s/"version": "[^"]*"/"version": "$(EXTVERSION)"/' $@

dist: META.json
	@git diff --quiet HEAD || { echo "The archive is made from HEAD: commit your changes first." >&2; exit 1; }
	git archive --prefix=braid_fdw-$(EXTVERSION)/ -o braid_fdw-$(EXTVERSION).zip HEAD

deb:
	@tools/install-packages deb
	@tools/package-deb $(EXTVERSION)

.PHONY: survey test demo bench fuzz fuzz-sessions format lint lint-format lint-includes lint-python lint-shell dist deb
