# shellcheck disable=SC2034
BOOTS=(armhf arm64)

prepare() { :; }
