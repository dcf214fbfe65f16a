# Recording always: the recent past, numbered files, and what is done with them.
# shellcheck disable=SC2016 # shell text for --on-file, and jq's variables
load helpers/common

# Every fault is a sample, so counts are exact.
# shellcheck disable=SC2034 # for record()
RECORD_WITH=(-e page-faults:u -c 1 --call-graph 'auto,2048' -m 64M)

setup_file() {
	build_workload faults time_and_faults.c
	export FAULTS=$BATS_FILE_TMPDIR/faults
}

teardown() {
	[[ -z ${shell-} ]] || kill "$shell" 2>/dev/null || true
}

# faults_in INPUT: the samples in take_faults(), which must have their callers.
faults_in() {
	armprof export -i "$1" --format folded --no-inline |
		awk '/;main;take_faults [0-9]+$/ { sum += $NF } END { print sum + 0 }'
}

# serve: starts $shell, which runs the lines that `ask` gives it, and one recorder of it.
serve() {
	mkfifo lines finished control answers
	exec 5<>lines 6<>finished 7<>control 8<>answers
	sh -c 'while read -r line; do eval "$line"; echo >&6; done' <lines 3>&- &
	shell=$!
	armprof record "${RECORD_WITH[@]}" --control fifo:control,answers -p "$shell" "$@" \
		2>notes 3>&- &
	recorder=$!
	tell ping
}

ask() {
	echo "$*" >&5
	read -r -t 60 -u 6
}

# tell COMMAND [ANSWER]
tell() {
	local answer
	echo "$1" >&7
	read -r -t 60 -u 8 answer
	assert_equal "$answer" "${2:-ack}"
}

@test "--switch-output SIZE: no sample falls between files, and each reads alone" {
	local file sum=0 files=0
	mkdir out
	record -o out/a.data --switch-output 4k "$FAULTS" 0 12000
	for file in out/*; do
		assert_regex "$file" '^out/a\.[0-9]+\.data$'
		sum=$((sum + $(faults_in "$file")))
		files=$((files + 1))
	done
	assert_between "$files" 3 100
	assert_between "$(wc -c <out/a.2.data)" 4096 6144
	assert_equal "$sum" 12000
	assert_equal "$(faults_in out)" 12000
	report -i out
	assert_json '.exit_status == 0 and (.inputs | length) == 1 and
		(.events[0] | .samples == .count)'
}

@test "diff adds up a run's parts, and then takes the mean of runs" {
	mkdir old new
	record -o old/a.data "$FAULTS" 0 3000
	record -o new/a.data --switch-output 4k "$FAULTS" 0 5000
	record -o new/a.data --switch-output 4k "$FAULTS" 0 7000
	assert [ -e new/a.3.data ]
	run -0 --separate-stderr armprof diff old new --format json
	assert_json '.events[0].rows[] | select(.symbol == "take_faults") | .old == 3000 and .new == 6000'
}

@test "--switch-output TIME: the parts last that long, and add up to the run" {
	serve -o a.data --switch-output 0.3s
	wait_until test -e a.4.data
	tell stop
	wait "$recorder"
	report -i a.2.data
	assert_json '.duration_ns >= 1e8 and .exit_status == null'
	local part=$output
	report -i .
	assert_json --argjson part "$part" '.duration_ns >= 9e8 and .duration_ns > $part.duration_ns'
}

@test "--switch-max-files deletes only its own, and numbers go on after an earlier run's" {
	record -o a.data --switch-output 1h "$FAULTS" 0 11
	echo notes >a.7.data
	serve -o a.data --switch-output 1h --switch-max-files 2
	tell dump
	# Another file has taken this one's place.
	cp a.1.data moved && mv moved a.8.data
	tell dump
	tell dump
	ask "$FAULTS" 0 22
	tell stop
	wait "$recorder"
	assert_equal "$(printf '%s\n' a.*.data | sort -V | xargs)" \
		'a.1.data a.7.data a.8.data a.10.data a.11.data'
	assert_equal "$(faults_in a.1.data)" 11
	assert_equal "$(faults_in a.11.data)" 22
}

@test "--keep-last writes nothing until a dump, which has all up to then; overlaps count once" {
	mkdir out
	serve -o out/a.data --keep-last 1h
	ask "$FAULTS" 0 100
	assert_equal "$(ls -A out)" ''
	tell dump
	assert_equal "$(faults_in out/a.1.data)" 100
	ask "$FAULTS" 0 20
	kill -USR2 "$recorder"
	wait_until test -e out/a.2.data
	assert_equal "$(faults_in out/a.2.data)" 120
	ask "$FAULTS" 0 3
	tell stop
	wait "$recorder"
	assert_equal "$(faults_in out/a.data)" 123
	assert_equal "$(faults_in out)" 123
	assert_equal "$(stat -c %a out/* | sort -u)" 600
}

@test "--keep-last TIME forgets what is older, and writes the rest when the workload crashes" {
	run -139 record -o a.data --keep-last 2s sh -c \
		'"$0" 0 1000; sleep 3; "$0" 0 50; kill -SEGV $$' "$FAULTS"
	assert_equal "$(faults_in a.data)" 50
	report -i a.data
	assert_json '.exit_status == 139 and .duration_ns >= 1.9e9'
}

@test "--keep-last SIZE fills that size with the latest samples" {
	record -o a.data --keep-last 16k sh -c '"$0" 0 20000; "$0" -n last 0 50' "$FAULTS"
	assert_between "$(wc -c <a.data)" 12000 16384
	report -i a.data --comm last -S take_faults
	assert_json '.events[0].kept_samples == 50 and .events[0].samples < 20000'
}

@test "a dump that cannot be written says so, and the next one has the past" {
	mkdir out
	serve -o out/a.data --keep-last 1h
	ask "$FAULTS" 0 40
	mv out away && touch out
	tell dump failed
	rm out && mv away out
	tell dump
	tell stop
	wait "$recorder"
	assert_equal "$(faults_in out/a.2.data)" 40
	assert_regex "$(<notes)" 'cannot write to out/a.1.data'
}

@test "--on-file gets each finished file as an argument, never as shell text" {
	local name='-a $(touch ran) ;"'"'"
	serve -o "$name.data" --switch-output 1h \
		--on-file 'armprof report -i "$1" >/dev/null && printf "%s\n" "$1" >>seen'
	tell dump
	tell stop
	wait "$recorder"
	assert_equal "$(<seen)" "./$name.1.data"$'\n'"./$name.2.data"
	assert [ ! -e ran ]

	mkdir copies
	run -0 record -o one.data --on-file 'cp -t copies' "$FAULTS" 0 5
	cmp one.data copies/one.data
	run -0 record -o one.data --on-file 'exit 7; :' "$FAULTS" 0 5
	assert_output --partial 'status 7 for one.data'
}

@test "an --on-file that hangs does not stall the recording" {
	mkfifo gate
	exec 9<>gate
	serve -o a.data --switch-output 1h --on-file 'read -r _ <gate; echo "$1" >>seen'
	tell dump
	ask "$FAULTS" 0 30
	tell dump
	assert_equal "$(faults_in a.2.data)" 30
	tell stop
	printf '\n\n\n' >&9
	wait "$recorder"
	assert_equal "$(xargs <seen)" 'a.1.data a.2.data a.3.data'
}

@test "options that cannot work are refused before the command runs" {
	local case
	for case in '--keep-last 30:neither a time' '--keep-last 1m30:neither a time' \
		'--switch-output 1ms:minimum' '--keep-last 1s --switch-output 1s:give one' \
		'--keep-last 1s --max-size 1M:give the size' '--switch-max-files 3:give --switch-output' \
		'--switch-output 1s -o -:numbered files' '--keep-last 1s -o .:numbered files' \
		'--keep-last 1s -o absent/a.data:absent' '--on-file true -o -:needs a file'; do
		# shellcheck disable=SC2086 # several words
		run -125 armprof record ${case%:*} touch ran
		assert_output --partial -- "${case#*:}"
	done
	assert [ ! -e ran ]
}
