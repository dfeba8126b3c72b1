"""The custom-calls that JAX emits: their values, and the verdicts on a target's answers."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.experimental.ode import odeint
from support.jax_programs import XLA, lowered, save, verdicts

linalg = lax.linalg


@pytest.fixture(autouse=True)
def doubles():
    with jax.enable_x64():
        yield


def matrices(dtype, *sizes):
    parts = np.random.default_rng(0).normal(size=(2, *sizes))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def adjoint(a):
    return jnp.conj(jnp.swapaxes(a, -1, -2))


def positive(a):
    return a @ adjoint(a) + jnp.eye(a.shape[-1], dtype=a.dtype)


def from_lu(a):
    lu, _, order = linalg.lu(a)
    rank = min(a.shape)
    product = (jnp.tril(lu, -1) + jnp.eye(*a.shape, dtype=a.dtype))[:, :rank] @ jnp.triu(lu)[:rank]
    return product[jnp.argsort(order)]


def from_svd(a, **options):
    u, s, vt = linalg.svd(a, full_matrices=False, **options)
    return (u * s) @ vt


def from_eigh(a, lower):
    v, w = linalg.eigh(positive(a), lower=lower)
    return (v * w) @ adjoint(v)


def from_eig(a):
    w, left, right = linalg.eig(a)
    return jnp.stack([a @ right - right * w, adjoint(left) @ a - w[:, None] * adjoint(left)])


def from_schur(a):
    t, z = linalg.schur(a)
    return z @ t @ adjoint(z)


def from_pivoted_qr(a):
    q, r, order = linalg.qr(a, pivoting=True)
    return (q @ r)[:, jnp.argsort(order)]


ALL = ("cpu", "cuda", "tpu")
# Functions whose values are unique, the sizes that they take, and the platforms that have them.
UNIQUE = {
    "lu tall": (from_lu, (5, 3), ALL),
    "lu wide": (from_lu, (3, 5), ALL),
    "cholesky": (lambda a: jnp.linalg.cholesky(positive(a)), (2, 4, 4), ALL),
    "solve": (lambda a: jnp.linalg.solve(a, a[..., :2] + 1), (2, 4, 4), ALL),
    "qr": (lambda a: jnp.matmul(*jnp.linalg.qr(a)), (5, 3), ALL),
    "pivoted qr": (from_pivoted_qr, (4, 3), ALL[:2]),
    "ormqr": (lambda a: linalg.ormqr(a, a[0] / 4, a, transpose=True), (4, 3), ALL[:2]),
    "eigh lower": (lambda a: from_eigh(a, True), (4, 4), ALL),
    "eigh upper": (lambda a: from_eigh(a, False), (4, 4), ALL),
    "svd": (from_svd, (5, 3), ALL[:2]),
    "svd by qr": (lambda a: from_svd(a, algorithm=linalg.SvdAlgorithm.QR), (3, 5), ALL[:2]),
    "eig": (from_eig, (4, 4), ALL[:2]),
    "schur": (from_schur, (4, 4), ALL[:1]),
    "hessenberg": (lambda a: linalg.hessenberg(a)[0], (4, 4), ALL[:1]),
    "tridiagonal": (
        lambda a: jnp.concatenate(linalg.tridiagonal(a, lower=False)[1:]),
        (4, 4),
        ALL[:2],
    ),
    "triangle": (
        lambda a: linalg.triangular_solve(a, a + 1, transpose_a=True, conjugate_a=True),
        (3, 3),
        ALL,
    ),
    "three diagonals": (lambda a: linalg.tridiagonal_solve(*a[:3], a.T), (4, 5), ALL[:2]),
}
# Their results depend on the signs and the order that the library chooses.
OPEN = {
    "lu": linalg.lu,
    "qr": lambda a: linalg.qr(a, pivoting=True),
    "eigh": lambda a: jnp.linalg.eigh(positive(a)),
    "svd": jnp.linalg.svd,
    "eig": linalg.eig,
    "schur": linalg.schur,
    "hessenberg": linalg.hessenberg,
    "tridiagonal": linalg.tridiagonal,
    "in a loop": lambda a: lax.fori_loop(0, 3, lambda _, x: jnp.linalg.eigh(x + a)[1], a),
    "in a branch": lambda a: lax.cond(a.real.sum() < 99, lambda: jnp.linalg.svd(a)[0], lambda: a),
}


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize("name", UNIQUE)
def test_each_spelling_gives_what_jax_computes(hlofuzz, tmp_path, name, dtype):
    function, sizes, platforms = UNIQUE[name]
    a = matrices(dtype, *sizes)
    expected = jax.jit(function)(a)
    for platform in platforms:
        hlofuzz("run", *save(tmp_path, function, a, platform=platform), "--output=out.npz")
        actual = np.load(tmp_path / "out.npz")["arr_0"]
        np.testing.assert_allclose(actual, expected, atol=1e-10, err_msg=platform)


def test_xla_may_choose_signs_and_order_and_all_is_still_decided(hlofuzz, tmp_path):
    files = []
    for name, function in OPEN.items():
        for dtype in [np.float32, np.complex128]:
            files.append(f"{name} {np.dtype(dtype).name}.mlir")
            (tmp_path / files[-1]).write_text(lowered(function, matrices(dtype, 2, 4, 4)).as_text())
    for entry in verdicts(hlofuzz("check", *files, *XLA, "--json")):
        assert entry["decided"] == entry["elements"], entry["file"]


@pytest.mark.parametrize("name", ["qr", "svd", "eig", "schur", "in a loop"])
def test_a_wrong_answer_of_a_library_in_xla_is_found(hlofuzz, tmp_path, plant_in_jaxlib, name):
    plant_in_jaxlib({"library": 1.002})
    case = save(tmp_path, OPEN[name], matrices(np.float32, 4, 4))
    said = hlofuzz("check", *case, *XLA, status=1).stdout
    assert "wrong-result in lapack_" in said and "residual" in said


def test_a_matrix_that_the_library_promises_nothing_for_is_not_decided_by_xla(hlofuzz, tmp_path):
    a = matrices(np.float32, 3, 3)
    a[1, 1] = np.nan
    hlofuzz("check", *save(tmp_path, jnp.linalg.eigh, a), *XLA, status=3)


def test_xla_may_fail_on_a_matrix_that_is_not_positive_definite(hlofuzz, tmp_path):
    case = save(tmp_path, jnp.linalg.cholesky, -np.eye(3, dtype=np.float32))
    assert "9 of 9" in hlofuzz("check", *case, *XLA).stdout


def test_the_tpus_spellings_are_judged_where_xla_expands_them(hlofuzz, tmp_path):
    for function in [jnp.linalg.qr, jnp.linalg.eigh]:
        case = save(tmp_path, function, matrices(np.float32, 4, 4), platform="tpu")
        (entry,) = verdicts(hlofuzz("check", *case, *XLA, "--json"))
        assert entry["decided"] == entry["elements"]


def test_other_programs_of_jax_are_decided_on_xla(hlofuzz, tmp_path):
    x = np.array([0.3, 1, 2.5, 40, -1.5, 7.25], np.float32)
    programs = {
        "special": lambda x: (lax.lgamma(x), lax.digamma(x)),
        "top": lambda x: lax.approx_max_k(x, 2),
        "bits": lambda x: jax.random.bits(jax.random.key(x[3].astype(int), impl="rbg"), (5,)),
        "int4": lambda x: x.astype(jnp.int4) * jnp.int4(3),
    }
    for name, function in programs.items():
        (entry,) = verdicts(
            hlofuzz("check", *save(tmp_path, function, x, suffix=".mlir"), *XLA, "--json")
        )
        assert entry["decided"] >= 0.8 * entry["elements"], name


def test_an_ode_solver_of_jax_runs(hlofuzz, tmp_path):
    times = np.linspace(0, 1, 4)
    case = save(tmp_path, lambda t: odeint(lambda y, _: -y, jnp.ones(1), t), times)
    hlofuzz("run", *case, "--output=out.npz")
    np.testing.assert_allclose(np.load(tmp_path / "out.npz")["arr_0"][:, 0], np.exp(-times), 1e-6)


UNKNOWN = """
  x = s32[9] parameter(0)
  y = s32[9] parameter(1)
  u = s32[9] custom-call(x), custom_call_target="someone_elses"
  ROOT t = tuple(s32[9] add(u, y), s32[9] subtract(x, y))"""


def test_outputs_that_need_no_unknown_op_are_judged_on_xla(hlofuzz, module, plant_in_jaxlib):
    for flags in [XLA, []]:
        (entry,) = verdicts(hlofuzz("check", module(UNKNOWN), *flags, "--json"))
        assert (entry["decided"], entry["elements"]) == (9, 18)
        assert entry["dropped"] == ["outputs of unknown ops"] and "someone_elses" in entry["detail"]
    plant_in_jaxlib({"subtract": "add"})
    assert "output 1 at" in hlofuzz("check", module(UNKNOWN), *XLA, status=1).stdout


def test_a_module_that_cannot_run_can_still_crash_xla(hlofuzz, module, plant_in_jaxlib):
    file = module('x = f32[] parameter(0)\nu = f32[] custom-call(x), custom_call_target="other"')
    hlofuzz("check", file, *XLA, status=3)
    plant_in_jaxlib({"custom-call": "SIGABRT"})
    assert "crash in" in hlofuzz("check", file, *XLA, status=1).stdout


@pytest.mark.parametrize("function", [jnp.linalg.inv, jnp.linalg.eigh])
def test_a_wrong_operand_of_a_library_in_xla_is_found(hlofuzz, tmp_path, plant_in_jaxlib, function):
    a, b = matrices(np.float32, 2, 3, 3)
    case = save(tmp_path, lambda a, b: function(jnp.maximum(a, b)), a, b)
    hlofuzz("check", *case, *XLA)
    plant_in_jaxlib({"maximum": "minimum"})
    assert "in import: an operand of" in hlofuzz("check", *case, *XLA, status=1).stdout


def test_an_answer_of_xla_to_an_unchecked_operand_decides_nothing(hlofuzz, tmp_path):
    # No range bounds the sine of so large an angle.
    case = save(tmp_path, lambda a: jnp.linalg.inv(jnp.sin(a * 1e9)), matrices(np.float32, 3, 3))
    hlofuzz("check", *case, *XLA, status=3)


def test_xla_may_flush_a_subnormal_pivot(hlofuzz, tmp_path):
    a, b = np.diag(np.float32([1, 1e-39])), np.float32([[1], [0]])
    case = save(tmp_path, lambda a, b: linalg.triangular_solve(a, b, left_side=True), a, b)
    hlofuzz("check", *case, *XLA, status=(0, 3))
