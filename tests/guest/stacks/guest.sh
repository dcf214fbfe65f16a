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
	# Where time is instructions, the host cannot make a sample late.
	case $BOOT in
	armel | *-icount) set -- "$@" -e cpu-clock:u -c 499979 ;;
	# A 32-bit kernel's own chains can end early, which is not these programs' doing.
	*) set -- "$@" -e cycles:u ;;
	esac
	step "$program" armprof record -o "$program.data" -m 16M "$@" "./$program" "$rounds"
}

for program in records/chain.*; do
	record "$program" --call-graph fp
done
for program in chain.* awkward.* frames.*; do
	[ ! -x "$program" ] || record "$program"
done

for program in time_and_faults.*; do
	[ ! -x "$program" ] || step "$program" armprof record -o "$program.data" "./$program" 0 2000
done

if [ "$BOOT" = armhf-icount ]; then
	head -c 400000 /usr/bin/perf >/tmp/input
	step xz armprof record -o xz.data xz -k /tmp/input
fi
