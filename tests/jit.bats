#!/usr/bin/env bats
# JIT code and its /tmp/perf-PID.map.
# shellcheck disable=SC2016 # the commands are for the workload's shell

load helpers/common
load helpers/names
load helpers/jit

setup_file() {
	build_workload jit names/jit.c
	export JIT=$BATS_FILE_TMPDIR/jit
}

@test "JIT code is named, also after its map is gone" {
	record_until_open "$MAP" "$JIT" -w 'first one' 'Lsecond;::run' third >pid
	assert [ ! -e "/tmp/perf-$(cut -d' ' -f1 pid).map" ]
	report
	assert_share 25 '.symbol == "first one" and .module == "[jit]" and .symbol_address == "0x30000000"'
	assert_share 25 '.symbol == "Lsecond;::run"'
	assert_share 25 '.symbol == "third"'
	refute_name_warnings
	run -0 armprof export -v --format perf -o perf.data
	assert_output --partial 'those of JIT code only while'
}

@test "a method that was compiled twice, or in two processes, is one row" {
	record sh -c "$JIT -k merge fib merge >pid; $JIT -k 'JS:~sort' 'JS:*sort' merge >pid2"
	rm "/tmp/perf-$(cut -d' ' -f1 pid2).map"
	report -s symbol
	assert_json '[.events[0].rows[:3][].symbol] == ["merge", "JS:sort", "fib"]'
	report -s symbol --no-demangle
	assert_row '.symbol == "JS:*sort"'
	run armprof script -G -F sym,symoff --symbol merge
	refute_output --regexp 'merge\+0x[0-9a-f]{3}'
}

@test "CRLF, blank lines, 0x, capitals and a half-written last line change no name" {
	record "$JIT" -k -f $'\r\n0X%1$lX  0x%2$lX\t%3$s\r\n\n%1$lx %2$lx cle' clean >pid
	report
	assert_share 90 '.symbol == "clean"'
	refute_name_warnings
}

@test "a name that is past the limit is said to be left out" {
	record "$JIT" -k -f $'%1$lx %2$lx f%3$70000s\n' long >pid
	report
	assert_warning missing-symbols 'a name of over 64 KiB is left out'
}

@test "code at a reused address has both names, and a warning" {
	record "$JIT" -k -r before after >pid
	report
	assert_share 90 '.symbol == "before | after"'
	assert_warning missing-symbols 'reused JIT addresses'
}

@test "a map that comes last names what ran before the tables were dropped, but not replaced code" {
	build_workload snapshot jit/snapshot.c
	# So many programs that have ended make the recorder drop its tables.
	record "$BATS_FILE_TMPDIR/snapshot" 'for i in $(seq 70); do
		cp /bin/true t$$.$i; ./t$$.$i; done; sleep 2.5' >pid
	report_module '[jit]' -s symbol
	assert_row '.symbol == "late" and .percent > 60 and .percent < 73'
}

@test "a map that comes long after the code was last seen is said to" {
	build_workload snapshot jit/snapshot.c
	record "$BATS_FILE_TMPDIR/snapshot" '[ -e once ] || exec touch once
		for _ in $(seq 200); do
			[ "$(armprof script -G -d "[jit]" 2>&1 | wc -l)" -gt 120 ] && break; sleep 0.1
		done
		read -r _ _ _ recorder _ </proc/$PPID/stat
		kill -STOP $recorder; (sleep 1.5; kill -CONT $recorder) &' >pid
	report
	assert_warning unchecked-binaries 'over a second after it was last seen'
}

@test "without a map, JIT code is cards, and the warning gives the remedy" {
	record "$JIT" -f '' unlisted
	report
	assert_share 90 '.symbol == "[jit]+0x30000000?"'
	assert_warning missing-symbols 'have its runtime write .tmp.perf-[0-9]+.map'
}

@test "a map that the process did not write itself is taken if it is a plain file" {
	record_with_planted_map 'cp planted $map'
	assert_share 90 '.symbol == "planted"'
}

@test "a symbolic link, a hard link or a FIFO in place of the map is refused" {
	record_with_planted_map 'ln -s $PWD/planted $map'
	assert_refused 'symbolic link'
	record_with_planted_map 'cp planted $map; ln $map link'
	assert_refused 'hard link'
	record_with_planted_map 'mkfifo $map'
	assert_refused FIFO
}

@test "a map over the size limit is refused" {
	record_with_planted_map 'cp planted $map; truncate -s 100G $map'
	assert_refused 'over the limit'
}

@test "a map that an earlier process of the same ID left is refused" {
	record_with_planted_map 'touch -d "1 hour ago" planted; cp -p planted $map'
	assert_refused 'older than the process'
}

@test "a perf.data's JIT code is named from the map, as perf names it" {
	perf record -q --no-bpf-event -N -e cpu-clock:u -o perf.data "$JIT" -k first second >pid
	report -i perf.data
	local name theirs
	for name in first second; do
		theirs=$(perf script -i perf.data -F ip,sym | grep -c " $name$")
		assert_json "any(.events[0].rows[]; .symbol == \"$name\" and .samples == $theirs)"
	done
}

@test "with stored stack copies, JIT code that only calls is named too" {
	record --call-graph dwarf -m 64M node --perf-basic-prof --no-logfile-per-isolate \
		--logfile=/dev/null --interpreted-frames-native-stack -e '
		const text = JSON.stringify(Array.from({ length: 1e5 }, (_, i) => i));
		const until = 3 * process.cpuUsage().user + 100000; // most of the run, however slow the start
		function parser() { while (process.cpuUsage().user < until) JSON.parse(text); }
		parser();
		fs.writeFileSync("pid", String(process.pid));' >log
	report --children -s symbol
	assert_row '(.symbol | test(":parser ")) and .inclusive_percent > 40'
}

@test "node's functions are named" {
	record node --perf-basic-prof --no-logfile-per-isolate --logfile=/dev/null -e '
		function crunch(n) { let x = 1; while (n--) x = (x * 31 + n) | 0; return x; }
		const until = 3 * process.cpuUsage().user + 200000;
		while (process.cpuUsage().user < until) crunch(5e6);
		fs.writeFileSync("pid", String(process.pid));' >log
	report
	assert_share 40 '.module == "[jit]" and (.symbol | test("crunch"))'
}
