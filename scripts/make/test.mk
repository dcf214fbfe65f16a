# The suites, on the host and in the guests, and the fuzz targets. See docs/testing.md.

CLANG ?= clang
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

# clang links its sanitizers into the program, so a preloaded shim need not come after them.
define sanitized_variant
build/$1.cc = $$(CLANG)
build/$1.ar = $$(AR)
build/$1.cflags = $2 -fno-omit-frame-pointer
build/$1.libraries = $$(LIBRARIES)
$$(eval $$(call variant,build/$1))

build/$1/%_fuzz: build/$1/obj/tests/fuzz/%_fuzz.o build/$1/libsupport.a build/$1/libarmprof.a
	$$(call link,build/$1,-fsanitize=fuzzer)
endef
# One build serves all that `make test` sanitizes or fuzzes. Optimizing would double its cost.
$(eval $(call sanitized_variant,check,-O0 -g1 $$(SANITIZERS) -fsanitize=fuzzer-no-link \
	-fno-sanitize-coverage=trace-cmp -fno-sanitize-coverage=stack-depth))
$(eval $(call sanitized_variant,sanitize,-O1 -g $$(SANITIZERS)))
$(eval $(call sanitized_variant,fuzz,-O1 -g $$(SANITIZERS) -fsanitize=fuzzer-no-link))
$(eval $(call sanitized_variant,thread,-O1 -g -fsanitize=thread))

build/tests/shims/%.so: tests/shims/%.c $(wildcard tests/shims/*.h) build/flags
	$(call say,CC) $(CC) $(PROJECT_CFLAGS) -O1 -g -fPIC -shared -o $@ $< -ldl

TESTS ?= $(sort $(wildcard tests/*.bats tests/project/*.bats)) $(sort $(wildcard tests/unit/*_test.c))
FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
JOBS ?= $(patsubst tests/guest/%/host.bash,%,$(wildcard tests/guest/*/host.bash))
LONG ?= $(patsubst tests/long/%.bats,%,$(wildcard tests/long/*.bats)) sanitize thread
TEST_JOBS ?= 2
export TEST_JOBS

# $(call marked,TEXT,FILES): those with a comment line that starts so.
marked = $(shell grep -lE '^(\S|//) $1: ' $2 </dev/null)
CHECKED_TESTS = $(call marked,sanitized,$(TESTS)) $(filter %.c,$(TESTS))
PLAIN_TESTS = $(filter-out $(CHECKED_TESTS),$(TESTS))
# Suites in tests/project/ test the Makefile and the scripts, so no sanitizer has a part in them.
SANITIZED_TESTS = $(filter-out tests/project/% $(call marked,plain only,$(TESTS)),$(TESTS))
THREAD_TESTS = $(call marked,threads,$(TESTS))
ARM_TESTS = $(filter-out $(call marked,host only,$(TESTS)),$(filter %.c,$(TESTS)))
FUZZ_TESTS = $(FUZZERS:%=tests/fuzz/%_fuzz.c)
LONG_SUITES = $(patsubst %,tests/long/%.bats,$(filter-out sanitize thread,$(LONG)))
LONG_JOBS = $(patsubst %/host.bash,%,$(wildcard $(LONG:%=tests/long/%/host.bash)))
SHIMS := $(patsubst %.c,build/%.so,$(wildcard tests/shims/*.c))

# $(call programs,DIR,FILES): what those tests need of a variant.
programs = $(patsubst %.c,$1/%,$(filter %.c,$2)) \
	$(if $(filter %.bats,$2),$1/armprof build/armprof $(TOOLS:%=$1/%) $(SHIMS))
# $(call run_profiling,VARIANT...). The folders are made first, so that they are this user's even if
# sudo runs the tests.
run_profiling = mkdir -p $(addprefix build/results/,$1) && \
	scripts/with-profiling --root env TEST_JOBS=$(TEST_JOBS) tests/run
# "+" lets a script's make share -j, but would also run the script under `make -n`.
SHARE_JOBS = $(if $(findstring n,$(firstword -$(MAKEFLAGS))),,+)
# $(call in_turn,GOALS): one after the other even under -j, all even if one fails, and their total.
in_turn = mkdir -p build/results; rm -f build/results/*/*.bats.tap build/results/*/*.c.tap; failed=0; \
	for goal in $1; do $(MAKE) $$goal || failed=1; done; printf 'In all: '; \
	tests/total $$(ls build/results/*/*.tap | grep -v /ci/) && exit $$failed

.PHONY: test test-once test-host test-sanitize test-thread test-arm test-guest test-long \
	test-long-suites fuzzers fuzz

ONCE_PROGRAMS = $(call programs,build,$(PLAIN_TESTS)) $(call programs,build/check,$(CHECKED_TESTS))
test: $(ONCE_PROGRAMS) $(FUZZERS:%=build/check/%_fuzz) $(call programs,build/armel,$(ARM_TESTS)) \
		$(ARCHES:%=build/%/armprof)
test: ## Run every test but the long ones
	$(SHARE_JOBS)@$(call in_turn,test-once test-arm test-guest)

test-once: $(ONCE_PROGRAMS) $(FUZZERS:%=build/check/%_fuzz)
	@$(call run_profiling,plain check) $(PLAIN_TESTS) --check $(CHECKED_TESTS) $(FUZZ_TESTS)

test-host: $(call programs,build,$(TESTS)) ## Run the suites on this machine (TESTS=FILES)
	@$(call run_profiling,plain) $(TESTS)

test-sanitize: $(call programs,build/sanitize,$(SANITIZED_TESTS)) ## Run them under ASan, UBSan and LSan
	@$(call run_profiling,sanitize) --sanitize $(SANITIZED_TESTS)

test-thread: $(call programs,build/thread,$(THREAD_TESTS)) ## Run the recorder's under ThreadSanitizer
	@$(call run_profiling,thread) --thread $(THREAD_TESTS)

test-arm: $(call programs,build/armel,$(ARM_TESTS)) ## Run the unit tests on an emulated XScale
	@tests/run --xscale $(ARM_TESTS)

test-guest: build/armprof ## Boot the ARM guests and run their suites (JOBS=NAMES, BOOTS=NAMES)
	$(SHARE_JOBS)@BOOTS='$(BOOTS)' tests/vm/run-jobs $(JOBS:%=tests/guest/%)
	@tests/run $(JOBS:%=tests/guest/%.bats)

test-long: ## Run the tests that take too long for CI (LONG=NAMES, BOOTS=NAMES)
test-long: | $(PREREQUISITE_PACKAGES)
	$(SHARE_JOBS)@$(call in_turn,$(if $(LONG_SUITES),test-long-suites) \
		$(addprefix test-,$(filter sanitize thread,$(LONG))))

test-long-suites: $(call programs,build,$(LONG_SUITES))
	$(SHARE_JOBS)@$(if $(LONG_JOBS),BOOTS='$(BOOTS)' tests/vm/run-jobs $(LONG_JOBS))
	@$(call run_profiling,long) --long $(LONG_SUITES)

fuzzers: $(FUZZERS:%=build/fuzz/%_fuzz)

fuzz: fuzzers ## Fuzz briefly with a fixed seed (FUZZERS=NAMES, FUZZ_SECONDS=N)
	@tests/run --fuzz $(FUZZ_TESTS)
