# The pages that the steps in tests/page/ open. Load it after helpers/common.

# shellcheck source=tests/helpers/timeline.bash
source "${BASH_SOURCE[0]%/*}/timeline.bash"

# In setup_file. The old program has another name, as a kept build would.
make_pages() {
	local program
	cd "$BATS_FILE_TMPDIR" || return
	build_workload store page.cpp g++ -O2 -g -fno-ipa-icf
	build_workload store-old page.cpp g++ -O2 -g -fno-ipa-icf -DOLD
	for program in store store-old; do
		armprof record -q -e page-faults/period=1/u --call-graph auto,4096 -o $program.data ./$program
	done
	armprof flame -i store.data --with-source -o page.html
	armprof flame -i store.data --diff store-old.data -o change.html
	armprof report -i store.data -s function --children --format json | jq '.events[0].rows' >functions.json
	armprof report -i store.data -s card --format json | jq '[.events[0].rows[].card]' >cards.json
	line_of page.cpp 'the hot line' >line.json
	{ eventful_script && echo '101 <b>idler 0 10000 0 start>idle@futex'; } | make_run wall-clock >timeline.data
	armprof flame -i timeline.data -o timeline.html 2>/dev/null
	armprof report -i timeline.data -s function --children --time +3s,+3.4s --percentage relative --format json |
		jq '.events[0].rows' >spanned.json
}

# page_data [FLAME OPTION...]: the JSON that the page embeds.
page_data() {
	armprof flame --format html "$@" 2>/dev/null |
		sed -n 's/.*id="profile">\([^<]*\).*/\1/p' | base64 -d | gunzip
}

# try_pages [BROWSE OPTION...] <MORE_STEPS: every step must hold.
try_pages() {
	cd "$BATS_FILE_TMPDIR" || return
	cat "$ROOT"/tests/page/*.steps - | "$ROOT/tests/tools/browse" "$@"
}
