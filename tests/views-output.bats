# What annotate, export, flame and script do with odd names and with their output.

load helpers/common
load helpers/views

ODD=$'a b;"q\',</script><img src=x onerror=alert(1)>]]>&$(touch ran)`touch ran`\n\e[31m\xff\xef\xbf\xbf'
SHOWN='a b;"q'\'',</script><img src=x onerror=alert(1)>]]>&$(touch ran)`touch ran`\x0a\x1b[31m\xff'
PROGRAM=$'-<b>;\e\n$(touch ran)'

setup_file() {
	export D=$BATS_FILE_TMPDIR
	cd "$D" || return
	sed 's|1664525u + 1;|& /* \x1b[2J */|' "$WORKLOADS/chain.c" >$'\e[1m.c'
	gcc -O2 -g -o chain $'\e[1m.c'
	objcopy --redefine-sym "leaf=$ODD" chain "./$PROGRAM"
	record -o odd.data "./$PROGRAM" 300
}

assert_plain_text() {
	iconv -f UTF-8 -t UTF-8 "$1" >/dev/null || return
	run -1 grep -c $'\e' "$1"
}

@test "odd names stay text in folded stacks" {
	armprof export --format folded -i "$D/odd.data" -o out
	assert_plain_text out
	run -1 grep -vE '^-<b>:\\x1b\\x0a\$\(touch[^;]*;.* [0-9]+$' out
	grep -F ";outer;heavy;${SHOWN/;/:}" out
}

@test "odd names stay text in script, annotate and pprof, and reach no shell" {
	armprof script -F +srcline -i "$D/odd.data" >script.txt
	armprof annotate -i "$D/odd.data" "$ODD" >annotate.txt
	armprof export --format pprof -i "$D/odd.data" -o out.pb.gz
	HOME=$PWD go tool pprof -symbolize=none -raw out.pb.gz >pprof.txt
	for file in script.txt annotate.txt pprof.txt; do
		assert_plain_text $file
		grep -qF "$SHOWN" $file
	done
	grep -F '/* \x1b[2J */' annotate.txt
	assert [ ! -e ran ]
}

@test "odd names stay text in SVG and HTML" {
	for file in graph.svg graph.html; do
		armprof flame -i "$D/odd.data" --with-source -o $file
		assert_plain_text $file
	done
	run -0 "$ROOT/tests/tools/browse" <<-'EOF'
		open graph.svg
		print all(".frame title").find((title) => title.textContent.startsWith("a b")).textContent.replace(/ \([^(]*$/, " ") + all("img, parsererror").length
		open graph.html
		hover all(".frame").find((box) => box.textContent.startsWith("a b"))
		print text("#tooltip b") + " " + all("img, h1 b").length
	EOF
	assert_output "$(printf '%s 0\n' "$SHOWN\xef\xbf\xbf"{,})"
}

VIEWS=(script annotate flame 'export --format folded' 'export --format pprof')

@test "a reader that goes away is no error to speak of" {
	mkfifo pipe
	for view in "${VIEWS[@]}"; do
		for sigpipe in --default-signal=PIPE --ignore-signal=PIPE; do
			# shellcheck disable=SC2094 # leaves a pipe that has no reader
			exec 7<>pipe 8>pipe 7<&-
			# shellcheck disable=SC2086
			env $sigpipe armprof $view -i "$D/odd.data" >&8 2>errors || assert_equal $? 141
			assert_equal "$(<errors)" ''
		done
	done
}

@test "a full disk is an error" {
	for view in "${VIEWS[@]}"; do
		run -2 sh -c "armprof $view -i \"\$D/odd.data\" >/dev/full"
		assert_output --partial 'cannot write to standard output: No space left on device'
	done
	run -2 armprof export --format folded -i "$D/odd.data" -o /dev/full
	assert_output --partial '/dev/full: No space left on device'
	assert [ -c /dev/full ]
}

@test "warnings follow the whole result where both go to one file" {
	armprof record -q -e page-faults:u -c 1 --max-stack 1 "$D/chain" 1
	run -0 armprof script
	assert_regex "${lines[-1]}" '^armprof: warning: .*\[[a-z-]+\]$'
	refute_line --regexp '.armprof: warning'
}

@test "a write that fails leaves the earlier file, and nothing else" {
	mkdir out
	echo good >out/graph.html
	run -2 prlimit --fsize=2000 armprof flame -i "$D/odd.data" -o out/graph.html
	assert_output --partial 'graph.html: File too large'
	assert_equal "$(ls -A out; cat out/graph.html)" $'graph.html\ngood'
}

@test "a replaced file keeps its mode, and a link to it stays" {
	install -m 600 /dev/null stacks
	ln -s stacks link
	armprof export --format folded -i "$D/odd.data" -o link
	assert [ -L link ]
	assert_equal "$(stat -c %a stacks)" 600
	grep -q ';heavy;' stacks
}

@test "an input is never overwritten, under any name" {
	cp "$D/odd.data" armprof.data
	ln -s armprof.data graph.svg
	run -2 armprof export --format pprof -o ./armprof.data
	assert_output --partial 'is the recording being read'
	run -2 armprof flame -o graph.svg
	run -2 armprof flame -i "$D/odd.data" --diff armprof.data -o graph.svg
	run -2 armprof export --format folded -i - -o graph.svg <armprof.data
	cmp "$D/odd.data" armprof.data
}

@test "what is not text refuses a terminal" {
	for view in flame 'export --format pprof' 'export --format perf'; do
		run -2 script -qec "armprof $view -i \"\$D/odd.data\"" /dev/null </dev/null
		assert_output --partial 'not for a terminal'
	done
}

@test "a recording that was cut gives a result and status 3" {
	head -c -8 "$D/odd.data" >armprof.data
	for view in "${VIEWS[@]}"; do
		run -3 sh -c "armprof $view >out"
		assert_output --partial damaged-recording
		assert [ -s out ]
	done
}
