#!/usr/bin/env bats
# Python's frames, with Debian's python3. How many samples get them is for tests/long/python.bats.
# shellcheck disable=SC2016 # the programs are for jq

load helpers/common
load helpers/python

setup_file() {
	export TREE=$BATS_FILE_TMPDIR/tree.data SCRIPT=$WORKLOADS/python/tree.py
	"$ARMPROF" record -q -e cpu-clock:u -o "$TREE" /usr/bin/python3 "$SCRIPT" 1.5
}

line_in_script() {
	grep -n "$1" "$SCRIPT" | cut -d: -f1
}

@test "stacks go Python, C, Python as the script does, in both threads" {
	score_python -i "$TREE"
	assert_json '.impossible == 0 and .true >= 10'
	assert_json '.shares | .calls + .through_c > 0 and .consume + .compress > 0'
}

@test "functions have their files and lines, and symbols stay the machine code's" {
	report -i "$TREE" -s function --children
	assert_json 'any(.events[0].rows[]; .function == "first" and .module == "tree.py")'
	run -0 --separate-stderr armprof script -i "$TREE" -F ip,sym,srcline
	assert_output --regexp "main.  tree.py:$(line_in_script '^    first(')"$'\n'
	report -i "$TREE" -s symbol --children
	assert_json 'any(.events[0].rows[]; .symbol == "_PyEval_EvalFrameDefault" and .samples > 0)'
	assert_json 'all(.events[0].rows[]; .module != "tree.py")'
}

@test "--native-only leaves them out when reading, and every sample keeps its symbol" {
	score_python -i "$TREE" --native-only
	assert_json '.true + .impossible == 0 and .unread > 0'
	report -i "$TREE" -s symbol
	merged=$(jq -c '.events[0].rows' <<<"$output")
	report -i "$TREE" -s symbol --native-only
	assert_equal "$(jq -c '.events[0].rows' <<<"$output")" "$merged"
}

@test "--native-only leaves them out when recording" {
	record --native-only /usr/bin/python3 "$SCRIPT" 0.3
	score_python
	assert_json '.true + .impossible == 0 and .unread > 0'
}

@test "exports have them, and perf's has the native chain" {
	armprof export -i "$TREE" --format pprof -o out.pprof
	armprof export -i "$TREE" --format firefox -o out.json
	armprof flame -i "$TREE" -o out.svg
	for file in out.pprof out.json out.svg; do
		gzip -dcf $file | grep -aq 'Thread._bootstrap_inner'
	done
	run -0 armprof export -i "$TREE" --format perf -o perf.data
	assert_output --regexp "Python's are left out.*foreign-format"
	score_python -i perf.data
	assert_json '.true + .impossible == 0 and .unread > 0'
}

@test "annotate gives a line the time of the native code that it calls" {
	printf '%s\n' 'import time' 'def total():' '    while time.process_time() < 1:' \
		'        sum(range(100000))' 'total()' >total.py
	record /usr/bin/python3 total.py
	run -0 --separate-stderr armprof annotate total
	assert_line -n 0 --regexp '^total in total.py: '
	assert_line -n 3 --regexp 'total.py:4 +sum\(range\(100000\)\)$'
	touch -d tomorrow total.py
	run -0 --separate-stderr armprof annotate total
	assert_output --regexp 'newer than the recording.*total.py'
}

@test "code that is made anew at one address keeps its own name" {
	cat >made.py <<-'END'
		import time
		def run(name):
		    exec(f"def {name}():\n for _ in range(20000): pass\n{name}()", {})
		def left(): run("in_l")
		def right(): run("in_r")
		while time.process_time() < 1:
		    left()
		    right()
	END
	record /usr/bin/python3 made.py
	run -0 --separate-stderr armprof export --format folded
	assert_line --regexp ';(left;.*;in_l|right;.*;in_r)[; ]'
	refute_line --regexp ';(left;.*;in_r|right;.*;in_l)[; ]'
}

@test "a forked child has them" {
	record /usr/bin/python3 -c 'import os, time
def child():
    while time.process_time() < 1: sum(range(1000))
os.wait() if os.fork() else child()'
	run -0 --separate-stderr armprof export --format folded
	assert_line --regexp ';<module>;child[; ]'
}

@test "waiting threads have them" {
	armprof record -q --wall /usr/bin/python3 "$WORKLOADS/python/waits.py" 2
	assert_python_waits
}

@test "a wait keeps their names when the recorder drops its tables" {
	cat >many.py <<-'END'
		import os
		def await_programs():
		    os.system("for i in $(seq 200); do cp /bin/true p$i; done;"
		              "for p in ./p*; do $p; done; sleep 4")
		await_programs()
	END
	armprof record -q --wall --keep-last 1s /usr/bin/python3 many.py
	run -0 --separate-stderr armprof export --format folded --comm python3 --state blocked
	assert_line --regexp ';<module>;await_programs;'
	refute_line --partial 'many.py+0x'
}

@test "a program that maps an interpreter and never runs it keeps all its samples" {
	for version in 0x030b02f0 0x036300b2; do
		cat >library.c <<-END
			const unsigned long Py_Version = $version;
			char _PyRuntime[4096], PyCode_Type[512];
			void PyEval_EvalFrameEx(void) {}
		END
		cc -shared -fPIC -o libpython.so library.c
		cc -O2 -o chain "$WORKLOADS/chain.c" -Wl,--no-as-needed "$PWD/libpython.so"
		record -c 200000 ./chain 200
		report
		assert_json '.events[0] | .total == .samples * 200000'
		refute_output --partial Python
	done
}

@test "a version that is not known is named, and not read" {
	cat >future.c <<-'END'
		const unsigned long Py_Version = 0x036300b2;
		char _PyRuntime[4096], PyCode_Type[512];
		void PyEval_EvalFrameEx(void) { for (volatile long i = 0; i < 100000000; i++); }
		int main(void) { PyEval_EvalFrameEx(); }
	END
	cc -rdynamic -o future future.c
	record ./future
	report
	assert_json '[.. | strings | select(contains("future is Python 3.99.0b2"))] | length == 1'
}
