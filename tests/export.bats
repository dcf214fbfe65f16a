load helpers/common
load helpers/views

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload chain chain.c
	build_workload stir stir.c
	record -o chain.data ./chain 200
	record -o stir.data ./stir
	record -o shallow.data --max-stack 2 ./chain 50
	record -o two.data -e page-faults/period=1/u ./chain 50
	export D=$BATS_FILE_TMPDIR
}

pprof() {
	HOME=$BATS_TEST_TMPDIR go tool pprof -symbolize=none "$@"
}

total_of() {
	armprof report -i "$1" --format json 2>/dev/null | jq "$2"
}

sum_of_weights() {
	awk '{ sum += $NF } END { printf "%.0f", sum }' <<<"$output"
}

@test "folded: comm, then the known call tree from its root, sorted and once each" {
	run -0 --separate-stderr armprof export --format folded -i "$D/chain.data"
	assert_line --regexp '^chain;_start;.*;main;outer;heavy;leaf [0-9]+$'
	assert_line --regexp '^chain;_start;.*;main;outer;light;leaf [0-9]+$'
	cut -d' ' -f1 <<<"$output" | LC_ALL=C sort --check --unique
}

@test "folded: weights sum to report's total, or to its samples" {
	run -0 --separate-stderr armprof export --format folded -i "$D/chain.data"
	assert_equal "$(sum_of_weights)" "$(total_of "$D/chain.data" '.events[0].total')"
	run -0 --separate-stderr armprof export --format folded --weight samples -i "$D/chain.data"
	assert_equal "$(sum_of_weights)" "$(total_of "$D/chain.data" '.events[0].samples')"
}

@test "folded: inlined functions are frames, unless --no-inline" {
	run -0 armprof export --format folded -i "$D/stir.data"
	assert_line --regexp ';main;host;stir [0-9]+$'
	run -0 armprof export --format folded --no-inline -i "$D/stir.data"
	assert_line --regexp ';main;host [0-9]+$'
	refute_output --partial ';stir'
}

@test "a chain that is not whole has [truncated] at its root" {
	run -0 armprof export --format folded -i "$D/shallow.data"
	assert_line --regexp '^chain;\[truncated\];heavy;leaf [0-9]+$'
	armprof export --format pprof -i "$D/shallow.data" -o out.pb.gz
	run -0 pprof -traces out.pb.gz
	assert_output --regexp 'leaf\s+heavy\s+\[truncated\]'
}

@test "folded: takes the first event and says so, or that of --event" {
	run -0 --separate-stderr armprof export --format folded --weight samples -i "$D/two.data"
	assert_equal "$(sum_of_weights)" "$(total_of "$D/two.data" '.events[0].samples')"
	assert_stderr --partial --event
	run -0 --separate-stderr armprof export --format folded --weight samples -i "$D/two.data" \
		--event page-faults
	assert_equal "$(sum_of_weights)" "$(total_of "$D/two.data" '.events[1].samples')"
}

@test "folded: warns only of the event that it shows" {
	armprof record -q -e page-faults/period=1/u,cpu-clock/freq=1/ "$D/chain" 1
	run -0 --separate-stderr armprof export --format folded
	refute_stderr --partial few-samples
	run -0 --separate-stderr armprof export --format folded --event cpu-clock
	assert_stderr --partial few-samples
}

@test "pprof: the comments say why names are missing" {
	strip -o stripped "$D/chain"
	armprof record -q -e cpu-clock ./stripped 30
	armprof export --format pprof -o out.pb.gz
	run -0 pprof -comments out.pb.gz
	assert_line --regexp '^warning \[missing-symbols\]: .*stripped'
}

@test "pprof: sample counts by function equal report's" {
	for name in chain stir; do
		armprof export --format pprof -i "$D/$name.data" -o out.pb.gz
		run -0 pprof -top -noinlines -nodefraction=0 -sample_index=0 out.pb.gz
		assert_equal "$(awk '$2 ~ /^[0-9.]+%$/ && $1 > 0 { print $6, $1 }' <<<"$output" | sort)" \
			"$(samples_by_function "$D/$name.data")"
	done
}

@test "pprof: has the mapping, its build ID, lines and inlined frames" {
	armprof export --format pprof -i "$D/stir.data" >out.pb.gz
	run -0 pprof -raw out.pb.gz
	assert_line --regexp "^1: .* $D/stir $(readelf -n "$D/stir" | awk '/Build ID/ { print $3 }') "
	assert_output --regexp "M=1 stir [^ ]*stir\.c:[0-9]+ [^ ]*\s+host [^ ]*stir\.c:$(line_of stir.c heavier) "

	read -r address place < <(awk '$4 == "stir" { print $2, $5; exit }' <<<"$output")
	assert_equal "$(addr2line -e "$D/stir" "$address" | cut -d' ' -f1)" "$place"
}

@test "pprof: a program's mapping is its segment, from which pprof can name it again" {
	local offset address size
	build_workload fixed chain.c gcc -O2 -g -no-pie
	record "$D/fixed" 20
	armprof export --format pprof -o out.pb.gz
	read -r _ offset address _ size _ < <(readelf -lW "$D/fixed" | grep 'LOAD.* R E ')
	run -0 pprof -raw out.pb.gz
	assert_line --partial "$(printf '1: %#x/%#x/0x%x ' "$address" $((address + size)) "$offset")"
}

@test "pprof: holds every event apart, and shows the first" {
	armprof export --format pprof -i "$D/two.data" -o out.pb.gz
	run -0 pprof -top out.pb.gz
	assert_line 'Type: cpu-clock:u'
	run -0 pprof -top -sample_index=2 out.pb.gz
	assert_output --partial "of $(total_of "$D/two.data" '.events[1].total') total"
}

@test "wrong options are explained" {
	run -2 armprof export -i "$D/chain.data"
	assert_output --partial '--format folded, pprof, perf or firefox'
	run -2 armprof export --format callgrind -i "$D/chain.data"
	assert_output --partial "'callgrind' is not one of"
	run -2 armprof export --format folded --weight bytes -i "$D/chain.data"
	assert_output --partial "'bytes' is neither"
	run -2 armprof export --format folded "$D/chain.data"
	assert_output --partial 'name a recording with -i'
}
