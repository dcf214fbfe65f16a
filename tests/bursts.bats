# Events that the kernel counts itself, sampled at a frequency.
# shellcheck disable=SC2016 # the filters are jq's
load helpers/common

setup_file() {
	build_workload work time_and_faults.c gcc -O1 -g -pthread
}

# Each count is that of one counter, as the workload stays on one CPU.
@test "a sample of page faults weighs those that came before it" {
	local cpu before
	cpu=$(awk -F '[-,\t]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
	taskset -c "$cpu" armprof stat -x, -e page-faults:u -o counts "$BATS_FILE_TMPDIR/work" 20 0
	before=$(cut -d, -f1 counts)
	for _ in 1 2 3; do
		taskset -c "$cpu" armprof record -q -e page-faults:u "$BATS_FILE_TMPDIR/work" 20 3000
		report
		assert_json --argjson before "$before" '.events[0] | .total <= .count and
			([.rows[] | select(.symbol != "take_faults") | .self] | add) <= $before + 5'
	done
}
