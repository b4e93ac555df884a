#!/usr/bin/env bash
# Tries ./gpulab on a copy whose cmake and programs are stand-ins, so that nothing is built and nothing installed.
set -euo pipefail

project=$(dirname "$(realpath "$0")")/../..
copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
mkdir -p "$copy"/{common,tools,build/bin,01-first/extra,02-second-one}
cp "$project/gpulab" "$copy"
cp "$project"/common/*.sh "$copy/common"
touch "$copy/01-first/extra/main.cpp"

stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"$copy/$1"
  chmod +x "$copy/$1"
}
# shellcheck disable=SC2016  # the stand-ins expand these themselves
{
  stand_in tools/cmake 'echo "cmake ${*: -1}"; echo "${*: -1}" >>"$CALLS"'
  stand_in build/bin/extra 'echo "extra ran"'
  stand_in build/bin/first 'echo "first: fine" >"${*: -1}"'
  stand_in build/bin/second-one 'printf "[%s]" "$@"; [[ $1 != --summary ]] || echo "second-one: 1 wrong" >"$2"; exit 1'
}
export PATH=$copy/tools:$PATH GPULAB_INSTALL=no CALLS=$copy/calls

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
  expect 1 $'cmake second-one\n[--input][my $(file).csv]' run "$name" --input 'my $(file).csv'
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
# Only the program that reads PNG files looks for their library.
mkdir "$copy/02-second-one/convolution" && touch "$copy/02-second-one/convolution/main.cpp"
echo 'find_missing_for_png() { echo "looked for libpng"; }' >>"$copy/common/packages.sh"
expect 0 "looked for libpng" build 01 convolution
[[ $("$copy/gpulab" run extra 2>&1) != *libpng* ]]
expect 1 $'first: fine\nsecond-one: 1 wrong' run
expect 2 "no lesson or program '07'" run 07
expect 2 "--json is for one lesson" run --json=record.json
expect 2 "the lesson comes before its flags" run --size 10 02
expect 2 "no command 'rnu'" rnu
expect 0 "usage:" --help

fail() {
  echo "$1"
  exit 1
}

# expect_calls "LAST ARGUMENT OF EACH CALL OF CMAKE" ARGUMENT...
expect_calls() {
  local calls
  : >"$CALLS"
  "$copy/gpulab" "${@:2}" &>/dev/null || true
  calls=$(paste -s -d ' ' "$CALLS")
  [[ $calls == "$1" ]] || fail "gpulab ${*:2}: expected the calls \"$1\", got \"$calls\""
}

# The driver is found by its program, or by its library.
if ! (
  has_program() { command -v "$1" >/dev/null; }
  # shellcheck source=common/building.sh
  source "$copy/common/building.sh"
  mkdir "$copy/driver" && touch "$copy/driver/libcuda.so.1"
  stand_in driver/nvidia-smi ''
  LD_LIBRARY_PATH=/nowhere:$copy/driver has_nvidia_driver && PATH=$copy/driver:$PATH has_nvidia_driver
); then fail "a driver was not found"; fi

# From here on, whether this machine has a driver must not matter.
# shellcheck disable=SC2016
echo 'has_nvidia_driver() { [[ ${DRIVER:-} ]]; }' >>"$copy/common/building.sh"
stand_in tools/ctest ''
mkdir "$copy/01-first/devices" && touch "$copy/01-first/devices/main.cpp"
waits=-DGPULAB_CUDA_WAITS
expect_calls "$waits=ON first" run 01
expect_calls "$waits=ON devices" doctor
expect_calls "$waits=ON gpulab-classroom" check
expect_calls "$waits=OFF first" build 01
expect_calls "$waits=OFF convolution" build # the further programs come last
expect_calls "$waits=OFF all" test
DRIVER=yes expect_calls "$waits=OFF first" run 01

# `check` configures again only for a driver that has arrived since.
touch "$copy/build/classroom.built"
echo 'GPULAB_CUDA_WAITS:BOOL=ON' >"$copy/build/CMakeCache.txt"
expect_calls "gpulab-classroom" check
DRIVER=yes expect_calls "$waits=OFF gpulab-classroom" check

# Each lesson runs before the next is built.
# shellcheck disable=SC2016
stand_in build/bin/first 'echo "(first runs)" >>"$CALLS"'
expect_calls "$waits=ON first (first runs) second-one" run

# Where CUDA is on and there is no driver, what runs is the program without it.
mkdir -p "$copy/build/without-cuda/bin"
stand_in build/without-cuda/bin/first 'echo "ran without CUDA"'
expect 0 $'cmake first-without-cuda\nran without CUDA' run 01
expect_calls "$waits=OFF first" build 01
DRIVER=yes expect_calls "$waits=OFF first (first runs)" run 01
# shellcheck disable=SC2016
stand_in tools/python3 'echo "in $GPULAB_BUILD"; "$(dirname "$2")/../gpulab" build first'
expect 0 $'/build/without-cuda\ncmake first-without-cuda' report

# A build shows one line and its warnings, or all that it said if it fails, or nothing if there was nothing to do.
expect_said() {
  local said
  said=$("$copy/gpulab" build 01 2>&1) || said+=" (failed)"
  [[ $said == "$1" ]] || fail "expected a build to say \"$1\", and not \"$said\""
}
# shellcheck disable=SC2016
stand_in tools/cmake '[[ $1 == --build ]] || exit 0; printf "%s\n" "$SAYS"; exit "${CODE:-0}"'
SAYS=$'[1/3] Building a.o\n[2/3] Building b.o\nb.cpp:1: warning: w\n[3/3] Linking first' \
  expect_said $'gpulab: building first [1/3]\nb.cpp:1: warning: w'
SAYS=$'[ 50%] Building a.o\n[100%] Built target first' expect_said 'gpulab: building first [50%]'
SAYS=$'[1/2] Re-checking globbed directories...\nninja: no work to do.' expect_said ''
SAYS=$'[1/3] Building a.o\na.cpp:1: error: e' CODE=1 \
  expect_said $'gpulab: building first [1/3]\n[1/3] Building a.o\na.cpp:1: error: e (failed)'
SAYS='a.cpp:1: error: e' CODE=1 expect_calls "" run
SAYS='a.cpp:1: error: e' CODE=1 expect 3 "error: e" verify
