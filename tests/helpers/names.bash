# What the suites on names share. Load it after helpers/common.

# hot OUTPUT [COMPILER [FLAG...]]: builds workloads/names/hot.c in the current folder.
hot() {
	"${2:-gcc}" -O2 -g "${@:3}" -o "$1" "$WORKLOADS/names/hot.c"
}

# Without stack copies, no delay of the recorder can fill a ring.
RECORD_WITH=(-e cpu-clock:u -F 4000 --call-graph none)

# has_open PID REGEX: the process has mapped or opened a file of such a path.
has_open() {
	{ cat "/proc/$1/maps" && ls -l "/proc/$1/fd"; } 2>/dev/null | grep -E "$2" >/dev/null
}

# record_until_open REGEX COMMAND...: the workload's input ends once the recorder has such a file
# open. A workload that waits for that is sure to be seen alive, however late the recorder is.
record_until_open() {
	local input recorder
	rm -f input && mkfifo input
	armprof record -q "${RECORD_WITH[@]}" "${@:2}" <input 3>&- &
	recorder=$!
	exec {input}>input
	wait_until has_open $recorder "$1"
	exec {input}>&-
	wait $recorder
}

# report_module NAME [OPTION...]: `report` for one module, so that start-up is no part of a share.
report_module() {
	report --percentage relative --module "$@"
}

# assert_share PERCENT FILTER: the rows that pass the jq filter have at least that share.
assert_share() {
	assert_json "[.events[0].rows[] | select($2) | .percent] | add >= $1"
}

assert_row() {
	assert_json "any(.events[0].rows[]; $1)"
}

refute_row() {
	assert_json "any(.events[0].rows[]; $1) | not"
}

# The system's own programs may well be stripped.
refute_name_warnings() {
	assert_json 'all(.warnings[]; (.code | IN("missing-symbols", "binary-changed") | not)
		or (.message | startswith("/usr/")))'
}

build_id_of() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# instructions FILE [STEP]: the address of every STEP-th instruction, padding aside.
instructions() {
	llvm-objdump -d -j .text --no-show-raw-insn "$1" | awk -F: -v step="${2:-1}" \
		'/^ +[0-9a-f]+: / && !/nop|int3|\.word/ && n++ % step == 0 { sub(/ +/, "0x", $1); print $1 }'
}

# name_at FILE EXPRESSION...: the function at each address.
name_at() {
	local address
	for address in "${@:2}"; do printf '%#x\n' $((address)); done |
		"$(tool look-up)" "$1" 2>/dev/null |
		awk '/^0x/ { if (name) print name; n = 0; next } n++ % 2 == 0 { name = $0 } END { print name }'
}
