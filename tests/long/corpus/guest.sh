# shellcheck shell=sh

# shellcheck disable=SC2034 # programs.sh uses it
CPU_SECONDS=4
# shellcheck source=tests/workloads/corpus/programs.sh
. ./programs.sh

sample() {
	name=$1
	shift
	# In memory, so that the host's disk has no part in the result.
	step "$name" armprof record -q -m 16M -o "/tmp/$name.data" "$@"
	mv "/tmp/$name.data" .
}

sample_all() {
	for_each_program sample
	step perf-record perf record -q --call-graph dwarf -F 200 -o lua.perf lua5.4 work.lua 3
	step perf-script perf script -i lua.perf --no-inline -F ip,sym
	[ "$ARCH" != arm64 ] || sample sve ./sve
	[ "$ARCH" = armhf ] || return 0
	busy="ls -lR /proc/sys /sys/devices >/dev/null"
	sample system -a sh -c "$busy"
	perf record -q -a -g -e cycles:k -o /tmp/system.perf sh -c "$busy"
	step perf-system armprof export --format folded -i /tmp/system.perf
}

# A step takes most of a millisecond here.
single_step() {
	name=$1
	shift
	case $name in
	lua | luajit | throws)
		step "step-$name-arm64" step-stacks --patience 20 "$@"
		for abi in armel armhf; do
			program=$1
			(shift && step "step-$name-$abi" step-stacks --patience 20 \
				"$abi/loader" --library-path "$abi" "$abi/$program" "$@")
		done
		;;
	go | go-newest)
		step "step-$name-arm64" step-stacks "$@"
		for abi in armel armhf; do
			step "step-$name-$abi" step-stacks "$1" "$abi/$2" "$3"
		done
		;;
	esac
}

if [ "$BOOT" = arm64 ]; then for_each_short_run single_step; else sample_all; fi
