# For suites about machines that are not at hand, which tests/shims/described-machine.c supplies.
# shellcheck disable=SC2034 # the suites use these variables

load helpers/common

setup_file() {
	build_workload work time_and_faults.c gcc -O1 -g -fno-omit-frame-pointer -pthread
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	WORK=$BATS_FILE_TMPDIR/work
	DEVICES=sys/bus/event_source/devices
	mkdir -p "machine/$DEVICES"
	describe proc/sys/kernel/perf_event_paranoid 2
}

describe() {
	mkdir -p "machine/${1%/*}"
	printf '%b\n' "$2" >"machine/$1"
}

# cpu_id IMPLEMENTER PART ARCHITECTURE
cpu_id() {
	describe proc/cpuinfo "CPU implementer\t: $1\nCPU architecture: $3\nCPU part\t: $2"
}

# cpu_ids MIDR...: a 64-bit machine with one or two CPUs, of which each has that main ID register.
cpu_ids() {
	local text='' cpu=0 midr
	(($# == 1)) || [[ $(</sys/devices/system/cpu/online) == 0-* ]] || skip "needs two CPUs"
	local ids=("$@")
	# One ID is that of every CPU, wherever the command runs.
	while (($# == 1 && ${#ids[@]} < $(nproc --all))); do ids+=("$1"); done
	for midr in "${ids[@]}"; do
		text+=$(printf 'processor\t: %d\nCPU implementer\t: %#x\nCPU architecture: 8\n' $cpu $((midr >> 24)))'\n'
		text+=$(printf 'CPU variant\t: %#x\nCPU part\t: %#x\nCPU revision\t: %d' \
			$((midr >> 20 & 15)) $((midr >> 4 & 0xfff)) $((midr & 15)))'\n\n'
		cpu=$((cpu + 1))
	done
	describe proc/cpuinfo "$text"
	(($# == 1)) || describe sys/devices/system/cpu/online 0-1
	(($# == 1)) || describe sys/devices/system/cpu/present 0-1
}

# pmu NAME TYPE CPUS [EVENT=CODE...]
pmu() {
	describe "$DEVICES/$1/type" "$2"
	[[ ! $3 ]] || describe "$DEVICES/$1/cpus" "$3"
	for event in "${@:4}"; do
		describe "$DEVICES/$1/events/${event%=*}" "event=${event#*=}"
		describe "$DEVICES/$1/format/event" config:0-15
	done
}

# counts CODE=MILLIONS...: what stat finds that events have counted.
counts() {
	local code
	for count; do
		code=${count%=*}
		[[ $code != 0x* ]] || code=$((code))
		describe "count/$code" "${count#*=}000000"
	done
}

xscale() {
	cpu_id 0x69 0x411 5TE
	pmu armv5_xscale2 6 ''
}

big_little() {
	cpu_ids 0x410fd034 0x410fd083
	pmu armv8_cortex_a53 8 0 l1d_cache_refill=0x03 inst_retired=0x08
	pmu armv8_cortex_a72 9 1 l1d_cache_refill=0x03 inst_retired=0x08 inst_spec=0x1b
}

# on TRAITS ARG...: runs armprof there.
on() {
	rm -f machine/opened
	run --separate-stderr env MACHINE="$PWD/machine" TRAITS="$1" \
		LD_PRELOAD="$(shim described-machine)" armprof "${@:2}"
}

# Leaves out the event that only reports mappings.
MEASURING='map(select(.rate > 0 or .mmap == 0))'

# assert_opened FILTER: true of the list of events opened on the workload, on CPU 0 or on any.
assert_opened() {
	output=$(jq -s "$MEASURING"' | map(select(.pid > 0 and .errno == 0 and .cpu <= 0))' machine/opened) assert_json "$1"
}
