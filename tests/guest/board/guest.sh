# shellcheck shell=sh

step record armprof record -o chain.data ./chain 250
step report armprof report -i chain.data --children --no-inline --format json
[ "$BOOT" = armhf ] || return

cp -r stripped /tmp/app
for style in sha1 none; do
	step "$style" armprof record -o "$style.data" "/tmp/app/$style" 250
done

# shellcheck disable=SC2016 # the inner shell's parent is the recorder
step killed armprof record -o killed.data sh -c '/tmp/app/sha1 60; sleep 2; kill -9 $PPID'

mkdir /tmp/stream
cd /tmp/stream || return
step stream sh -c "armprof record -o - sh -c 'echo from the workload; exec /mnt/board/chain 100' | cat"
step stream-files ls -A

cd /tmp || return
step paranoid3 as_user armprof record -o /tmp/user.data /mnt/board/chain 1
echo 2 >/proc/sys/kernel/perf_event_paranoid
step paranoid2 as_user armprof record --call-graph auto,1k -m 2M -o /tmp/user.data /mnt/board/chain 250
cp /tmp/user.data /mnt/board/
