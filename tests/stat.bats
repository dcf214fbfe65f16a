#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; jq and inner shells expand their own

load helpers/common

setup_file() {
	build_workload work time_and_faults.c gcc -O1 -g -pthread
	export WORK=$BATS_FILE_TMPDIR/work
}

stat_json() {
	run --separate-stderr armprof stat -o - --format json "$@"
}

@test "page faults agree with perf stat within 1%" {
	local theirs
	theirs=$(perf stat -x, -e page-faults:u "$WORK" 0 5000 2>&1 | cut -d, -f1)
	stat_json -e PAGE_FAULTS:u "$WORK" 0 5000
	assert_success
	assert_json --argjson perf "$theirs" '.events[0] | .name == "PAGE_FAULTS:u" and .scope == "user" and
		.unit == "count" and .status == "ok" and (.count / $perf - 1 | fabs) < 0.01'
}

@test "times, and the figure derived from them" {
	stat_json -e task-clock "$WORK" 100 1
	assert_json '.schema == 1 and .exit_status == 0 and .elapsed_ns >= 100e6 and
		(.user_ns + .system_ns | . >= 100e6 and . < 150e6) and .events[0].unit == "ns" and
		(.metrics[0].value * .elapsed_ns / .events[0].count - 1 | fabs) < 0.001'
}

@test "text goes to standard error, and the workload keeps its output and status" {
	run --separate-stderr armprof stat sh -c 'echo out; exit 7'
	assert_failure 7
	assert_output out
	assert_stderr --regexp 'ms +task-clock +[0-9.]+ CPUs utilized.*page-faults.*cycles.*elapsed.*user.*system'
	stat_json sh -c 'echo out; kill -SEGV $$'
	assert_failure 139
	assert_json '.exit_status == 139'
	assert_stderr --partial out
}

@test "an event that cannot be counted says why and is never 0; with none left, stat fails" {
	stat_json -e page-faults,cs:u true
	assert_success
	assert_json '.events[1] | .status == "not-permitted" and .count == null and (.reason | test("kernel"))'
	for options in '-e cs:u' '--strict -e page-faults:u,cs:u'; do
		# shellcheck disable=SC2086
		run armprof stat $options touch started
		assert_failure 125
		assert_output --partial "cannot count 'cs:u'"
	done
	assert [ ! -e started ]
}

@test "-r gives the mean and the spread" {
	echo 0 >n
	stat_json -r 3 -e page-faults sh -c 'read -r n <n; echo $((n + 2000)) >n; exec "$WORK" 0 $n'
	assert_json '.events[0] | .runs == 3 and .count > 2000 and .count < 2400 and (.stddev - 2000 | fabs) < 30'
}

@test "-I prints one object a line, and the intervals add up" {
	armprof stat -o counts --format json -I 20 -e page-faults \
		sh -c 'until [ -s counts ]; do :; done; exec "$WORK" 50 3000'
	run cat counts
	assert [ "${#lines[@]}" -ge 2 ]
	assert_json -s --argjson lines "${#lines[@]}" 'length == $lines and (map(.time_ns) | . == unique) and
		(map(.events[0].count) | add | . > 3000 and . < 3200) and last.exit_status == 0'
}

@test "--per-thread and --per-cpu split the count" {
	stat_json --per-thread -e page-faults "$WORK" 0 1000 2000 3000
	assert_json '(.events | sort_by(.count) | map([.comm, (.count / 100 | floor)])) ==
		[["work", 10], ["worker", 20], ["worker", 30]]'
	stat_json --per-cpu -e page-faults taskset -c 0 "$WORK" 0 2000
	assert_json 'all(.events[]; .status == "ok" and (.count > 2000) == (.cpu == 0))'
}

@test "--no-inherit leaves out later threads" {
	stat_json -e page-faults "$WORK" 0 1000 2000
	assert_json '.events[0].count / 1000 | floor == 3'
	stat_json --no-inherit -e page-faults "$WORK" 0 1000 2000
	assert_json '.events[0].count / 1000 | floor == 1'
}

@test "CSV has the events' keys, and -x has perf's columns" {
	run --separate-stderr armprof stat -o - --format csv -e 'page-faults/name==x/u' true
	assert_line --index 0 $'name,scope,count,unit,status,enabled_ns,running_ns\r'
	assert_line --index 1 --regexp "^'=x,user,[0-9]+,count,ok,[0-9]+,[0-9]+"
	for repeat in '' -r2; do
		columns() { "$1" stat -x ';' $repeat -e task-clock:u true 2>&1 | sed -E 's/[0-9]+/N/g'; }
		assert_equal "$(columns armprof)" "$(columns perf)"
	done
}

@test "-o replaces a file only once there is a result, and --append adds to it" {
	seq 1000 >counts
	run -127 armprof stat -o counts ./absent
	run -127 armprof stat -o new ./absent
	assert [ ! -e new ]
	assert_equal "$(wc -l <counts)" 1000
	armprof stat -x, -o counts -e faults true
	armprof stat -x, -o counts --append -e faults true
	assert_equal "$(wc -l <counts)" 2
	run -125 armprof stat -o absent/counts touch started
	assert [ ! -e started ]
	run -125 armprof stat -o /dev/full true
	assert_output --partial 'No space left'
}

@test "wrong input names itself and exits 125" {
	while IFS='|' read -r options message; do
		# shellcheck disable=SC2086
		run armprof stat $options
		assert_failure 125
		assert_output --partial "$message"
	done <<-'END'
		|nothing to measure
		-e cycels true|did you mean 'cycles'
		-e cycles:x true|':x' is no modifier
		-e {faults,cs true|closing '}'
		-e faults/period=0/ true|'0'
		-e faults/event=1/ true|no term 'event'
		-r 0 true|-r
		-r 2 -I 10 true|cannot be combined
		-p 2147483647|no such process: 2147483647
		-a -p 1|give one kind
		-C 8000 true|there is no CPU 8000
		--control fifo:/dev/null true|not a FIFO
		--duration 0 true|--duration
	END
}

@test "list is true for this machine: what it calls available can be counted, and no other" {
	run armprof list --format json
	assert_json '.schema == 1 and all(.events[]; (.code | test("^0x[0-9a-f]+$")) and (.available or .reason))'
	local listed=$output generic='.events | map(select(.pmu | IN("software", "hardware", "cache")))'
	stat_json -e "$(jq -r "$generic | map(.name) | join(\",\")" <<<"$listed")" true
	assert_json --argjson listed "$listed" "[.events[].status | startswith(\"not-\") and . != \"not-counted\"] ==
		(\$listed | $generic | map(.available | not))"
}

@test "list shows another core's table, and takes a pattern" {
	run armprof list --core XScale --format json
	assert_json '(.events | length) == 21 and all(.events[]; .description != null) and
		(.events | map({(.name): .code}) | add | [.["icache-miss"], .["dcache-miss"], .cycles]) == ["0x00", "0x0b", "0xfe"]'
	run armprof list --core armv8 'L1D*refill'
	assert_line --regexp 'l1d_cache_refill +0x03'
	refute_output --partial l2d
	run armprof list sw
	assert_output --partial cpu-clock
	run -2 armprof list --core z80
	assert_output --partial 'there are xscale'
}
