# shellcheck shell=sh
mount -t tracefs nodev /sys/kernel/tracing
# Both see the same switches: those of the inner shell, which has a name of its own.
cp /bin/busybox /tmp/sh
step record armprof record -o switch.data --call-graph none -e sched:sched_switch \
	perf record -q -N -B --no-bpf-event -o /tmp/perf.data -e sched:sched_switch /tmp/sh -c 'printf napper >/proc/self/comm; sleep 0.01; sleep 0.01; :'
step ours armprof script -i switch.data --comm napper -F comm,tid,event,trace
step theirs perf script -i /tmp/perf.data --comms napper -F comm,tid,event,trace
umount /sys/kernel/tracing
