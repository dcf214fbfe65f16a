# Formatting and static checks. FILES limits `format` and `tidy` to some C files.

FILES ?= $(shell find cmd lib arch include tests -name '*.[ch]' 2>/dev/null | sort)

.PHONY: format tidy

format: ## Reformat the C files (FILES=...)
	@clang-format -i $(FILES)

tidy: $(patsubst %,tidy/%,$(filter %.c,$(FILES))) ## Run clang-tidy (FILES=...)

tidy/%: FORCE | $(PREREQUISITE_PACKAGES)
	@scripts/tidy $* $(LANGUAGE) $(WARNINGS) -iquote tests
