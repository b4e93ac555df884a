# shellcheck shell=bash
# Finds and installs the Debian and Ubuntu packages that ./gpulab needs. Never a driver, and never the CUDA toolkit.
# Elsewhere it does nothing, and CMake names what it misses. GPULAB_INSTALL=no only prints the command.

# shellcheck source=common/progress.sh
source "$(dirname "${BASH_SOURCE[0]}")/progress.sh"

required=() # nothing builds without these
wanted=()   # without these, a back end or some tests are left out

# Each looks for the thing itself and not for its package, since it may have come from somewhere else.
has_program() { command -v "$1" >/dev/null; }
has_match() { compgen -G "$1" >/dev/null; }
# A conda environment has no folder for the architecture within its lib/.
has_file() { has_match "/usr/$1" || has_match "/usr/local/$1" || has_match "${CONDA_PREFIX:-/usr}/${1/#lib\/\*/lib}"; }
has_opencl_driver() {
  [[ ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || has_match '/etc/OpenCL/vendors/*.icd' || has_file 'etc/OpenCL/vendors/*.icd'
}
has_open_mpi() { has_program mpirun && [[ -f $(mpicc --showme:incdirs 2>/dev/null | cut -d ' ' -f 1)/mpi.h ]]; }

find_missing_to_run() {
  has_program "${CXX:-c++}" || required+=(g++)
  has_program cmake || required+=(cmake)
  has_program ninja || has_program make || required+=(ninja-build)
  has_file include/CLI/CLI.hpp || required+=(libcli11-dev)
  has_file include/fmt/core.h || required+=(libfmt-dev)
  has_file include/nlohmann/json.hpp || required+=(nlohmann-json3-dev)
  has_file include/zlib.h || required+=(zlib1g-dev)
  has_file 'lib/*/libOpenCL.so' || wanted+=(ocl-icd-opencl-dev)
  has_file include/CL/opencl.hpp || wanted+=(opencl-clhpp-headers)
  has_program clang++ || has_match '/usr/bin/clang++-*' || wanted+=(clang)
  has_file 'lib/llvm-*/lib/libomp.so' || has_file 'lib/*/libomp.so' || wanted+=(libomp-dev)
  has_file include/thrust/version.h || has_file 'targets/*/include/cccl' || wanted+=(libthrust-dev libcub-dev)
  has_opencl_driver || wanted+=(pocl-opencl-icd)
}

find_missing_for_png() { has_file include/png.h || wanted+=(libpng-dev); }

# As root or through sudo. Fails if it can do neither, or is told not to.
apt_install() {
  local answer package packages=("${required[@]}") as_root=(env DEBIAN_FRONTEND=noninteractive)
  if [[ ${GPULAB_INSTALL:-} == no ]]; then return 1; fi
  if ((EUID != 0)); then
    has_program sudo || return 1
    # With nobody at a terminal, sudo must not wait for a password.
    if [[ -t 0 ]]; then as_root=(sudo "${as_root[@]}"); else as_root=(sudo -n "${as_root[@]}"); fi
  fi
  if [[ -t 0 ]]; then
    read -r -p "gpulab: install them now? [Y/n] " answer || return 1
    [[ $answer =~ ^([Yy]|[Yy]es|)$ ]] || return 1
  fi
  "${as_root[@]}" true || return 1 # sudo asks for its password now, and not across a line of progress
  # One source that is down fails the update, but the others may still have what we need.
  with_progress "updating the list of packages" '^([^WE]|$)' "${as_root[@]}" apt-get update -q || true
  # A release that lacks one of the wanted packages still gets the rest.
  for package in "${wanted[@]}"; do
    if [[ $(apt-cache show "$package" 2>/dev/null) ]]; then packages+=("$package"); fi
  done
  with_progress "installing packages" '' "${as_root[@]}" apt-get install -y -q --no-install-recommends "${packages[@]}"
}

install_missing() {
  local missing=("${required[@]}" "${wanted[@]}")
  if ((${#missing[@]} == 0)); then return; fi
  echo "gpulab: these packages are missing: ${missing[*]}" >&2
  if apt_install; then return; fi
  echo "gpulab: they were not installed. The command is:" >&2
  echo "  sudo apt-get update && sudo apt-get install ${missing[*]}" >&2
  if ((${#required[@]} > 0)); then exit 3; fi
}

install_packages_to_run() {
  has_program apt-get || return 0
  find_missing_to_run
  install_missing
}

install_packages_for_classroom() {
  has_program apt-get || return 0
  has_program python3 || required+=(python3)
  install_missing
}

install_packages_to_report() {
  has_program apt-get || return 0
  has_program python3 || required+=(python3)
  has_program gnuplot || required+=(gnuplot-nox)
  install_missing
}

# For `check`, `grade` or `verify`, whichever is named, with its flags.
install_packages_to_check() {
  has_program apt-get || return 0
  find_missing_to_run
  has_program python3 || required+=(python3)
  has_program oclgrind || wanted+=(oclgrind)
  if [[ $1 == grade && " $* " != *" --no-sandbox "* ]]; then has_program bwrap || wanted+=(bubblewrap); fi
  install_missing
  required=() wanted=()
}

install_packages_to_test() {
  has_program apt-get || return 0
  find_missing_to_run
  find_missing_for_png
  has_file include/gtest/gtest.h || required+=(libgtest-dev)
  has_file include/gmock/gmock.h || required+=(libgmock-dev)
  has_program python3 || required+=(python3)
  has_program oclgrind || wanted+=(oclgrind)
  has_program bwrap || wanted+=(bubblewrap)
  has_program gnuplot || wanted+=(gnuplot-nox)
  has_open_mpi || wanted+=(libopenmpi-dev openmpi-bin)
  has_file lib/python3/dist-packages/pyopencl || python3 -c 'import pyopencl' 2>/dev/null || wanted+=(python3-pyopencl)
  install_missing
}
