# shellcheck shell=sh
cp work chain /tmp

count() {
	armprof stat -o - --format json "$@"
}

describe_counters() {
	step group count -e '{r11,r11,r11,r11,r11,r11,r11,r11}' true
	step list armprof list --format json
}

cover_two_cpus() {
	online=/sys/devices/system/cpu/cpu1/online
	taskset 2 /tmp/work 600000 1 &
	spinner=$!
	step all armprof record -o all.data -F 200 --call-graph none -a taskset 1 /tmp/work 500 1
	step one armprof record -o one.data -F 200 --call-graph none -C 1 taskset 1 /tmp/work 300 1
	step leaving armprof record -o leaving.data -F 200 --call-graph none -a \
		sh -c "sleep 0.5; echo 0 >$online; /tmp/chain 10"
	step offline count --per-cpu -C 0-1 -e cycles sleep 0.1
	step none count -C 1 true
	echo 1 >$online
	step counting count --per-cpu -a -e cycles sh -c "sleep 0.2; echo 0 >$online; sleep 0.5"
	echo 1 >$online
	kill $spinner
}

case $BOOT in
armhf)
	describe_counters
	cover_two_cpus
	step forbidden as_user armprof stat true
	;;
arm64)
	describe_counters
	step threads count --per-thread -e page-faults,cycles /tmp/work 0 1000 2000
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	step user as_user armprof record -o /tmp/user.data /tmp/work 500 1
	cp /tmp/user.data .
	;;
esac
