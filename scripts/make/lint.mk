# Formatting and static checks. FILES limits `format` and `tidy` to some C files.

SOURCE_FOLDERS := $(wildcard .ci arch cmd include lib scripts tests)
sources_named = $(sort $(shell find $(SOURCE_FOLDERS) -path '*/corpus' -prune -o -type f -name '$1' -print))
scripts_run_by = $(sort $(shell find $(SOURCE_FOLDERS) -type f -perm -u+x ! -name '*.*' \
	-exec awk 'FNR == 1 && /^\043!.*$1/ { print FILENAME } { nextfile }' {} +))

FILES ?= $(call sources_named,*.[ch])
SHELL_FILES = $(call scripts_run_by,sh) $(foreach end,sh bash bats,$(call sources_named,*.$(end)))
PYTHON_FILES = $(call scripts_run_by,python3) $(call sources_named,*.py)
JS_FILES = $(call sources_named,*.js) $(call sources_named,*.mjs)
NODE_TOOLS := build/lint/node_modules/.bin

LINTERS := $(addprefix lint-,format layers circles shell python js man)
.PHONY: format tidy lint $(LINTERS)

lint: $(LINTERS) tidy ## Run every linter
$(LINTERS): | $(PREREQUISITE_PACKAGES)

format: ## Reformat the C files (FILES=...)
	@clang-format -i $(FILES)

lint-format:
	@clang-format --dry-run -Werror $(FILES)

tidy: $(patsubst %,tidy/%,$(filter %.c,$(FILES))) ## Run clang-tidy (FILES=...)

tidy/%: FORCE | $(PREREQUISITE_PACKAGES)
	@scripts/lint/tidy $* $(LANGUAGE) $(WARNINGS) -iquote tests

lint-layers:
	@scripts/lint/layers

lint-circles: $(call objects,build,cmd/main.c $(LIBRARY_SOURCES))
	@scripts/lint/circles $^

lint-shell:
	@shellcheck --format=gcc $(SHELL_FILES)

lint-python:
	@flake8 --max-line-length=100 $(PYTHON_FILES)
	@mypy --strict --scripts-are-modules --no-error-summary --cache-dir=build/lint/mypy $(PYTHON_FILES)

# The configuration sits beside node_modules, where its imports resolve.
build/lint/installed: $(wildcard scripts/lint/*.json scripts/lint/*.mjs) | $(PREREQUISITE_PACKAGES)
	$(call say,NPM) cp $^ $(@D) && cd $(@D) && npm ci --silent --ignore-scripts && touch $(@F)

lint-js: build/lint/installed
	@$(NODE_TOOLS)/eslint --config build/lint/eslint.config.mjs $(JS_FILES)
	@$(NODE_TOOLS)/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 \
		--module node16 --typeRoots build/lint/node_modules/@types $(filter-out scripts/%,$(JS_FILES))

# The pages refer to each other without Xr, which mandoc faults wherever the target is not installed.
lint-man:
	@mandoc -Tlint $(MAN_PAGES)
