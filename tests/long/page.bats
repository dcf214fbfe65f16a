# The page in each browser and at each width, and on a compiler's run.

load ../helpers/common
load ../helpers/page
load ../helpers/perf

setup_file() {
	make_pages
	cat >regex.cpp <<-'EOF'
		#include <regex>
		int main(int, char **argv) { return std::regex_match(argv[1], std::regex(argv[2])); }
	EOF
	record -o compiler.data g++ -O2 -c regex.cpp
	armprof flame -i compiler.data -o compiler.html
}

@test "Chromium, 1280 pixels, dark" {
	try_pages --dark </dev/null
}

@test "Chromium, 390 pixels" {
	try_pages --width 390 </dev/null
}

@test "Firefox, 1280 pixels" {
	try_pages --browser firefox </dev/null
}

@test "Firefox, 390 pixels, dark" {
	try_pages --browser firefox --width 390 --dark </dev/null
}

@test "a compiler's page is under 500 KB, and draws no more than can be seen" {
	cd "$BATS_FILE_TMPDIR"
	assert_between "$(stat -c%s compiler.html)" 50000 500000
	echo "# $(stat -c%s compiler.html) bytes" >&3
	"$ROOT/tests/tools/browse" --width 390 >&3 <<-'EOF'
		open compiler.html
		print `# drawn ${Math.round(performance.now())} ms after it was opened`
		expect frame("cc1plus") && all("#viewer *").length < 10000 && !all("#rows code").some(isCut)
	EOF
}

@test "of 100,000 stacks only what can be seen is drawn, and each can be reached" {
	build_workload thicket thicket.c gcc -O0 -g
	perf_record -g -e page-faults:u -c 1 -m 16M "$BATS_FILE_TMPDIR/thicket"
	armprof flame -i perf.data -o graph.html
	"$ROOT/tests/tools/browse" <<-'EOF'
		open graph.html
		expect all(".frame").length > 100 && all(".frame").length < 2000
		key /
		type ^fault$
		expect parseFloat(text("#matched")) > 99 && one(".holds-match")
		key Enter
		expect text(".selected.match") == "fault" && /1 sample\)/.test(text("#status"))
	EOF
}
