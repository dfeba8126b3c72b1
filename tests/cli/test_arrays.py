import io
import zipfile

import ml_dtypes
import numpy as np
import pytest

PAIR = "x.1 = f32[2,3] parameter(0)\nscale = f32[2,3] parameter(1)\nr = subtract(x.1, scale)"
X = np.arange(6, dtype=np.float32).reshape(2, 3)
Y = X * X

TYPES = {
    "pred": np.bool_,
    "s8": np.int8,
    "s64": np.int64,
    "u16": np.uint16,
    "u32": np.uint32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8e4m3fn": ml_dtypes.float8_e4m3fn,
    "f8e5m2": ml_dtypes.float8_e5m2,
    "f64": np.float64,
    "c64": np.complex64,
}


@pytest.fixture
def result(hlofuzz, tmp_path):
    def run(file):
        hlofuzz("run", file, "--inputs=in.npz", "--output=out.npz")
        with np.load(tmp_path / "out.npz") as arrays:
            return [arrays[f"arr_{i}"] for i in range(len(arrays.files))]

    return run


@pytest.mark.parametrize(
    "save",
    [
        lambda f: np.savez(f, X, Y),
        lambda f: np.savez_compressed(f, X, Y),
        lambda f: np.savez(f, np.asfortranarray(X), Y.astype(">f4")),
        lambda f: np.savez(f, scale=Y, x=X),
        lambda f: np.savez(f, X, scale=Y),
        lambda f: np.savez(f, second_in_the_alphabet=X, first_in_the_alphabet=Y),
    ],
)
def test_inputs_as_numpy_saves_them(module, result, tmp_path, save):
    save(tmp_path / "in.npz")
    np.testing.assert_array_equal(result(module(PAIR)), [X - Y])


@pytest.mark.parametrize("name", TYPES)
def test_each_type_goes_in_and_out(module, result, tmp_path, name):
    array = X.astype(TYPES[name])
    np.savez(tmp_path / "in.npz", array)
    (got,) = result(
        module(f"x = {name}[2,3]{{0,1}} parameter(0)\nr = transpose(x), dimensions={{1,0}}")
    )
    assert (got.shape, got.tobytes()) == ((3, 2), array.T.tobytes())


def test_tuples_are_flattened_depth_first(module, result, tmp_path):
    arrays = [np.int32(i) for i in range(12)]
    np.savez(tmp_path / "in.npz", *arrays)
    assert result(module(f"t = (({', '.join(['s32[]'] * 11)}), s32[]) parameter(0)")) == arrays


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (lambda f: np.savez(f, X), "no array for parameter 1 (%scale)"),
        (lambda f: np.savez(f, X, Y, Y), "takes 2 arrays, and the file has 3"),
        (lambda f: np.savez(f, X, Y.T), "parameter 1 (%scale): it is f32[3,2], not f32[2,3]"),
        (lambda f: np.savez(f, X.astype(float), Y), "parameter 0 (%x.1): it is f64[2,3], not f32"),
        (lambda f: np.savez(f, x=X, scael=Y), "no parameter is named scael"),
        (lambda f: np.savez(f, X, x=X), "are for parameter 0 (%x.1)"),
        (lambda f: np.savez(f, X, X.astype(object)), "parameter 1 (%scale): it is dtype 'O'"),
        (lambda f: f.write_text("1 2 3"), "cannot open it as an .npz file"),
    ],
)
def test_wrong_inputs_name_the_parameter(hlofuzz, module, tmp_path, save, message):
    save(tmp_path / "in.npz")
    assert message in hlofuzz("run", module(PAIR), "--inputs=in.npz", status=2).stderr


def test_an_npy_file_is_told_from_an_npz(hlofuzz, module, tmp_path):
    np.save(tmp_path / "in.npy", X)
    message = hlofuzz("run", module(PAIR), "--inputs=in.npy", status=2).stderr
    assert "it is an .npy file" in message and "np.savez(" in message


def test_inputs_may_be_standard_input(shell, module, tmp_path):
    module("a = s32[] parameter(0)")
    np.savez(tmp_path / "in.npz", np.int32(7))
    assert shell("hlofuzz run m.hlo --inputs - <in.npz") == "s32[] 7\n"
    assert shell("cat in.npz | hlofuzz run m.hlo --inputs -") == "s32[] 7\n"


@pytest.mark.parametrize(("saved", "wanted"), [("f8e4m3fn", "f8e5m2"), ("f8e5m2", "f8e4m3fn")])
def test_one_f8_type_is_not_read_as_the_other(hlofuzz, module, tmp_path, saved, wanted):
    array = X.astype(TYPES[saved])
    np.savez(tmp_path / "in.npz", array)
    other = module(f"x = {wanted}[2,3] parameter(0)", "other.hlo")
    assert f"it is {saved}" in hlofuzz("run", other, "--inputs=in.npz", status=2).stderr
    # Plain bytes could be either.
    np.savez(tmp_path / "raw.npz", array.view("V1"))
    hlofuzz("run", other, "--inputs=raw.npz")
    # What hlofuzz writes, it reads.
    own = module(f"x = {saved}[2,3] parameter(0)")
    hlofuzz("run", own, "--inputs=in.npz", "--output=out.npz")
    assert "{{0, 1, 2}, {3, 4, 5}}" in hlofuzz("run", own, "--inputs=out.npz").stdout
    hlofuzz("run", other, "--inputs=out.npz", status=2 if saved == "f8e4m3fn" else 0)


def test_f8e5m2_as_the_first_release_wrote_it(hlofuzz, module, tmp_path):
    npy = io.BytesIO()
    np.save(npy, X.astype(TYPES["f8e5m2"]))
    with zipfile.ZipFile(tmp_path / "in.npz", "w") as archive:
        archive.writestr("arr_0.npy", npy.getvalue().replace(b"'<f1'", b"'<V1'"))
        archive.infolist()[0].external_attr = 0
    done = hlofuzz("run", module("x = f8e5m2[2,3] parameter(0)"), "--inputs=in.npz")
    assert "{{0, 1, 2}, {3, 4, 5}}" in done.stdout


@pytest.mark.parametrize("count", [65_535, 70_000])
def test_more_arrays_than_a_zip_file_can_count(hlofuzz, module, tmp_path, count):
    file = module(f"t = ({','.join(['s32[]'] * count)}) parameter(0)")
    np.savez(tmp_path / "in.npz", *np.arange(count, dtype=np.int32))
    hlofuzz("run", file, "--inputs=in.npz", "--output=out.npz")
    with np.load(tmp_path / "out.npz") as arrays:
        assert (len(arrays.files), arrays[f"arr_{count - 1}"]) == (count, count - 1)
    printed = hlofuzz("run", file, "--inputs=out.npz").stdout
    assert printed.splitlines() == [f"s32[] {i}" for i in range(count)]


def test_damaged_data_are_refused(hlofuzz, module, tmp_path):
    file = tmp_path / "in.npz"
    np.savez(file, X, Y)
    file.write_bytes(file.read_bytes().replace(Y.tobytes(), X.tobytes()))
    assert "damaged" in hlofuzz("run", module(PAIR), "--inputs", file, status=2).stderr


def test_the_output_never_replaces_the_inputs(hlofuzz, module, tmp_path):
    np.savez(tmp_path / "in.npz", X, Y)
    hlofuzz("run", module(PAIR), "--inputs=in.npz", "--output=./in.npz", status=2)
    assert len(np.load(tmp_path / "in.npz").files) == 2
