# The arguments of a started command's descendants are stored, and go no further.
load helpers/common
load helpers/page

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_workload faults time_and_faults.c
	# It runs until the recorder has had its turn, however starved that is.
	cat >job <<-'EOF'
		#!/bin/sh
		"${0%/*}/faults" -x 0 1500 "$((4000 + 321))"
		true
	EOF
	chmod +x job
}

@test "a descendant's arguments are stored, and stay out of pages and exports" {
	local format
	record -o r.data "$BATS_FILE_TMPDIR/job"
	"$(tool chunk-contents)" r.data >contents
	grep -aq 'faults -x 0 1500 4321' contents
	for format in folded perf pprof; do
		armprof export -i r.data --format "$format" -o "$format.out"
	done
	armprof flame -i r.data -o page.html
	page_data -i r.data >page.out
	armprof flame -i r.data -o picture.svg
	run -1 zgrep -al '1500 4321' ./*.out page.html picture.svg
}

@test "no arguments are stored of a process that was attached to, or of its children" {
	mkfifo go
	sh -c "read -r _ <go; '$BATS_FILE_TMPDIR/job'; true" 3>&- &
	record -o r.data -p $! -- sh -c 'echo >go; sleep 1'
	wait
	"$(tool chunk-contents)" r.data >contents
	grep -aq faults contents
	run -1 grep -a '1500 4321' contents
}
