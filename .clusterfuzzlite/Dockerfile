FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    ninja-build libcli11-dev libeigen3-dev nlohmann-json3-dev libminizip-dev zlib1g-dev
# The fuzzers use libc++, and the distribution's Abseil does not.
RUN git clone --depth=1 --branch=20220623.1 https://github.com/abseil/abseil-cpp $SRC/abseil-cpp
COPY . $SRC/hlofuzz
WORKDIR $SRC/hlofuzz
COPY .clusterfuzzlite/build.sh $SRC/
