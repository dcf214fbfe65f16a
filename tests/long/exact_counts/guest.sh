# shellcheck shell=sh
cp work chain /tmp

count() {
	armprof stat -o - --format json "$@"
}

step ours count -e instructions:u,page-faults /tmp/chain 4
step theirs perf stat -x, -e instructions:u,page-faults /tmp/chain 4

step five armprof record -o five.data --call-graph none \
	-e 'cycles/period=8M/,r11/period=9M/,r11/period=11M/,r11/period=14M/,r11/period=17M/' \
	/tmp/work 500 1

step shared count -e "$(seq -s, 12 | sed 's/[0-9][0-9]*/r11/g'),task-clock" /tmp/work 100 1

[ "$ARCH" != armhf ] || step large count -e cycles,task-clock /tmp/work 4500 1
