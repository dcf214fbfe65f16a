# shellcheck shell=sh
cp ratios /tmp

step faulting armprof stat -o - --format json -e instructions:u /tmp/ratios 2000 20000 0
step counted armprof stat -o - --format json -M ipc,faults /tmp/ratios 2000 20000 40000000
# QEMU tells of an event counter's overflow at the next exception, so here the faults come in bursts.
step recorded armprof record -o ratios.data --call-graph none -M ipc,faults \
	/tmp/ratios 2000 20000 40000000 200
step inherited armprof record -o inherited.data -e '{cycles,page-faults}:S' true
step grouped armprof record -o grouped.data --call-graph none -F 4000 -i -e '{cycles,instructions,page-faults}:S' \
	/tmp/ratios 2000 20000 40000000
