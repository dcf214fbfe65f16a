# shellcheck shell=sh

# check PROGRAM OPTION...
check() {
	program=$1
	shift
	[ ! -e "twins/$program" ] || set -- --names "twins/$program" "$@"
	step "$program" step-stacks "$@" "./$program" 1
}

for program in chain.*; do
	check "$program" --fp --only main,outer,heavy,light,leaf --expect heavy,light,leaf --min 99
done
for program in awkward.*; do
	check "$program" --in-main --expect compare,tiny,handler,spin,big_frame --min 95
done
for program in errands.*; do
	check "$program" --in-main --min 95
done
