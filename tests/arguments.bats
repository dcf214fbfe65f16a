# The arguments of a started command's descendants are stored, and go no further; secrets and --redact.
# shellcheck disable=SC2016 # inner shells expand their own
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

# results DATA [OPTION...]: what every page and export holds, as text.
results() {
	local format
	for format in folded perf pprof firefox; do
		armprof export -i "$@" --format "$format" | zcat -f
	done
	armprof flame -i "$@"
	armprof flame -i "$@" --format html
	page_data -i "$@"
}

@test "what a command calls a secret is in no recording and no counts" {
	local command=(sh -c '"$0" -n "--token=$1$1" -n x 0 4000; true' "$BATS_FILE_TMPDIR/faults" ab --password cdcd)
	record -o r.data "${command[@]}"
	"$(tool chunk-contents)" r.data >contents
	grep -aqF -- '--password ***' contents
	run -1 grep -a 'abab -n\|cdcd' contents
	armprof stat -e page-faults:u -o counts "${command[@]}"
	grep -qF -- '--password ***' counts
	armprof stat -M faults --format json -o counts "${command[@]}"
	run -1 grep cdcd counts
}

@test "--redact leaves out arguments and the paths of waits, when recording or exporting" {
	local command=(sh -c '(sleep 0.3; echo >"$0") & cat "$0" "$0"s$((1 + 1)); true' private)
	mkfifo private
	touch privates2
	record --wall -o full.data "${command[@]}"
	results full.data >shown
	grep -aq 'openat private' shown
	results full.data --redact >shown
	grep -aqF 'openat ...' shown
	run -1 grep -a private shown
	record --wall --redact -o bare.data "${command[@]}"
	"$(tool chunk-contents)" bare.data >contents
	grep -aqF 'sh ...' contents
	run -1 grep -a private contents
	run -125 armprof record --redact --call-graph dwarf true
}
