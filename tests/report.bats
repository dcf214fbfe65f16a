#!/usr/bin/env bats
# The report's rows, filters and formats. The workload takes exact numbers of page faults.

load helpers/common

setup_file() {
	export D=$BATS_FILE_TMPDIR
	cd "$BATS_FILE_TMPDIR" || return
	build_workload touch time_and_faults.c gcc -O2 -g -DSTEADY_PAGES=2000
	build_workload chain chain.c
	armprof record -q -e page-faults:u -c 1 -d --call-graph auto,2k -m 16M -o touch.data ./touch 0 3000
	armprof record -q -e cpu-clock,page-faults -F 4000 -o chain.data ./chain 300
}

@test "JSON describes the run, and has every function in descending order" {
	report -i "$D/touch.data"
	assert_json '.schema == 1 and .command == "./touch 0 3000" and .exit_status == 0 and .lost == 0'
	assert_json '.duration_ns > 0 and .inputs[0].arch == .arch and .warnings == []'
	assert_json '.events[0] | .name == "page-faults:u" and .scope == "user" and .unit == "count"'
	assert_json '.events[0] | ([.rows[].self] | add) == .total and .samples == .count'
	assert_json '.events[0].rows | map(.self) | . == (sort | reverse)'
	assert_json '.events[0] | (.rows[0].percent - 300000 / .total | fabs) < 0.001'
	assert_json ".events[0].rows[0] | [.symbol, .samples, .symbol_address, .module, .path] ==
		[\"take_faults\", 3000, \"$(address_of "$D/touch" take_faults)\", \"touch\", \"$D/touch\"]"
	assert_json ".events[0].rows[0].build_id ==
		\"$(readelf -n "$D/touch" | awk '/Build ID/ { print $3 }')\""
}

@test "an inlined pc has its own line and the calling one" {
	local store call key
	store=$(line_of time_and_faults.c 'the store')
	call=$(line_of time_and_faults.c 'the call')
	for key in pc line; do
		report -i "$D/touch.data" -s "$key"
		assert_json ".events[0].rows[0] | [.symbol, .line, .outer_line, .samples] ==
			[\"take_faults\", $store, $call, 3000] and (.file | endswith(\"time_and_faults.c\"))"
	done
	report -i "$D/touch.data" -s line --children --module touch
	assert_json ".events[0].rows[] | select(.line == $call) | .self == 0 and .inclusive == 3000"
	report -i "$D/touch.data" -s pc --no-inline
	assert_json ".events[0].rows[0].line == $call"
	run -0 armprof report -i "$D/touch.data" --top 1
	assert_line --regexp "3,000 +0x[0-9a-f]+ +touch +time_and_faults.c:$store +time_and_faults.c:$call .*take_faults\+0x"
}

@test "every key sums to the total, as text too" {
	local key
	for key in pc symbol line file module comm pid tid cpu card data-card 'comm, dso sym'; do
		report -i "$D/touch.data" -s "$key" --no-inline
		assert_json '.events[0] | ([.rows[].samples] | add) == .samples'
		[[ $key == *,* ]] || assert_json ".events[0].rows[0][\"${key/-/_}\"] != null"
	done
	run -0 armprof report -i "$D/touch.data" -s pid,tid,cpu,file,card,data-card
	assert_line --regexp '^Percent +Samples +PID +TID +Command +CPU +Data card'
}

@test "--top and --percent-limit give fewer rows" {
	report -i "$D/touch.data" --top 1
	assert_json '.events[0].rows | map(.symbol) == ["take_faults"]'
	report -i "$D/touch.data" --percent-limit 5%
	assert_json '.events[0].rows | map(.symbol) == ["take_faults", "steady"]'
}

@test "--children gives heavy three quarters" {
	report -i "$D/chain.data" --children --event cpu-clock
	assert_json '.events[0].rows | map({(.symbol): .}) | add |
		(.heavy.inclusive_percent - 75 | fabs) < 8 and .heavy.percent < 5 and
		.main.inclusive >= .heavy.inclusive + .light.inclusive'
}

@test "trees nest callees or callers, inlined ones too" {
	report -i "$D/touch.data" --tree caller --percent-limit 10
	assert_json '.events[0].rows | length == 1 and .[0].symbol == "_start"'
	assert_json '.. | objects | select(.symbol == "main") | .children |
		map([.symbol, .self]) == [["take_faults", 0], ["steady", 2000]] and .[0].inclusive >= 3000 and
		(.[0].children[0] | .symbol == "poke" and .inlined and .self == 3000)'
	report -i "$D/touch.data" --tree callee --top 1
	assert_json '[.. | objects | .symbol // empty][:3] == ["poke", "take_faults", "main"]'
	run -0 armprof report -i "$D/touch.data" --tree callee
	assert_output --regexp $'  poke \\(inlined\\)\n[^\n]*    take_faults\n[^\n]*      main\n'
}

@test "filters keep percentages of the whole unless they are relative" {
	report -i "$D/touch.data" --symbol steady
	assert_json '.events[0] | .kept_samples == 2000 and .samples > 5000 and .rows[0].percent < 40'
	report -i "$D/touch.data" --symbol steady --percentage relative
	assert_json '.events[0] | .total == 2000 and .rows[0].percent == 100'
	report -i "$D/touch.data" --focus '^po' --comm touch --module touch
	assert_json '.events[0].kept_samples == 3000'
	report -i "$D/touch.data" --ignore 'poke|stead'
	assert_json '.events[0] | .samples - .kept_samples == 5000'
}

@test "--pid, --tid and --cpu keep what the histogram by them shows" {
	local key row
	for key in pid tid cpu; do
		report -i "$D/touch.data" -s "$key"
		row=$(jq '.events[0].rows[0]' <<<"$output")
		report -i "$D/touch.data" "--$key" "$(jq ".$key" <<<"$row") 8000"
		assert_json ".events[0].kept_samples == $(jq .samples <<<"$row")"
		report -i "$D/touch.data" "--$key" 8000
		assert_json '.events[0].rows == [] and (.warnings[0].message | contains("filters"))'
	done
}

@test "--time takes the stamps that script prints" {
	local stamps
	mapfile -t stamps < <(armprof script -i "$D/chain.data" --event cpu-clock -G -F time |
		tr -d ' :')
	report -i "$D/chain.data" --event cpu-clock --time "${stamps[10]},${stamps[29]}"
	assert_json '.events[0].kept_samples == 20'
	report -i "$D/chain.data" --event cpu-clock --time +1m,
	assert_json '.events[0].kept_samples == 0'
}

@test "each event has its own histogram" {
	report -i "$D/chain.data"
	assert_json '.events | map(.name) == ["cpu-clock", "page-faults"] and .[0].rows[0].symbol == "leaf"'
	report -i "$D/chain.data" --event PAGE_FAULTS
	assert_json '.events | map(.name) == ["page-faults"]'
	run -2 armprof report -i "$D/chain.data" --event cycles
	assert_output --partial "'cycles' was not measured; choose from: cpu-clock, page-faults"
	run -2 armprof report -i "$D/chain.data" --event ''
	assert_output --partial "'' was not measured"
}

@test "cards name what they cover, and --heat gives the working set" {
	report -i "$D/touch.data" -s card --card-size 4k
	assert_json ".events[0].rows[0] | .card == \"$(printf 0x%x $(($(address_of "$D/touch" take_faults) & ~4095)))\" and
		.symbols[:2] == [\"take_faults\", \"steady\"]"
	report -i "$D/touch.data" -s data-card --symbol steady --heat
	assert_json '.events[0].working_set | map([.percent, .cards]) == [[50, 1000], [90, 1800], [99, 1980]]'
	assert_json '.events[0].rows | all(.data_symbols == ["table"]) and
		(map(.data_card | [length, .]) | . == sort)'
	run -0 armprof report -i "$D/touch.data" --heat --symbol take_faults
	assert_line '99% of the samples are in 1 card (512 B)'
	assert_line --regexp '\| *@ *\|  take_faults$'
	report -i "$D/chain.data" -s data-card --event page-faults
	assert_json '.warnings | any(.code == "no-data-address")'
}

@test "several inputs sum by identity and address, wherever the file was" {
	cp "$D/touch" renamed
	armprof record -q -e page-faults:u -c 1 ./renamed 0 500
	report -i "$D/touch.data" -s pc -i - <armprof.data
	assert_json '(.inputs | length) == 2 and (.events | length) == 1'
	assert_json '.events[0].rows[:2] | map([.symbol, .samples]) == [["steady", 4000], ["take_faults", 3500]]'
}

@test "CSV has the columns of JSON, and its warnings go to standard error" {
	local columns
	report -i "$D/touch.data" -s pc --children
	columns=$(jq -r '.events[0].rows[0] | keys_unsorted | join(",")' <<<"$output")
	run -0 armprof report -i "$D/touch.data" --format csv -s pc --children
	assert_line -n 0 "event,$columns"$'\r'
	assert_line --regexp '^page-faults:u,0x[0-9a-f]+,take_faults,.*,3000,3000,'
	run -0 --separate-stderr armprof report -i "$D/touch.data" --format csv --comm none
	assert_equal "${#lines[@]}" 1
	assert_stderr --partial few-samples
}

@test "perf's spellings mean the same" {
	report -i "$D/touch.data" -s module,symbol,line --comm touch --module touch --symbol steady --cpu 0-8000
	local expected=$output
	report -i "$D/touch.data" --stdio --children --no-children -n -g none -q -f --sort dso,sym,srcline --comms touch \
		--dsos touch --symbols steady -C 0-8000 --symfs /
	assert_output "$expected"
	report -i "$D/touch.data" -s dso,sym,srcline -c touch -d touch -S steady
	assert_output "$expected"
}

@test "a wrong option is status 2 and one line with the remedy" {
	local words remedy
	while IFS='|' read -r words remedy; do
		read -ra words <<<"$words"
		run -2 --separate-stderr armprof report -i "$D/touch.data" "${words[@]}"
		refute_output
		assert_stderr --partial "$remedy"
		refute_stderr --partial $'\n'
	done <<-'EOF'
		-s colour|choose from: pc, function
		--tree up|give caller
		--tree caller -s pc|leave out -s
		--heat -s pc|give -s card
		--card-size 500|power of two
		--time +2s|give A,B
		--time +2s,+1s|earlier time first
		--focus (|regular expression
		--percentage some|absolute or relative
		--debug-dir missing|missing: No such file
		--source-map a|OLD=NEW
		-g graph|--tree caller
		perf.data|with -i
	EOF
}
