#!/usr/bin/env bash
# scripts/bare-debian.sh DIR
#
# Proves the README's commands on a clone in a bare Debian 12, then the package
# in a second one and the wheel in a third. It needs root, and makes all three
# under the new folder DIR.
top="$(realpath --canonicalize-missing "${1:?usage: scripts/bare-debian.sh DIR}")"
source "$(dirname "$0")/common.sh"

need_packages debootstrap git
mkdir "$top"
debootstrap --variant=minbase bookworm "$top/clone" >"$top/debootstrap.log"
# So that pip trusts what this machine does.
cp /etc/ssl/certs/ca-certificates.crt "$top/clone/etc/host-certificates.crt"
cp --archive "$top/clone" "$top/package"
cp --archive "$top/clone" "$top/wheel"

# inside ROOT COMMANDS. Its mounts and processes end with it.
inside() {
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --mount-proc="$1/proc" sh -ec '
    mount --rbind /dev "$1/dev"
    exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 \
      PIP_CERT=/etc/host-certificates.crt bash -euxc "$2"' sh "$1" "$2"
}

# Fuzzing XLA may end with the status 1, since even five cases can find a bug of
# XLA. So each system also has a check that XLA must pass.
git clone --quiet "file://$PWD" "$top/clone/root/hlofuzz"
inside "$top/clone" '
  mkdir /root/elsewhere
  cd /root/elsewhere
  ../hlofuzz/scripts/fuzz.sh
  ../hlofuzz/scripts/fuzz.sh --target=xla --seed=1 --runs=5 || test $? = 1
  ../hlofuzz/build/release/hlofuzz check ../hlofuzz/corpus/parser/loops.hlo \
    --target=xla --python=../hlofuzz/build/jaxlib/bin/python
  ../hlofuzz/scripts/package.sh
  ../hlofuzz/scripts/wheel.sh
  cd ../hlofuzz
  scripts/test.sh'

cp "$top"/clone/root/hlofuzz/build/packages/*.deb "$top/package/root/hlofuzz.deb"
inside "$top/package" '
  cd /root
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq ./hlofuzz.deb >/dev/null
  hlofuzz fuzz --time=5s
  python3 -m venv venv
  venv/bin/pip install --quiet jaxlib
  hlofuzz doctor --python=venv/bin/python
  echo "ENTRY main { r = negate(f32[4] parameter(0)) }" >negate.hlo
  hlofuzz check negate.hlo --target=xla --python=venv/bin/python
  hlofuzz fuzz --target=xla --python=venv/bin/python --seed=1 --runs=5 || test $? = 1
  hlofuzz report findings'

cp "$top"/clone/root/hlofuzz/build/wheels/*.whl "$top/wheel/root/"
cat >"$top/wheel/root/example.py" <<'END'
import hlofuzz, jax.numpy as jnp, numpy as np
result = hlofuzz.check(lambda x: jnp.tanh(x @ x.T).sum(0), np.ones((4, 3), np.float32))
print(result)
assert "agrees on 4 of 4" in str(result)
END
inside "$top/wheel" '
  cd /root
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq python3-venv >/dev/null
  python3 -m venv venv
  venv/bin/pip install --quiet ./*.whl
  venv/bin/python example.py
  venv/bin/hlofuzz fuzz --target=xla --seed=1 --runs=5 || test $? = 1'
echo "bare Debian: the clone, the package and the wheel all work"
