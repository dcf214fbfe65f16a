# shellcheck shell=sh
cp ratios /tmp

step faulting armprof stat -o - --format json -e instructions:u /tmp/ratios 2000 20000 0
step counted armprof stat -o - --format json -M ipc,faults /tmp/ratios 2000 20000 40000000
step recorded armprof record -o ratios.data --call-graph none -M ipc,faults /tmp/ratios 2000 20000 40000000
step inherited armprof record -o inherited.data -e '{cycles,page-faults}:S' true
step grouped armprof record -o grouped.data --call-graph none -i -e '{cycles,instructions,page-faults}:S' \
	/tmp/ratios 2000 20000 40000000
