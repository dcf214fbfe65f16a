#!/usr/bin/env bats
# Python's frames in each version, and beside py-spy's.
# shellcheck disable=SC2016 # the programs are for jq

load ../helpers/common
load ../helpers/python

judge() {
	record "$1" "$WORKLOADS/python/tree.py" 8
	assert_true_python
	report -s line --focus 'Größe.__init__' --children
	assert_json "any(.events[0].rows[]; .line == $(grep -n 'hot line' "$WORKLOADS/python/tree.py" | cut -d: -f1))"
	armprof record -q --wall -o waits.data "$1" "$WORKLOADS/python/waits.py" 1
	assert_python_waits -i waits.data
}

judge_package() {
	judge "$("$ROOT/scripts/conda-forge" "$1")/bin/python3"
}

@test "Debian's" { judge /usr/bin/python3; }
@test "3.12" { judge_package python=3.12; }
@test "3.13" { judge_package python=3.13; }
@test "3.14" { judge_package python=3.14; }
@test "3.14, free-threaded" { judge_package python-freethreading=3.14; }
@test "3.15" { judge_package python=3.15; }

# py-spy takes a thread that waits for the GIL or a CPU for a busy one, so only one has work,
# and the shares leave out the system call in `first`, where a thread is most often preempted.
@test "shares agree with py-spy's" {
	spy=$("$ROOT/scripts/conda-forge" py-spy)/bin/py-spy
	sed '/^    thread\.\(start\|join\)/d' "$WORKLOADS/python/tree.py" >tree.py
	# It can fail to reap the script after writing its file.
	"$spy" record -r 200 -f raw -o spy.txt -- /usr/bin/python3 tree.py 10 || [[ -s spy.txt ]]
	record /usr/bin/python3 tree.py 10
	armprof export --format folded >ours.txt
	for branch in calls through_c; do
		share() { awk -v name=";${branch}[; ]" '/;first[; ].*(calls|through_c|__init__)/ { all += $NF } $0 ~ name { part += $NF } END { print 100 * part / all }' "$1"; }
		echo "# $branch: $(share ours.txt), py-spy $(share spy.txt)" >&3
		assert_between "$(jq -n "$(share ours.txt) - $(share spy.txt)")" -6 6
	done
}
