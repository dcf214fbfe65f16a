# shellcheck shell=sh

# check PROGRAM OPTION...: a step takes most of a millisecond here, so little is stepped twice.
check() {
	program=$1
	shift
	[ ! -e "twins/$program" ] || set -- --names "twins/$program" "$@"
	step "$program" step-stacks --in-main "$@" "./$program" 1
}

check chain.gcc-a64 --expect leaf --min 100

# That has shown lazy binding, which takes a thousand steps for each function.
export LD_BIND_NOW=1
for program in chain.*-static; do
	check "$program" --patience 12 --fp --only main,outer,heavy,light,leaf --expect heavy,light,leaf --min 100
done
for program in awkward.*; do
	check "$program" --patience 12 --expect compare,tiny,handler,spin,big_frame --min 99.8
done
for program in errands.*; do
	check "$program" --patience 50 --expect by_name,append,sum_of,is_palindrome,recovers --min 99.8
done
