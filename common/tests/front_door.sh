#!/usr/bin/env bash
# Tries ./gpulab on a copy whose cmake and programs are stand-ins, so that nothing is built and nothing installed.
set -euo pipefail

project=$(dirname "$(realpath "$0")")/../..
copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
mkdir -p "$copy"/{common,tools,build/bin,01-first/extra,02-second-one}
cp "$project/gpulab" "$copy"
cp "$project/common/packages.sh" "$copy/common"
touch "$copy/01-first/extra/main.cpp"

stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"$copy/$1"
  chmod +x "$copy/$1"
}
# shellcheck disable=SC2016  # the stand-ins expand these themselves
{
  stand_in tools/cmake 'echo "cmake $*"'
  stand_in build/bin/extra 'echo "extra ran"'
  stand_in build/bin/first 'echo "first: fine" >"${*: -1}"'
  stand_in build/bin/second-one 'printf "[%s]" "$@"; [[ $1 != --summary ]] || echo "second-one: 1 wrong" >"$2"; exit 1'
}
export PATH=$copy/tools:$PATH GPULAB_INSTALL=no

# expect CODE TEXT ARGUMENT...
expect() {
  local code=0 said
  said=$("$copy/gpulab" "${@:3}" 2>&1) || code=$?
  if [[ $code == "$1" && $said == *"$2"* ]]; then return; fi
  printf 'gpulab %s: expected exit %s and "%s", got exit %s and:\n%s\n' "${*:3}" "$1" "$2" "$code" "$said"
  exit 1
}

if command -v apt-get >/dev/null; then
  CXX=no-such-compiler expect 3 "apt-get install g++" run 01
  # From here on, what this machine has installed must not matter.
  echo 'install_missing() { :; }' >>"$copy/common/packages.sh"
fi
for name in 02 2 02-second-one 02-second-one/ second-one; do
  # shellcheck disable=SC2016  # the point is that nothing expands it
  expect 1 $'--target second-one\n[--input][my $(file).csv]' run "$name" --input 'my $(file).csv'
done
expect 3 "" sim my.cu # the stand-in for cmake does not say that the simulator is on
# shellcheck disable=SC2016
stand_in build/bin/gpulab-sim 'printf "[%s]" "$@"; exit 2'
expect 2 "[my file.cu][--][a b]" sim "my file.cu" -- "a b"
# shellcheck disable=SC2016
stand_in tools/python3 'printf "[%s]" "${@:3}"; exit 1'
expect 1 "[check][my file.cu][--watch]" check "my file.cu" --watch
expect 1 "[handout][a b]" handout "a b"
expect 0 "extra ran" run extra
expect 1 $'first: fine\nsecond-one: 1 wrong' run
expect 2 "no lesson or program '07'" run 07
expect 2 "--json is for one lesson" run --json=record.json
expect 2 "the lesson comes before its flags" run --size 10 02
expect 2 "no command 'rnu'" rnu
expect 0 "usage:" --help
