load helpers/common
load helpers/page

setup_file() {
	export D=$BATS_FILE_TMPDIR
	make_pages
	build_workload stir stir.c
	record -o stir.data ./stir
	armprof record -q -e page-faults/period=1/u -o shallow.data --max-stack 2 ./store
}

# width_of NAME: of the SVG's first box whose function ends so.
width_of() {
	sed -n "s/.*$1 ([^<]*<.title><rect [^>]* width=\"\([0-9.]*\)\".*/\1/p" <<<"$output" | head -1
}

# tests/long/page.bats takes the same steps in Firefox and on a phone.
@test "the page: figures, navigation and a comparison; and with no samples, why" {
	armprof record -q -e cpu-clock:u -F 1 true
	armprof flame -o "$D/empty.html"
	try_pages <<-'EOF'
		open empty.html
		key n
		click one("#tabs [value=cards]")
		expect !one(".frame") && /sample/.test(text("#summary"))
	EOF
}

@test "the page quotes source only when asked, and only what is as old as the binary" {
	cp "$WORKLOADS/page.cpp" .
	g++ -O2 -g -o store page.cpp
	armprof record -q -e page-faults/period=1/u ./store
	run -0 page_data --with-source
	assert_output --partial 'the hot line'
	armprof flame --with-source --format html | grep -q 'checked by its date only'
	run -0 page_data
	refute_output --partial 'the hot line'
	touch -d tomorrow page.cpp
	run -0 page_data --with-source
	refute_output --partial 'the hot line'
}

@test "the SVG is a plain picture, with widths by weight and the ends of long names" {
	run -0 --separate-stderr armprof flame -i "$D/store.data"
	refute_output --partial '<script'
	python3 -c 'import sys, xml.dom.minidom as dom; dom.parse(sys.stdin)' <<<"$output"
	assert_between "$(jq -n "$(width_of ::validate) / $(width_of ::audit)")" 2.98 3.02
	assert_line --regexp '::audit \(300 samples, .*>(LeveledCompactionPicker::)?audit</text>'
}

@test "colours tell user, library and inlined code apart" {
	run -0 --separate-stderr armprof flame -i "$D/stir.data"
	assert_line --regexp 'class="frame user [^>]*><title>host '
	assert_line --regexp 'class="frame inlined [^>]*><title>stir '
	assert_line --regexp 'class="frame library [^>]*><title>__libc_start_main'
}

@test "both formats show the warnings" {
	run -0 --separate-stderr armprof flame -i "$D/shallow.data"
	assert_line --regexp 'class="(warning|note)"[^>]*>truncated-stacks'
	assert_line --partial '<title>[truncated] ('
	run -0 --separate-stderr armprof flame -i "$D/shallow.data" --format html
	assert_line --regexp 'max-stack.*<small>truncated-stacks'
}

@test "--diff colours what grew, across a rebuild under other names" {
	objcopy --redefine-sym main=main.isra.0 --strip-debug "$D/store-old" cloned
	armprof record -q -e page-faults/period=1/u ./cloned
	run -0 --separate-stderr armprof flame -i "$D/store.data" --diff armprof.data
	assert_line --regexp 'class="frame change4"><title>[^ ]*::validate '
	assert_line --regexp 'class="frame change0"><title>[^ ]*::audit '
	assert_output --partial 'in calls that are gone'
	run -0 --separate-stderr armprof flame --diff armprof.data
	refute_line --regexp 'class="frame change-?[1-4]'
}

@test "--diff refuses a recording of another event" {
	armprof record -q -e page-faults:u true
	run -2 armprof flame -i "$D/stir.data" --diff armprof.data -o change.svg
	assert_output --partial 'armprof.data: has no event cpu-clock:u'
	assert [ ! -e change.svg ]
}

@test "a name that says no format is refused" {
	run -2 armprof flame -i "$D/stir.data" -o graph.png
	assert_output --partial 'must end in .svg or .html'
}
