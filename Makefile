# A thin wrapper around the `raisebook` command. `make help` lists the targets.

.DEFAULT_GOAL := help
.PHONY: help dataset diff update backfill prune serve site verify schemas
.PHONY: test test-live test-install lint eval bench clean

PYTHON ?= python3

# An exported MODEL may be meant for another program, so it is no consent to send a repository's code.
MODEL_IS_INHERITED := $(and $(filter environment,$(origin MODEL)),$(filter-out none,$(value MODEL)))
model = $(if $(and $(MODEL_IS_INHERITED),$(REPO)),$(error MODEL is set in the environment. \
        Give MODEL=NAME after `make $@` to send this repository's code to a model, or MODEL=none))$(call option,MODEL,model)

# Values reach a recipe through the environment, unexpanded, so neither make nor the shell runs them.
SETTINGS := SHA RELEASE REPO SOURCE OUT MODEL DISTRIBUTION INCLUDE EXCLUDE NOTES OLD NEW FORMAT CHECK \
            BRANCH KEEP FROM TO PORT SITE BASE_URL CASES ARGS
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)

option = $(if $($1),--$2="$$$1")
options = $(if $($1),$$(printf ' --$2=%s' $$$1))
needs = $(foreach name,$1,$(if $($(name)),,$(error make $@ needs $(name)=)))

# `set -f` lets ARGS, INCLUDE and EXCLUDE split into words without matching files.
RUN = @set -f; exec .venv/bin/python -m
WHERE = $(call option,REPO,repo) $(call option,OUT,out) $$ARGS
ORIGIN = $(call option,SOURCE,source) $(call option,DISTRIBUTION,distribution) \
         $(call options,INCLUDE,include) $(call options,EXCLUDE,exclude) $(WHERE)
EXPAND_OUT = case "$${OUT:=out}" in "~/"*) OUT="$$HOME/$${OUT\#??}";; esac
install = @.venv/bin/python -m pip install -qq --disable-pip-version-check $1 >&2 || \
          { echo "Cannot install into .venv. Check the network and 'pip config list'." >&2; exit 2; }

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "make %-13s %s\n", $$1, $$2 }'
	@echo "Most also take REPO=, SOURCE= and OUT=. ARGS= adds other options."

dataset: .venv/.run ## Catalogue the pinned release, or SHA= or RELEASE=; MODEL= names a model
	$(RUN) raisebook build $(call option,SHA,sha) $(call option,RELEASE,release) \
		$(model) $(call option,NOTES,notes) $(ORIGIN)

diff: .venv/.run ## List the errors that changed from OLD= to NEW=
	$(call needs,OLD NEW)
	$(RUN) raisebook diff $(call option,FORMAT,format) $(call option,CHECK,check) $(ORIGIN) -- "$$OLD" "$$NEW"

update: .venv/.run ## Build what is new among the releases, or on BRANCH=
	$(RUN) raisebook update $(call option,BRANCH,branch) $(call option,KEEP,keep) \
		$(model) $(call option,NOTES,notes) $(ORIGIN)

backfill: .venv/.run ## Catalogue the releases FROM= one, up TO= another, for their history
	$(call needs,FROM)
	$(RUN) raisebook backfill $(call option,NOTES,notes) $(ORIGIN) -- "$$FROM" $(if $(TO),"$$TO")

prune: .venv/.run ## Delete all but the newest KEEP= datasets
	$(call needs,KEEP)
	$(RUN) raisebook prune $(call option,KEEP,keep) $(WHERE)

serve: .venv/.run ## Serve the pages and the JSON API, on PORT=
	$(RUN) raisebook serve $(call option,PORT,port) $(WHERE)

site: .venv/.run ## Write static pages to SITE=, for BASE_URL=
	$(RUN) raisebook site $(call option,SITE,to) $(call option,BASE_URL,base-url) $(WHERE)

verify: .venv/.run ## Run the examples against the real library
	$(if $(REPO),,@$(EXPAND_OUT); set -- "$$OUT"/*/*/latest; test -d "$$1" || \
		.venv/bin/python -m raisebook build --model=none --out="$$OUT" >&2)
	$(RUN) raisebook verify $(call option,SOURCE,source) $(call option,DISTRIBUTION,distribution) $(WHERE)

schemas: .venv/.run ## Write schemas/ from the pydantic shapes
	$(RUN) raisebook schemas

test: .venv/.dev ## Run the tests, which need no network
	$(RUN) pytest --numprocesses=auto $$ARGS

test-live: .venv/.dev ## Ask the real MODEL= at OPENAI_BASE_URL
	$(RUN) pytest -m live -s $$ARGS

test-install: .venv/.dev ## Install from a wheel and a git URL, on each Python that is found
	$(RUN) pytest -m install -rs $$ARGS

lint: .venv/.dev ## Run ruff, mypy and import-linter, and check schemas/ for drift
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	@.venv/bin/lint-imports --no-cache --no-logo
	$(RUN) raisebook schemas --check

eval: .venv/.run ## Measure accuracy on real JAX, after `make verify`; CASES= adds a file of your own
	$(RUN) evaluation $(call option,CASES,cases) $(call option,OUT,out) $$ARGS

bench: .venv/.dev ## Time each feature beside its baseline; SOURCE= names a JAX clone
	$(RUN) benchmarks $(call option,SOURCE,source) $$ARGS

clean: ## Delete caches; the store, its answers and the datasets stay
	@$(EXPAND_OUT); if test -f "$$OUT/store.duckdb"; then rm -rf -- "$$OUT/.cache"; fi
	@rm -rf .hypothesis .mypy_cache .pytest_cache .ruff_cache dist

.venv/.run: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "raisebook needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12" >&2; exit 2; }
	@echo "Setting up .venv" >&2
	@.venv/bin/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv --clear .venv
	$(call install,--requirement requirements.lock)
	$(call install,--no-deps --editable .)
	@touch $@

.venv/.dev: requirements-dev.lock .venv/.run
	@echo "Adding the development tools to .venv" >&2
	$(call install,--requirement requirements-dev.lock)
	@touch $@
