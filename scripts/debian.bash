# shellcheck shell=bash disable=SC2154
# Fetches Debian's packages for another architecture, without touching the host's package state.
# Set the array `packages` first; `ensure "$root_name" ARCH` then unpacks them in $cache/ARCH.

release=bookworm
cache=${ARM_VM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/armprof}/$release
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
# Named after its contents, so that a changed list is fetched beside a root that may be in use.
root_name=root-$(cksum <<<"${packages[*]}" | cut -d ' ' -f 1)

die() {
	echo "${0##*/}: $*" >&2
	exit 125
}

find_mirror() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

# with_apt ARCH TOOL ARG...: apt on a private package state.
with_apt() {
	local state=$cache/$1/apt
	"$2" -qq -oAPT::Architecture="$1" -oAPT::Architectures="$1" -oAPT::Sandbox::User=root \
		-oDir::Etc::SourceList="$state/sources.list" -oDir::Etc::SourceParts="$state/none" \
		-oDir::State::Lists="$state/lists" -oDir::State::status="$state/status" \
		-oDir::Cache="$state/cache" -oAcquire::Retries=3 -oAcquire::Languages=none "${@:3}"
}

update_apt() {
	local state=$cache/$1/apt mirror
	command -v apt-get >/dev/null || die "packages are fetched with apt-get, which is not installed"
	mirror=${DEBIAN_MIRROR:-$(find_mirror)}
	[[ $mirror ]] || die "this machine's apt sources name no Debian mirror; set DEBIAN_MIRROR to one"
	[[ -r $keyring ]] || die "$keyring is missing; install debian-archive-keyring"
	mkdir -p "$state"/{lists,cache/archives}/partial "$state/none"
	touch "$state/status"
	echo "deb [signed-by=$keyring] $mirror $release main" >"$state/sources.list"
	with_apt "$1" apt-get update --error-on=any
}

fetch_root() {
	local root=$cache/$1/root.new deb link
	echo "${0##*/}: fetching Debian $release for $1 into $cache"
	update_apt "$1"
	with_apt "$1" apt-get install -y -d --no-install-recommends "${packages[@]}"
	rm -rf "$root"
	mkdir -p "$root"/{bin,etc,proc,sys,dev,tmp,mnt}
	for deb in "$cache/$1"/apt/cache/archives/*.deb; do dpkg -x "$deb" "$root"; done
	# Absolute links would point into the host when the folder serves as a sysroot.
	find "$root"/{usr/,}lib -type l -lname '/*' | while read -r link; do
		ln -sfnr "$root$(readlink "$link")" "$link"
	done
	ln -sf busybox "$root/bin/sh"
	printf '%s\n' root:x:0:0::/tmp:/bin/sh nobody:x:65534:65534::/tmp:/bin/sh >"$root/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$root/etc/group"
	rm -rf "$cache/$1/apt"
	mv "$root" "$cache/$1/$root_name"
}

# ensure PART ARCH: a part appears whole, by rename, and only one process fetches it.
ensure() {
	[[ -d $cache/$2/$1 ]] && return
	mkdir -p "$cache/$2"
	{
		flock 9
		[[ -d $cache/$2/$1 ]] || "fetch_${1%-*}" "$2"
	} 9>"$cache/$2/lock" >&2
}
