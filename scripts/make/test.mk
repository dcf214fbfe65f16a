# The suites, on the host and in the guests, and the fuzz targets. See docs/testing.md.

CLANG ?= clang
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# clang links its sanitizers into the program, so a preloaded shim need not come after them.
define sanitized_variant
$1.cc = $$(CLANG)
$1.ar = $$(AR)
$1.cflags = -O1 -g $(SANITIZERS) $2
$1.libraries = $$(LIBRARIES)
endef
$(eval $(call sanitized_variant,build/sanitize))
$(eval $(call sanitized_variant,build/fuzz,-fsanitize=fuzzer-no-link))
$(eval $(call variant,build/sanitize))
$(eval $(call variant,build/fuzz))

build/tests/shims/%.so: tests/shims/%.c $(wildcard tests/shims/*.h) build/flags
	$(call say,CC) $(CC) $(PROJECT_CFLAGS) -O1 -g -fPIC -shared -o $@ $< -ldl

build/fuzz/%_fuzz: build/fuzz/obj/tests/fuzz/%_fuzz.o build/fuzz/libsupport.a build/fuzz/libarmprof.a
	$(call link,build/fuzz,-fsanitize=fuzzer)

# Suites in tests/project/ test the Makefile and the scripts, so no sanitizer has a part in them.
TESTS ?= $(sort $(wildcard tests/*.bats tests/project/*.bats)) $(sort $(wildcard tests/unit/*_test.c))
SANITIZED_TESTS = $(shell grep -L '^. plain only' $(filter-out tests/project/%,$(TESTS)) </dev/null)
ARM_TESTS = $(shell grep -L '^// host only' $(filter %.c,$(TESTS)) </dev/null)
SHIMS := $(patsubst %.c,build/%.so,$(wildcard tests/shims/*.c))
FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
JOBS ?= $(patsubst tests/guest/%/host.bash,%,$(wildcard tests/guest/*/host.bash))
LONG ?= $(patsubst tests/long/%.bats,%,$(wildcard tests/long/*.bats))
LONG_JOBS = $(patsubst %/host.bash,%,$(wildcard $(LONG:%=tests/long/%/host.bash)))

# $(call programs,DIR): what $(TESTS) needs of a variant.
programs = $(patsubst %.c,$1/%,$(filter %.c,$(TESTS))) \
	$(if $(filter %.bats,$(TESTS)),$1/armprof build/armprof $(TOOLS:%=$1/%) $(SHIMS))
ARM_PROGRAMS = $(ARM_TESTS:%.c=build/armel/%)
# The folder is made first so that it is this user's even if sudo runs the tests.
run_profiling = mkdir -p build/results/$1 && \
	scripts/with-profiling --root env TEST_JOBS=$(TEST_JOBS) tests/run
# "+" lets a script's make share -j, but would also run the script under `make -n`.
SHARE_JOBS = $(if $(findstring n,$(firstword -$(MAKEFLAGS))),,+)

.PHONY: test test-host test-sanitize test-arm test-guest test-long fuzzers fuzz

# One part after the other even under -j, because a busy machine disturbs sampling.
test: $(call programs,build) $(call programs,build/sanitize) $(ARM_PROGRAMS) \
		$(ARCHES:%=build/%/armprof)
test: ## Run the four parts below
	@mkdir -p build/results; rm -f build/results/*/*.tap build/results/failed
	@for part in host sanitize arm guest; do \
		$(MAKE) test-$$part TEST_JOBS=$(or $(TEST_JOBS),2) || touch build/results/failed; \
	done
	@printf 'In all: '; tests/total build/results/*/*.tap && [ ! -e build/results/failed ]

test-host: $(call programs,build) ## Run the suites on this machine (TESTS=FILES)
	@$(call run_profiling,plain) $(TESTS)

test-sanitize: $(call programs,build/sanitize) ## Run them under ASan, UBSan and LSan
	@$(call run_profiling,sanitize) --sanitize $(SANITIZED_TESTS)

test-arm: $(ARM_PROGRAMS) ## Run the unit tests on an emulated XScale
	@tests/run --xscale $(ARM_TESTS)

test-guest: build/armprof ## Boot the ARM guests and run their suites (JOBS=NAMES, BOOTS=NAMES)
	$(SHARE_JOBS)@BOOTS='$(BOOTS)' tests/vm/run-jobs $(JOBS:%=tests/guest/%)
	@tests/run $(JOBS:%=tests/guest/%.bats)

test-long: build/armprof $(TOOLS:%=build/%) $(SHIMS)
test-long: ## Run the tests that take too long for CI (LONG=NAMES, BOOTS=NAMES)
	$(SHARE_JOBS)@$(if $(LONG_JOBS),BOOTS='$(BOOTS)' tests/vm/run-jobs $(LONG_JOBS))
	@$(call run_profiling,long) --long $(LONG:%=tests/long/%.bats)

fuzzers: $(FUZZERS:%=build/fuzz/%_fuzz)

fuzz: fuzzers ## Fuzz briefly with a fixed seed (FUZZERS=NAMES, FUZZ_SECONDS=N)
	@tests/run $(FUZZERS:%=tests/fuzz/%_fuzz.c)
