# `make` builds build/armprof; `make help` lists the other goals.

VERSION := 0.2.0

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean help FORCE

all: build/armprof ## Build build/armprof (CC, CFLAGS, LDFLAGS, CROSS_COMPILE; V=1 shows commands)

include scripts/make/deps.mk
include scripts/make/build.mk
include scripts/make/cross.mk
include scripts/make/install.mk
include scripts/make/test.mk
include scripts/make/bench.mk
include scripts/make/lint.mk

clean: ## Remove everything that was built
	rm -rf build

help: ## List the goals
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile scripts/make/*.mk | expand -t 16
