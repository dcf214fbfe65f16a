# Every sample is reported or counted as lost, and what went unseen is said.
# threads: the recorder drains, works and syncs at once
load helpers/record

setup_file() {
	build_workload toucher time_and_faults.c gcc -O2 -static
	build_workload chain chain.c
}

# start_toucher PAGES OPTION...: under a recorder. It makes its faults at the first `proceed`.
start_toucher() {
	mkfifo go
	exec 7<>go
	start_recorder -e page-faults:u -c 1 "${@:2}" sh -c "exec '$BATS_FILE_TMPDIR/toucher' -w 0 $1 <go >state"
	wait_until grep -qs ready state
}

proceed() {
	echo >&7
}

@test "with a tiny ring and a stalled recorder, samples plus losses equal the count" {
	start_toucher 5000 -m 1 --call-graph none
	kill -STOP "$RECORDER"
	proceed
	wait_until grep -q 'done' state
	kill -CONT "$RECORDER"
	proceed
	finish_recorder
	assert_regex "$(<recorder.log)" 'lost-samples'
	report
	assert_warning lost-samples 'larger ring'
	assert_json '.lost > 4000 and (.events[0] | .samples + .lost == .count)'
	assert_json '.events[0].count | . >= 5000 and . < 5500'
}

@test "a program that starts while the ring is full gets its own names, and the gap is reported" {
	# Short processes fill the ring to its last bytes with reports of their mappings.
	start_recorder -e cpu-clock:u -m 1 --call-graph none taskset -c 0 sh -c \
		"echo \$\$ >pid; kill -STOP \$PPID; seq 50 | xargs -n1 true; exec '$BATS_FILE_TMPDIR/chain' 99999"
	is_replaced() { [[ -s pid && $(<"/proc/$(<pid)/comm") == chain ]] && grep -q libc "/proc/$(<pid)/maps"; }
	wait_until is_replaced
	kill -CONT "$RECORDER"
	is_named() { "$ARMPROF_PLAIN" report --format csv -s comm,symbol 2>/dev/null | grep -q chain,leaf; }
	wait_until is_named
	kill "$RECORDER"
	finish_recorder
	report
	assert_warning lost-samples 'lost reports of mappings'
}

@test "events that were never enabled are reported, and fail --strict" {
	run armprof record -e cpu-clock:u -D 60s --strict true
	assert_failure 125
	assert_output --partial 'cpu-clock:u went uncounted'
	report
	assert_warning low-coverage 'never enabled'
}

@test "a recorder that cannot keep up gives up stacks before samples" {
	mkfifo stream
	exec 8<>stream
	# Nobody reads the stream yet, so the writer blocks and the queue fills. The padding makes
	# the stack copies large, unless randomization leaves an absent page below it.
	start_recorder -e cpu-clock:u -F 2000 --call-graph dwarf,32k -o stream \
		setarch -R env "PADDING=$(head -c 30000 /dev/urandom | base64 -w0)" "${SPIN[@]}" 8>&-
	wait_until test -s pid
	has_run_for() { (($(cut -d' ' -f14 "/proc/$(<pid)/stat") > $1)); }
	wait_until has_run_for 120
	touch stop
	exec 9<stream 8>&-
	cat <&9 >armprof.data
	finish_recorder
	report
	assert_warning truncated-stacks 'kept their pc but lost their stack'
	assert_json '.events[0].rows | all(.module != "[unknown]")'
}

@test "processes shorter than a sampling period give low-coverage, with the remedy" {
	# shellcheck disable=SC2016
	armprof record -q -e cpu-clock -F 99 perl -e 'for (1 .. 3000) { fork or exec "/bin/true"; wait }'
	report
	assert_warning low-coverage ' -a'
}

@test "a rate above the kernel's limit is lowered and reported" {
	armprof record -q -F 10M --call-graph none true
	report
	assert_warning rate-limited perf_event_max_sample_rate
}

@test "an event without data addresses says so" {
	armprof record -q -e cpu-clock -d --duration 100ms "${SPIN[@]}"
	report
	assert_warning no-data-address page-faults
}
