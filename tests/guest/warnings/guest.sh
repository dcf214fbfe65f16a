# shellcheck shell=sh
limit=/proc/sys/kernel/perf_event_max_sample_rate
usual=$(cat $limit)
echo 250 >$limit
step throttled armprof record -e cpu-clock -c 500k --call-graph none -o throttled.data ./chain 100
echo "$usual" >$limit

step multiplexed armprof record -e r11,r11,r11,r11,r11,r11,r11,r11,r11 -c 20M --call-graph none \
	-o multiplexed.data ./chain 100
