# shellcheck shell=sh

# The kernel takes a new limit only while it may also lower the limit by itself.
limit_rate() {
	echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent
	echo "$1" >/proc/sys/kernel/perf_event_max_sample_rate
	echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
}

limit_rate 250
step throttled armprof record -e cpu-clock -c 500k --call-graph none -o throttled.data ./chain 100
limit_rate 100000

step multiplexed armprof record -e r11,r11,r11,r11,r11,r11,r11,r11,r11 -c 20M --call-graph none \
	-o multiplexed.data ./chain 100
