# shellcheck shell=sh
step dwarf perf record -q -N --no-bpf-event -e cycles:u -F 499 --call-graph dwarf,2048 -o dwarf.data ./chain 150
step pipe perf record -q -N --no-bpf-event -e cpu-clock -F 499 -g -o - ./chain 100
if [ "$ARCH" = arm64 ]; then
	step compat perf record -q -N --no-bpf-event -e cycles:u -F 499 --call-graph dwarf,2048 -o compat.data ./chain32 150
fi
step native armprof report -i dwarf.data --format json
step record armprof record -q -e cpu-clock -o chain.data ./chain 100
step export armprof export --format perf -i chain.data -o export.data
step perf-report perf report -i export.data --stdio -q --no-children -g none -F sample,sym
