# shellcheck shell=bash
# For scripts that run other people's clients. Those get a fresh install, an
# empty environment and home, and a network that is loopback alone.

self=$(realpath "$0")
repo=$(dirname "$(dirname "$self")")

fail() {
	echo "${self##*/}: $*" >&2
	exit 1
}

# prepare PACKAGE... installs npm packages and builds wigwag, in a new folder $work.
prepare() {
	local build
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	mkdir "$work/home" "$work/bin"
	ln -s "$(node -p process.execPath)" "$work/bin/node"
	CGO_ENABLED=0 go build -C "$repo" -o "$work/bin/wigwag" ./cmd/wigwag &
	build=$!
	npm install --prefix "$work" --ignore-scripts --no-audit --no-fund --loglevel error "$@"
	wait "$build"
}

# run_isolated SECONDS COMMAND... runs the command in $work, for at most that long.
run_isolated() {
	cd "$work" || exit
	timeout "$1" unshare --map-root-user --net env -i HOME="$work/home" \
		PATH="$work/bin:$work/node_modules/.bin:/usr/sbin:/usr/bin:/sbin:/bin" \
		bash -c 'ip link set lo up && exec "$@"' - "${@:2}"
}

# isolate runs the script again in $work, as "SCRIPT --isolated".
isolate() { run_isolated 300 bash "$self" --isolated; }

# pick EXPRESSION prints a JavaScript expression over "it", the JSON on stdin.
pick() {
	node -p "const it = JSON.parse(require('fs').readFileSync(0, 'utf8')); String($1)"
}

# expect WANT EXPRESSION checks the JSON on stdin.
expect() {
	local json got
	json=$(cat)
	got=$(pick "$2" <<<"$json") || fail "cannot read $2 in: $json"
	[[ $got == "$1" ]] || fail "$2 is '$got', not '$1', in: $json"
}
