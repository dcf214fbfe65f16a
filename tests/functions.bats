#!/usr/bin/env bats
# Functions as the programmer wrote them: the key, the short names, and the views that use them.

load helpers/common

# shellcheck disable=SC2034 # `record` uses it
RECORD_WITH=(-e page-faults:u -c 1 -m 16M --call-graph 'auto,4096')

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	local compiler
	for compiler in g++ clang++; do
		build_workload "$compiler.app" inlined.cpp "$compiler" -O2 -g
		record -o "$compiler.data" "./$compiler.app"
	done
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

# rows DATA [OPTION...]: "SAMPLES NAME" for each function of the workload that has many samples.
rows() {
	armprof report -q -i "$1" -s function "${@:2}" |
		sed -nE 's/^ *[0-9.]+% +([0-9,]{2,}) +[a-z+]+\.app +/\1 /p' | tr -d ,
}

@test "each function of the source is one row, under the shortest name that is its own" {
	local data
	for data in g++.data clang++.data; do
		run -0 rows "$data"
		assert_line -n 0 '1000 checksum<int> (inlined)'
		assert_line -n 1 --regexp '^300 checksum<long( int)?> \(inlined\)$'
		assert_line -n 2 '150 Table::fill(int)'
		assert_line -n 3 '120 Table::fill(double)'
		assert_line -n 4 "100 main::lambda@inlined.cpp:$(line_of inlined.cpp 'auto first') (inlined)"
		assert_line -n 5 "90 main::lambda@inlined.cpp:$(line_of inlined.cpp 'auto second')"
		assert_line -n 6 '70 Table::operator[]'
	done
	run -0 rows g++.data --full-names
	assert_line '70 (anonymous namespace)::Table::operator[](int)'
}

@test "every name that is shown can be typed back" {
	local samples name count=0
	while read -r samples name; do
		report -i g++.data --symbol "$name"
		assert_json ".events[0].kept_samples == $samples"
		report -i g++.data --focus "$name"
		assert_json ".events[0].kept_samples == $samples"
		run -0 --separate-stderr armprof annotate -i g++.data "$name"
		assert_line -n 0 --partial "$name in g++.app: "
		count=$((count + 1))
	done < <(rows g++.data)
	assert_equal "$count" 7
	report -i g++.data --symbol 'checks..int> (inlined)'
	assert_json '.events[0].kept_samples == 1300'
}

@test "scripts get symbols as before, and -S adds the samples of inlined code" {
	report -i g++.data
	assert_json '.events[0].rows[0] | (.symbol | test("::validate\\(\\)$")) and .samples == 1100 and (has("function") | not)'
	report -i g++.data --symbol validate
	assert_json '.events[0].kept_samples == 1100'
	report -i g++.data --symbol checksum
	assert_json '.events[0].kept_samples == 1300'
	report -i g++.data -s function
	assert_json '.events[0].rows[0] | .function == "checksum<int>" and .inlined and .samples == 1000'
}

@test "the default screen gives a function's hottest line and its callers" {
	run -0 armprof report -i g++.data
	assert_line --regexp "checksum<int> \(inlined\) .* inlined.cpp:$(line_of inlined.cpp 'in checksum') +validate 80%, audit 20%$"
}

@test "under a filter the text also gives the share of what was kept" {
	run -0 armprof report -i g++.data --symbol checksum
	assert_line --regexp '^ *[0-9.]+% +76.9% +[0-9.]+% +checksum<int>'
}

@test "annotate gives an inlined function the report's figure, and lists each copy" {
	run -0 --separate-stderr armprof annotate -i g++.data
	assert_line -n 0 --regexp '^checksum<int> \(inlined\) in g\+\+.app: .*, 1,000 samples$'
	assert_line --regexp '^800 of them are in its copy in validate'
	assert_line --regexp '^200 of them are in its copy in audit'
}

@test "a tree leaves out start-up frames and folds recursion" {
	run -0 armprof report -q -i g++.data --tree caller --symbol 'Table::operator[]'
	assert_equal "$(sed -nE 's/.*\.app  //p' <<<"$output")" $'main\n  descend (recursive)\n    Table::operator[]'
	run -0 armprof report -q -i g++.data --tree callee --symbol 'Table::operator[]'
	assert_equal "$(sed -nE 's/.*\.app  //p' <<<"$output")" $'Table::operator[]\n  descend (recursive)\n    main'
	run -0 armprof report -q -i g++.data --tree caller --symbol 'Table::operator[]' --no-fold
	assert_line --regexp ' _start$'
	assert_equal "$(grep -c ' descend$' <<<"$output")" 21
}

has_sampled_compile() {
	armprof report -s comm 2>/dev/null | grep -q ' compile$'
}

@test "a build's screen starts with its programs, and -s pid names the slow file" {
	cd "$BATS_TEST_TMPDIR"
	cp "$BATS_FILE_TMPDIR/g++.app" compile
	# Arguments can be read only while their process lives.
	wait_until has_sampled_compile |
		record sh -c './compile -quiet -I /a/long/folder/of/headers -fno-something-or-other slow.cc -o out; /bin/true'
	run -0 armprof report
	assert_line --regexp '^Programs: compile 9[0-9]%, '
	NO_COLOR=1 TERM=xterm SHELL=/bin/sh run -0 script -qec 'stty cols 60 rows 24 -onlcr; armprof report -s pid' /dev/null </dev/null
	assert_line --regexp ' compile +.*slow\.cc'
}

@test "a report says how much of the elapsed time was not on a CPU" {
	cd "$BATS_TEST_TMPDIR"
	record sh -c "$BATS_FILE_TMPDIR/g++.app; sleep 0.5"
	run -0 armprof report
	assert_line -n 0 --regexp ' on CPU, [5-9][0-9]% off CPU|100% off CPU'
}
