load helpers/common
load helpers/views

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export D=$BATS_FILE_TMPDIR
	build_workload chain chain.c
	build_workload stir stir.c
	record -o chain.data ./chain 200
	record -o stir.data ./stir
	record -o shallow.data --max-stack 2 ./chain 30
}

browse() {
	"$ROOT/tests/tools/browse"
}

inclusive_percent() {
	armprof report -i "$D/chain.data" --children --format json |
		jq --arg name "$1" '.events[0].rows[] | select(.symbol == $name) | .inclusive_percent'
}

assert_close() {
	assert_between "$1" "$(jq -n "$2 - $3")" "$(jq -n "$2 + $3")"
}

# Starting the browser takes longer than all else, so each test does several things in it.
@test "both formats: zoom, search and tooltips, without a request" {
	local file light
	for file in graph.svg graph.html; do
		armprof flame -i "$D/chain.data" -o $file
		cat >>steps <<-EOF
			open $file
			print 100 * frame("light").getBBox().width / frame("all").getBBox().width
			hover frame("light")
			print one("#tooltip").textContent.replace(/\s/g, " ")
			click frame("light")
			print [frame("light").getBBox().width == frame("all").getBBox().width, !frame("heavy")]
			click one("#reset")
			key /
			type ^(heavy|leaf)\$
			print all(".match text").map((text) => text.textContent).sort().join(" ")
			print parseFloat(one("#matched").textContent)
			key Escape
			print [all(".match").length, !frame("heavy")]
		EOF
	done
	light=$(inclusive_percent light)
	run -0 browse <steps
	for file in graph.svg graph.html; do
		assert_close "${lines[0]}" "$light" 0.2
		assert_line --index 1 --regexp '^lightchain \(user\) Total [0-9.]+%: [0-9.]+ m?s, [0-9,]+ samples'
		assert_line --index 2 '[true, true]'
		assert_line --index 3 'heavy leaf leaf'
		assert_between "${lines[4]}" 95 100
		assert_line --index 5 '[0, false]'
		lines=("${lines[@]:6}")
	done
}

@test "the page's table sorts and finds, its cards are report's, keys zoom, and scripts are optional" {
	armprof flame -i "$D/chain.data" -o graph.html
	armprof flame -i "$D/chain.data" -o graph.svg
	run -0 browse <<-'EOF'
		open graph.html
		print Array.from(one("tbody tr").cells, (cell) => cell.textContent).slice(2).join(" ")
		click all("th button")[1]
		print all("tbody tr").map((row) => row.cells[3].textContent).filter((name) => /^(main|heavy|light)$/.test(name)).join(" ")
		click all("td button").find((button) => button.textContent == "heavy")
		print parseFloat(one("#matched").textContent)
		print all("#cards .line i").map((card) => card.title.split(":")[0]).sort().join(" ")
		noscript graph.svg
		print 100 * frame("light").getBBox().width / frame("all").getBBox().width
		print all("#search").length
		open graph.svg
		click frame("outer")
		key ArrowDown
		key ArrowRight
		print one(".selected text").textContent
		key Enter
		print !frame("heavy")
		key Backspace
		print !frame("heavy")
	EOF
	assert_equal "${lines[0]//,/}" "$(samples_by_function "$D/chain.data" | awk '$1 == "leaf" { print $2, "leaf chain" }')"
	assert_line --index 1 'main heavy light'
	assert_close "${lines[2]}" "$(inclusive_percent heavy)" 0.011
	assert_line --index 3 "$(armprof report -i "$D/chain.data" -s card --format json |
		jq -r '[.events[0].rows[].card] | sort | join(" ")')"
	assert_close "${lines[4]}" "$(inclusive_percent light)" 0.2
	assert_equal "${lines[*]:5}" '0 light true false'
}

@test "colours tell user, library and inlined code apart" {
	run -0 --separate-stderr armprof flame -i "$D/stir.data"
	assert_line --regexp 'class="frame user [^>]*><title>host '
	assert_line --regexp 'class="frame inlined [^>]*><title>stir '
	assert_line --regexp 'class="frame library [^>]*><title>__libc_start_main'
}

@test "both formats show the warnings" {
	for format in svg html; do
		run -0 --separate-stderr armprof flame -i "$D/shallow.data" --format $format
		assert_line --regexp '(class="warning"[^>]*|<b)>truncated-stacks'
		assert_line --partial '<title>[truncated] ('
	done
}

@test "--diff colours what grew and what shrank, across a rebuild under another name" {
	sed 's/leaf(3 \* n)/leaf(n \/ 2)/; s/= leaf(n);/= leaf(6 * n);/' "$WORKLOADS/chain.c" >changed.c
	gcc -O2 -g -o changed changed.c
	objcopy --redefine-sym outer=outer.isra.0 changed
	armprof record -q -e cpu-clock:u -F 2000 ./changed 200
	armprof flame --diff "$D/chain.data" -o change.html
	run -0 browse <<-'EOF'
		open change.html
		print frame("light").classList[1] + " " + frame("heavy").classList[1]
		hover frame("heavy")
		print one("#tooltip").textContent.split("\n").pop()
	EOF
	assert_line --index 0 'change4 change-4'
	assert_line --index 1 --regexp '^Was [0-9.]+ m?s: -[0-9.]+%$'
	run -0 --separate-stderr armprof flame --diff armprof.data
	assert_line --partial 'class="frame change0"'
	refute_line --regexp 'class="frame change-?[1-4]'
}

@test "--diff refuses a recording of another event" {
	armprof record -q -e page-faults:u true
	run -2 armprof flame -i "$D/chain.data" --diff armprof.data -o change.svg
	assert_output --partial 'armprof.data: has no event cpu-clock:u'
	assert [ ! -e change.svg ]
}

@test "of 100,000 stacks only what can be seen is drawn, and each can be reached; of none, why" {
	build_workload thicket thicket.c gcc -O0 -g
	perf record -q --no-bpf-event --no-buildid-cache -g -e page-faults:u -c 1 -m 16M "$D/thicket"
	armprof flame -i perf.data -o graph.svg
	armprof record -q -e cpu-clock:u -F 1 true
	armprof flame -o empty.html
	run -0 browse <<-'EOF'
		open graph.svg
		print all(".frame").length
		key /
		type ^fault$
		print [parseFloat(one("#matched").textContent) > 99, all(".holds-match").length > 0]
		click frame("branch3")
		click all(".frame:not(.ancestor) text").find((text) => text.textContent == "branch4")
		click all(".frame:not(.ancestor) text").find((text) => text.textContent == "branch5")
		print all(".match").length
		open empty.html
		key ArrowDown
		print all(".frame").length + " " + one("header p").textContent
	EOF
	assert_between "${lines[0]}" 100 2000
	assert_line --index 1 '[true, true]'
	assert_line --index 2 100
	assert_line --index 3 --regexp '^0 .*sample'
}

@test "a name that says no format is refused" {
	run -2 armprof flame -i "$D/chain.data" -o graph.png
	assert_output --partial 'must end in .svg or .html'
}
