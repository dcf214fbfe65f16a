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

TESTS ?= $(sort $(wildcard tests/*.bats)) $(sort $(wildcard tests/unit/*_test.c))
SHIMS := $(patsubst %.c,build/%.so,$(wildcard tests/shims/*.c))
FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
JOBS ?= $(patsubst tests/guest/%/host.bash,%,$(wildcard tests/guest/*/host.bash))

# $(call programs,DIR): what $(TESTS) needs of a variant.
programs = $(patsubst %.c,$1/%,$(filter %.c,$(TESTS))) \
	$(if $(filter %.bats,$(TESTS)),$1/armprof build/armprof $(TOOLS:%=$1/%) $(SHIMS))

.PHONY: test-host test-sanitize test-guest fuzz

test-host: $(call programs,build) ## Run the host suites (TESTS=FILES for some)
	@tests/run $(TESTS)

test-sanitize: $(call programs,build/sanitize) ## The same under ASan, UBSan and LSan
	@tests/run --sanitize $(TESTS)

test-guest: build/armprof ## Boot the ARM guests and run their suites (JOBS=NAMES, BOOTS=NAMES)
	+@BOOTS='$(BOOTS)' tests/vm/run-jobs $(JOBS)
	@tests/run $(JOBS:%=tests/guest/%.bats)

fuzz: $(FUZZERS:%=build/fuzz/%_fuzz) ## Fuzz briefly with a fixed seed (FUZZERS=NAMES, FUZZ_SECONDS=N)
	@FUZZ_SECONDS='$(FUZZ_SECONDS)' tests/run $(FUZZERS:%=tests/fuzz/%_fuzz.c)
