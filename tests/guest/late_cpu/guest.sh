# shellcheck shell=sh
cp work /tmp
online=/sys/devices/system/cpu/cpu1/online
# Whole CPUs are looked for ten times a second.
arrive="echo 1 >$online; sleep 0.5; taskset 2 /tmp/work 300 2000"

echo 0 >$online
step task armprof record -o task.data -F 200 --call-graph none sh -c "$arrive"
echo 0 >$online
step affinity armprof record -o /tmp/affinity.data sh -c "echo 1 >$online; nproc"
echo 0 >$online
step all armprof record -o all.data -F 200 --call-graph none -a sh -c "$arrive"
step back armprof stat -o - --format json -C 1 -e page-faults sh -c "echo 0 >$online; $arrive"
