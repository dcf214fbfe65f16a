# report --timeline, on constructed runs. long/timeline.bats has live ones.
# sanitized: it indexes by time

load helpers/common
load helpers/timeline

@test "a spike and a stall of 200 ms in 10 s are found and named, also at 100 Hz" {
	for rate in 1000 100; do
		eventful_script | make_run wall-clock $rate >armprof.data
		report --timeline
		assert_span_count 2
		assert_span spike rebuild 3010 3210
		assert_span stall flush 7110 7310
		assert_json '.events[0].timeline.spans[1] | .state == "blocked" and .wait == "fsync"'
	done
}

@test "a span's --time selects it" {
	eventful_script | make_run wall-clock >armprof.data
	report --timeline
	span=$(jq -c '.events[0].timeline.spans[0]' <<<"$output")
	report --time "$(jq -r .time <<<"$span")" --children --percentage relative
	assert_json ".events[0].rows[] | select(.symbol == \"rebuild\") |
		.inclusive_percent > 80 and (.inclusive_percent - $span.percent | fabs) < 0.1"
}

@test "without --wall a stall has no function, and the text points to that option" {
	eventful_script | make_run cpu-clock >armprof.data
	report --timeline
	assert_span_count 2
	assert_span spike rebuild 3010 3210
	assert_span stall "" 7110 7310
	run -0 armprof report --timeline
	assert_line --regexp '^server \(100\) +98% \|#+[.:=]{1,2}#+\|$'
	assert_line --regexp '^ +A+ +B+$'
	assert_line --regexp '^A: spike of 2[0-9]{2} ms, --time \+3\.0[0-9]s,\+3\.2[0-9]s$'
	assert_line --regexp '^   rebuild: [0-9]+% here, 0% elsewhere$'
	assert_line --partial 'record --wall'
	refute_line --regexp '^(server|Thread).{75}'
}

@test "one thread's spike and stall are found among others that stay busy" {
	{
		eventful_script
		for tid in 101 102 103; do echo "$tid worker 0 10000 3 $SERVE"; done
		echo "104 idler 0 10000 0 start>idle@futex"
	} | make_run wall-clock >armprof.data
	report --timeline
	assert_span_count 2
	assert_span spike rebuild 3010 3210
	assert_span stall flush 7110 7310
	assert_json '.events[0].timeline | . as $all | all(.spans[]; $all.tracks[.track].tid == 100)'
	assert_json 'all(.events[0].timeline.tracks[]; .running + .runnable + .blocked | add == 1e10)'
	run -0 armprof report --timeline
	assert_line --regexp '^idler \(104\) +0% \|_+\|$'
}

@test "a thread does not stand out for the rest that another takes" {
	make_run cpu-clock >armprof.data <<-EOF
		100 server 0 10000 3 $SERVE
		101 helper 2000 9000 0 start>help
	EOF
	report --timeline
	assert_span_count 0
}

@test "a mostly idle thread's long wait and burst are found" {
	idle="main>poll@epoll_wait main>poll@epoll_wait main>poll@epoll_wait main>poll@epoll_wait"
	make_run wall-clock >armprof.data <<-EOF
		100 loop 0 2000 2 $idle $idle $idle main>handle
		100 loop 2000 2200 0 main>handle>save@fsync
		100 loop 2200 6000 2 $idle $idle $idle main>handle
		100 loop 6000 6200 0 main>handle
		100 loop 6200 10000 2 $idle $idle $idle main>handle
	EOF
	report --timeline
	assert_span_count 2
	assert_span stall save 2000 2200
	assert_span spike handle 6000 6200
}

@test "time whose stack was not seen is no spike, and a stall in it has only its wait" {
	eventful_script | sed 's/main>serve>rebuild.*/?/; s/main>serve>flush/?/' | make_run wall-clock >armprof.data
	report --timeline
	assert_span_count 1
	assert_span stall "" 7110 7310
	assert_json '.events[0].timeline.spans[0].wait == "fsync"'
}

@test "phases are told apart, and so is a spike within one" {
	make_run cpu-clock >armprof.data <<-EOF
		100 app 0 3000 3 main>load>read main>load>copy
		100 app 3000 5000 3 main>solve>add main>solve>copy
		100 app 5000 5200 0 main>solve>collect
		100 app 5200 7000 3 main>solve>add main>solve>copy
		100 app 7000 10000 3 main>save>write main>save>copy
	EOF
	report --timeline
	assert_span_count 4
	assert_span phase load 0 3000
	assert_span phase solve 3000 7000
	assert_span spike collect 5000 5200
	assert_span phase save 7000 10000
}

@test "twenty steady runs give at most one span" {
	spans=0 seed=0
	for turn in 1 5 20 50; do
		for kind in "cpu-clock 100 1" "cpu-clock 1000 1" "cpu-clock 250 4" "wall-clock 250 1" "wall-clock 100 3"; do
			read -r event rate threads <<<"$kind"
			seed=$((seed + 1))
			for ((tid = 100; tid < 100 + threads; tid++)); do
				echo "$tid app 0 10000 $turn $SERVE main>serve>read@read main>serve>parse@"
			done | make_run "$event" "$rate" $seed >armprof.data
			report --timeline
			spans=$((spans + $(jq '.events[0].timeline.spans | length' <<<"$output")))
		done
	done
	assert_between $spans 0 1
}

@test "what recurs is the run's rhythm, until one turn is far longer" {
	for start in {0..9500..500}; do
		echo "100 app $start $((start + 100)) 0 main>collect"
		echo "100 app $((start + 100)) $((start + 500)) 0 main>work"
	done >script
	make_run cpu-clock <script >armprof.data
	run -0 armprof report --timeline
	assert_line 'No span stands out from the rest of the run.'
	assert_line --partial "idle thread's stall can be missed"
	sed '/ 4100 4500 /s/work/collect/' script | make_run cpu-clock >armprof.data
	report --timeline
	assert_span_count 1
	assert_span spike collect 4000 4600
}

@test "a week with 500 threads takes few steps and tracks, and --time looks closer" {
	{
		eventful_script
		for tid in {101..600}; do echo "$tid pool$((tid % 20)) 0 604800000 0 start>idle@futex"; done
	} | make_run wall-clock >armprof.data
	report --timeline
	assert_json '.events[0].timeline.tracks | length == 12 and (map(.threads) | add == 501) and
		all(.running | length <= 1024)'
	run -0 armprof report --timeline --top 30
	assert_line --regexp '^pool7 \(25 threads\) '
	assert_line --partial 'time looks closer'
	report --timeline --time +2s,+6s
	assert_json '.events[0].timeline | .start_ns == 2e9 and (.end_ns - 6e9 | fabs) <= 1'
	assert_span spike rebuild 3010 3210
	assert_between "$(armprof flame --format html 2>/dev/null | wc -c)" 1 300000
}

@test "a page's rows do not grow with the length of a run" {
	load helpers/page
	echo "100 app 0 200000 1 $(echo 'main>f'{1..20}'>g'{1..20})" | make_run cpu-clock >armprof.data
	run -0 page_data
	assert_json '(.rows.node | length <= 100000) and (.rows.weight | add == 2e11) and
		(.rows.step | max) == (.timeline | (.to - 1) / .step | floor)'
}

@test "a sleep at the end of a live run is on the timeline; a filter may leave nothing" {
	record sh -c 'i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done; sleep 0.3'
	report --timeline
	assert_json '.events[0].timeline.end_ns >= .duration_ns'
	report --timeline --time +1000s,
	assert_json '.events[0].timeline | .tracks == [] and .spans == []'
}

@test "--timeline is a view of its own" {
	for other in "-s pc" --heat "--tree caller" --children "--format csv" "--time-quantum 1s"; do
		# shellcheck disable=SC2086
		run -2 armprof report --timeline $other
		assert_output --partial timeline
	done
	run ! armprof top --timeline --input none.data
	assert_output --partial 'top has none'
}

# by_quantum ORIGIN_NS QUANTUM_NS <STAMPS: "STEP SAMPLES", with steps counted from the first.
by_quantum() {
	local stamp first=
	while read -r stamp; do
		stamp=$(((10#$stamp - $1) / $2))
		echo $((stamp - ${first:=$stamp}))
	done | uniq -c | awk '{ print $2, $1 }'
}

@test "the key time is perf's, but that its steps count from the start of the run" {
	load helpers/perf
	build_workload chain chain.c
	perf_record -e cpu-clock:u -F 200 "$BATS_FILE_TMPDIR/chain" 200
	perf script -F time --ns | tr -d ' .:' >stamps
	start=$((10#$(head -1 stamps)))
	for pair in :100000000 20ms:20000000 5000us:5000000 1s:1000000000 30000000:30000000; do
		typed=${pair%:*} ns=${pair#*:}
		assert_equal "$(perf report --stdio -q -n -s time ${typed:+--time-quantum "$typed"} | sort -k3n | awk 'NF { print $2 }')" \
			"$(by_quantum 0 "$ns" <stamps | cut -d' ' -f2)"
		report -i perf.data -s time ${typed:+--time-quantum "$typed"}
		assert_equal "$(jq -r ".events[0].rows[] | \"\(.time_ns / $ns) \(.samples)\"" <<<"$output")" \
			"$(by_quantum "$start" "$ns" <stamps)"
	done
	run -2 armprof report -i perf.data -s time --time-quantum 5
	assert_output --partial 'with its unit'
}
