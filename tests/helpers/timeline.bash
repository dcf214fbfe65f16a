# Constructed runs, for the timeline, the page and the export. Load it after helpers/common.

SERVE='main>serve>parse main>serve>parse main>serve>reply>copy main>serve>copy'

# make_run EVENT [HZ [SEED]] <SCRIPT >RECORDING; tools/make-timeline.c describes the script.
make_run() {
	"$(tool make-timeline)" "$1" "${2:-1000}" "${3:-1}"
}

# Ten seconds of a server, with a spike at 3.01 s and a stall at 7.11 s, each of 200 ms.
eventful_script() {
	cat <<-EOF
		100 server 0 3010 3 $SERVE
		100 server 3010 3210 3 main>serve>rebuild>copy main>serve>rebuild>sort
		100 server 3210 7110 3 $SERVE
		100 server 7110 7310 3 main>serve>flush@fsync
		100 server 7310 10000 3 $SERVE
	EOF
}

# assert_span KIND FUNCTION FROM_MS TO_MS: the JSON in $output has it, within 100 ms.
assert_span() {
	assert_json "any(.events[0].timeline.spans[]; .kind == \"$1\" and (.function // \"\") == \"$2\" and
		(.start_ns / 1e6 - $3 | fabs) <= 100 and (.end_ns / 1e6 - $4 | fabs) <= 100)"
}

assert_span_count() {
	assert_json ".events[0].timeline.spans | length == $1"
}

# report_totals RECORDING: sorted lines of "TID SELF TOTAL FUNCTION", in microseconds.
report_totals() {
	armprof report -s tid,function --children --format json -i "$1" | jq -r '.events[0].rows |
		group_by([.tid, .function])[] |
		"\(.[0].tid) \(map(.self) | add / 1000 | round) \(map(.inclusive) | add / 1000 | round) \(.[0].function)"' | sort
}
