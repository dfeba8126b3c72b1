"""The Python package, as pip installs it from a wheel."""

import json
import os
import re
import subprocess
import sys
import textwrap
from importlib.metadata import version
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BINARY = ROOT / "build" / "release" / "hlofuzz"
HEAD = "import hlofuzz, jax, jax.numpy as jnp, numpy as np\nfrom hlofuzz import Options\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder outside the checkout, into which the wheel is installed."""
    folder = tmp_path_factory.mktemp("package")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    binary = f"--config-settings=cmake.define.HLOFUZZ_BINARY={BINARY}"
    build = ["wheel", "--no-deps", "--no-build-isolation", binary, f"--wheel-dir={folder}", ROOT]
    subprocess.run(pip + build, check=True)
    (wheel,) = folder.glob("*-py3-none-*.whl")
    subprocess.run([*pip, "install", "--no-deps", f"--target={folder}/site", wheel], check=True)
    return folder / "site"


@pytest.fixture
def python(site, tmp_path):
    """Runs Python with the package in the test's folder. A `program` is saved as program.py."""

    def run(*arguments, program=None, status=0):
        if program is not None:
            (tmp_path / "program.py").write_text(HEAD + textwrap.dedent(program))
        path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
        done = subprocess.run(
            [sys.executable, *(arguments or ["program.py"])],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == status, done.stdout[-4000:]
        return done.stdout

    return run


@pytest.fixture
def wrong_xor(plant_in_jaxlib):
    plant_in_jaxlib({"stablehlo-op": ["xor", "or"], "xor": "or"})


def test_the_readme_finds_a_bug_and_clears_a_right_function(python, tmp_path):
    readme = (ROOT / "README.md").read_text()
    example, shown = re.search(r"```python\n(.*?)```.*?```\n(.*?)```", readme, re.DOTALL).groups()
    assert example.count("\n") == 5
    (tmp_path / "example.py").write_text(
        example + example.split("\n")[-2].replace(", 8))", ", 7))")
    )
    printed = python("example.py")
    # Its report's folder and the version of jaxlib vary.
    assert printed.splitlines()[:4] == shown.splitlines()[:4]
    assert "agrees on 24 of 24 elements" in printed
    (report,) = tmp_path.glob("findings/*/report.md")
    assert "lax.dynamic_update_slice(" in report.read_text().split("```")[1]


def test_the_walk_through_of_a_wrong_answer(python, tmp_path):
    page = (ROOT / "docs" / "wrong-answer.md").read_text()
    printed = python(program=re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    jaxlib, verdict = re.search(r"jaxlib (\S+) gives `(.*?)`", page).groups()
    if version("jaxlib") != jaxlib:
        assert re.match("jit_f: (agrees|wrong-result)", printed)
        return
    assert verdict in printed and "XLA_FLAGS='--xla_disable_hlo_passes=algsimp'" in printed
    (script,) = tmp_path.glob("findings/*/repro_jax.py")
    assert script.read_text().count("lax.") == 2


def test_the_command_uses_the_python_that_it_came_with(site, module, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    file = module("x = s32[2] parameter(0)\nr = negate(x)")
    done = subprocess.run(
        [site / "bin/hlofuzz", "check", file, "--target=xla"], capture_output=True
    )
    assert (done.returncode, b"agrees" in done.stdout) == (0, True), done.stderr
    assert (site / "hlofuzz" / "py.typed").exists()


def test_the_options_are_the_flags_of_check():
    generated = subprocess.check_output(
        [sys.executable, ROOT / "scripts/generate_options.py", BINARY]
    )
    assert generated == (ROOT / "python/hlofuzz/_options.py").read_bytes()


def test_a_function_is_taken_as_it_is(python):
    python(
        program="""
        weights = jnp.arange(12.0).reshape(3, 4)

        def model(params, key, unused, *, mode, options):
            noise = jax.random.bits(key, (2, 4), jnp.uint8) + options
            y = params["x"].astype(jnp.float32) @ weights * params["scale"]
            jax.debug.print("{}", y, ordered=True)
            return {"y": getattr(jnp, mode)(y), "more": [noise, jax.random.split(key)]}

        params = {"x": jnp.ones((2, 3), jnp.bfloat16), "scale": 0.5}
        key = jax.random.key(1)
        result = hlofuzz.assert_agrees(model, params, key, np.ones(9), mode="tanh", options=3)
        assert (result.elements, result.not_tested.count("callbacks")) == (20, 1), result

        update = jax.jit(lambda n, x, *, by: x[:] + n * by, static_argnums=0, static_argnames="by",
                         donate_argnums=1)
        x = jnp.arange(4)
        assert hlofuzz.check(update, 2, x, by=3).not_tested == ()
        assert not x.is_deleted()
        assert hlofuzz.assert_agrees(jax.grad(jax.jit(jnp.sin)), 1.0).elements == 1

        class Model:
            @jax.jit(static_argnums=0, compiler_options={"optimization_level": "O1"})
            def apply(self, x):
                return x + 1

        assert hlofuzz.check(Model().apply, x).not_tested == ("option optimization_level",)
        # Only a static number can be a size.
        assert hlofuzz.assert_agrees(lambda n, x: jnp.zeros(n) + x, 5, np.float64(1)).elements == 5
        """
    )


def test_a_finding_has_the_names_of_the_program(python, wrong_xor):
    printed = python(
        program="""
        def step(x, y):
            right = x + y
            wrong = x ^ y  # <b>
            return {"right": right, "state": [wrong * 2]}

        x = np.arange(6, dtype=np.int32)
        result = hlofuzz.check(step, x, x, options=Options(out="found", reduce=False))
        (finding,) = result.findings
        assert (result.verdict, finding.output) == ("finding", "result['state'][0]"), result
        assert finding.place.code == "wrong = x ^ y  # <b>"
        assert finding.folder.parent.name == "found"
        assert "&lt;b&gt;" in result._repr_html_() and "# <b>" not in result._repr_html_()
        open("known.txt", "w").write(finding.cause)
        assert hlofuzz.check(step, x, x, options=Options(known="known.txt")).findings == ()
        hlofuzz.assert_agrees(step, x, x, options=Options(reduce=False))
        """,
        status=1,
    )
    assert "AssertionError: jit_step: wrong-result" in printed
    assert re.search(r"result\['state'\]\[0\] at \[1\] is 2.*\n.*program.py:6", printed)


def test_a_result_from_elsewhere_is_judged_and_bad_options_are_refused(python):
    python(
        program="""
        f = lambda x: {"a": jnp.sin(x), "b": x * 2}
        x = np.linspace(0, 1, 8, dtype=np.float32)
        assert hlofuzz.check(f, x, options=Options(actual=f(x))).verdict == "agrees"
        wrong = hlofuzz.check(f, x, options=Options(actual=f(x) | {"b": x * 3}))
        assert wrong.findings[0].output == "result['b']", wrong
        coarse = x.astype(jnp.bfloat16).astype(np.float32)
        from_tpu = hlofuzz.check(jnp.dot, x, x, options=Options(actual=coarse @ coarse))
        assert "if the device's dots use bf16" in str(from_tpu), from_tpu
        unknown = lambda x: jax.pure_callback(np.sin, x, x)
        assert hlofuzz.check(unknown, x).verdict == "unjudged"
        try:
            hlofuzz.check(f, x, options=Options(min_decided=7))
        except hlofuzz.Error as error:
            assert "--min-decided: 7 is not a share" in str(error)
        else:
            raise AssertionError
        """
    )


TESTS = """
import pytest

@pytest.fixture
def x():
    return jax.jit(lambda: jnp.arange(4))()

@pytest.mark.parametrize("repeat", range(2))
def test_right(x, repeat):
    assert jax.jit(lambda x: x + 1, donate_argnums=0)(x).shape == (4,)

def test_wrong_only_on_its_arguments(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("subprocess.run", None)
    jax.jit(lambda x: x ^ 1)(np.int32(1))

def test_right_on_its_arguments():
    jax.jit(lambda x: x ^ 2)(np.int32(1))

def test_never_run():
    jax.jit(lambda x: x * 7).lower(1).compile()
"""


@pytest.mark.parametrize("workers", [0, 1])
def test_pytest_fails_the_test_that_ran_a_wrong_program(python, wrong_xor, workers, tmp_path):
    pytest_ = ["-m", "pytest", "program.py", f"-n{workers}", "--hlofuzz-flags=--no-reduce"]
    printed = python(*pytest_, "--hlofuzz", program=TESTS, status=1)
    assert re.findall(r"FAILED program.py::(\w+)", printed) == ["test_wrong_only_on_its_arguments"]
    assert "5 distinct programs: 3 agree, 1 with a finding, 0 unjudged, 1 left out" in printed
    assert "1 left out: it was compiled, but never run" in printed
    assert len(list(tmp_path.glob("findings/*/report.md"))) == 1


def test_pytest_counts_what_it_had_no_time_for_and_does_nothing_unless_asked(python, wrong_xor):
    printed = python("-m", "pytest", "program.py", "--hlofuzz", "--hlofuzz-time=0", program=TESTS)
    assert "0 agree" in printed and "left out: the time ran out" in printed
    assert "distinct programs" not in python("-m", "pytest", "program.py")
    assert "--no-such is no flag" in python(
        "-m", "pytest", "--hlofuzz", "--hlofuzz-flags=--no-such", status=4
    )


def test_a_script_is_run_as_python_would_and_checked(python, tmp_path, wrong_xor):
    (tmp_path / "script.py").write_text(
        "import os, sys\n"
        "os.environ['JAX_ENABLE_X64'] = '1'\n"
        "import jax\n"
        "print(__name__, jax.jit(lambda x: x ^ 1)(int(sys.argv[1])).dtype)\n"
        "sys.exit(int(sys.argv[2]))\n"
    )
    run = ["-m", "hlofuzz", "--flags=--no-reduce", "script.py"]
    printed = python(*run, "2", "5", status=5)
    assert "__main__ int64" in printed and "1 distinct programs: 1 agree" in printed
    assert "script.py:4" in python(*run, "1", "0", status=1)
    (finding,) = tmp_path.glob("findings/*/finding.json")
    assert json.loads(finding.read_text())["kind"] == "wrong-result"
