#!/usr/bin/env bash
# Makes a .deb and a .tar.gz in build/packages.
source "$(dirname "$0")/common.sh"

scripts/build.sh
need_packages dpkg-dev file
cpack --config build/release/CPackConfig.cmake -B build/packages >&2
ls build/packages/*.{deb,tar.gz}
