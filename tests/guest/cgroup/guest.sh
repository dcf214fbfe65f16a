# shellcheck shell=sh disable=SC2016 # the inner shell expands its own
top=/sys/fs/cgroup
id=0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
step unmounted armprof stat -G web true
mount -t cgroup2 none $top
mkdir -p $top/system.slice/web.service/inner $top/system.slice/docker-$id.scope $top/a/twin $top/b/twin
step unused armprof stat -e page-faults -G web true
echo +pids >$top/cgroup.subtree_control

# in_and_out GROUP: 1,000 faults outside the group, and 100 in it.
in_and_out='./work 0 1000; echo $$ >$0/cgroup.procs; exec ./work 100 100'
step record armprof record -e page-faults -c 1 --call-graph none -G web -o web.data -- \
	sh -c "$in_and_out" $top/system.slice/web.service/inner
step container armprof stat --format json -o - -e page-faults -G 0123456789ab -- \
	sh -c "$in_and_out" $top/system.slice/docker-$id.scope
step path armprof stat -G /a/twin true
step folder armprof stat -e page-faults -a -G $top/b/twin true
step ambiguous armprof stat -G twin true
step absent armprof stat -G nothing true
step user as_user armprof stat -e page-faults -G web true
umount $top
