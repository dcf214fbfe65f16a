# Loaded by tests/guest/NAME.bats, which asserts on what the job tests/guest/NAME/ left behind.

# shellcheck source=tests/helpers/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"
# shellcheck source=tests/vm/boots.bash
source "$ROOT/tests/vm/boots.bash"

# guest BOOT: enters this job's folder of that boot. Sets ARCH, TRIPLET, and SYSROOTS, the options
# with which the host finds the guest's files.
# shellcheck disable=SC2034
guest() {
	ARCH=${1%%-*}
	TRIPLET=${TRIPLETS[$ARCH]}
	cd "$ROOT/build/guest/$1/mnt/$(basename "$BATS_TEST_FILENAME" .bats)" ||
		fail "the $1 guest has not run this job: use make test-guest or test-long" || return
	SYSROOTS=(--sysroot "$ROOT/build/guest/$1" --sysroot "$(<guest-root)")
}

replay_step() {
	cat "$1.out"
	cat "$1.err" >&2
	return "$(<"$1.status")"
}

# guest_step LABEL: sets $status, $output, $lines and $stderr as if the step had just run here.
guest_step() {
	[[ -s $1.status ]] || fail "step '$1' did not finish; the job's log: $(cat log)" || return
	run --separate-stderr replay_step "$1"
}
