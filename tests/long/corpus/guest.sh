# shellcheck shell=sh

# shellcheck disable=SC2034 # programs.sh uses it
CPU_SECONDS=4
# shellcheck source=tests/workloads/corpus/programs.sh
. ./programs.sh

sample() {
	name=$1
	shift
	step "$name" armprof record -q -m 16M -o "$name.data" "$@"
}
for_each_program sample

sample system -a sh -c "sleep 1; ls -lR /usr/lib >/dev/null"
perf record -q -a -g -e cycles:k -o system.perf sh -c "ls -lR /usr/lib >/dev/null"
step perf-system armprof export --format folded -i system.perf

step perf-record perf record -q --call-graph dwarf -F 200 -o lua.perf lua5.4 work.lua 10
step perf-script perf script -i lua.perf --no-inline -F ip,sym

[ "$ARCH" = arm64 ] || return 0
sample sve ./sve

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
for_each_short_run single_step
