# shellcheck shell=sh
step record armprof record -e cpu-clock -F 4000 ./threads
