# shellcheck shell=sh

# record PROGRAM OPTION...
record() {
	program=$1
	shift
	case $program in
	*chain.*) rounds=250 ;;
	*awkward.*) rounds=150 ;; # tiny() gets one sample in ten rounds
	*) rounds=15 ;;
	esac
	step "$program" armprof record -o "$program.data" "$@" "./$program" "$rounds"
}

for program in records/chain.*; do
	record "$program" -e cycles --call-graph fp
done
for program in chain.* awkward.* frames.*; do
	[ ! -x "$program" ] || record "$program"
done

for program in time_and_faults.*; do
	[ ! -x "$program" ] || step "$program" armprof record -o "$program.data" "./$program" 0 2000
done

if [ "$BOOT" = armhf ]; then
	head -c 120000 /tmp/bin/armprof >/tmp/input
	step xz armprof record -o xz.data xz -k /tmp/input
fi
