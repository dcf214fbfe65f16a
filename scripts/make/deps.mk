# `make deps GOAL` first installs the groups of scripts/packages that GOAL needs.
# `make deps FOR=GOALS` only installs them.

# Tests build workloads for ARM on the host too.
needs.test-host := clang cmocka test armel armhf arm64 fetch
needs.test-sanitize := $(needs.test-host)
needs.test-arm := $(needs.test-host)
needs.test-guest := $(needs.test-host) guest
needs.test-thread := $(needs.test-host)
needs.test := $(needs.test-guest)
needs.test-long := $(needs.test) deb musl firefox corpus
needs.cross := fetch $(ARCH)
needs.deb := deb $(if $(ARCH),$(needs.cross))
needs.fuzz := clang cmocka
needs.fuzzers := $(needs.fuzz)
needs.lint := lint cmocka
needs.tidy := $(needs.lint)
needs.bench := bench fetch guest armhf

.PHONY: deps
deps: ## Install the packages that the goals beside it need, as in `make deps demo`
	@scripts/deps build $(sort $(foreach goal,$(MAKECMDGOALS) $(FOR),$(needs.$(goal))))

# Whatever runs a tool has this as an order-only prerequisite, so -j cannot overtake the install.
PREREQUISITE_PACKAGES := $(filter deps,$(MAKECMDGOALS))
