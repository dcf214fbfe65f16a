# The benchmark. See docs/performance.md.

build/tests/bench/%: build/obj/tests/bench/%.o build/libarmprof.a
	$(call link,build)

.PHONY: bench
bench: build/armprof build/tests/bench/symbol_lookup
bench: ## Measure armprof beside perf and samply (ROWS=NAMES, ROUNDS=N, QUICK=1)
	@scripts/with-profiling tests/bench/run $(if $(QUICK),--quick) $(ROUNDS:%=--rounds=%) $(ROWS)
