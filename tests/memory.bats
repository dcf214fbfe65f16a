# The recorder's memory stays level whatever the workload, and forgetting costs no name or frame.
# plain only: a sanitizer's own memory would be counted
load helpers/common

setup_file() {
	build_workload wander wander.c
	build_workload faults time_and_faults.c
}

@test "stacks that never repeat keep the recorder under 32 MB, and stay whole" {
	# Without forgetting, these three million frames take 60 MB.
	# shellcheck disable=SC2016 # the workload's parent is the recorder
	record -F 2000 -o r.data sh -c '"$0" 1500 1000; sleep 1
		grep RssAnon /proc/$PPID/status >memory' "$BATS_FILE_TMPDIR/wander"
	assert_between "$(tr -dc 0-9 <memory)" 1 32767
	armprof export -i r.data --format folded --no-inline >stacks
	# A starved recorder may give up a stack, and then says so.
	grep ';leaf ' stacks | grep -v '^[^;]*;\[truncated\];leaf ' >leaves
	assert_between "$(wc -l <leaves)" 1000 3100
	run -1 grep -Ev '^[^;]*;_start;.*;main;[a-z;]*;leaf [0-9]+$' leaves
	# shellcheck disable=SC2016 # awk's
	assert_equal "$(awk -F ';' '{ print NF }' leaves | sort -u | wc -l)" 1
}

@test "the files of programs that have ended are released, and their samples keep their names" {
	local n
	for n in {1..200}; do
		cp "$BATS_FILE_TMPDIR/faults" "short-$n"
	done
	cat >job <<-'EOF'
		held() { { cat /proc/$PPID/maps; ls -l /proc/$PPID/fd; } | grep -c /short-; }
		for program in ./short-*; do "$program" 0 10; done
		for _ in $(seq 200); do
			sleep 0.1
			[ "$(held)" = 0 ] && grep -q /sleep /proc/$PPID/maps && break
		done
		held >held
		./short-1 0 7
	EOF
	armprof record -q -e page-faults:u -c 1 --call-graph fp,256 -m 64M -o r.data sh job
	assert_equal "$(<held)" 0
	report -i r.data -s comm,symbol -S take_faults
	assert_json '.events[0].rows | map(select(.symbol == "take_faults")) |
		length == 200 and (map(.samples) | add) == 2007'
}
