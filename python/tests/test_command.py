"""The command, the examples in the docs, and `translate`."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cu2cl

CHECKOUT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("cu2cl")
FILL = "template <class T> __global__ void fill(T* out) { *out = VALUE; }"


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_print_what_their_comments_say(page: str) -> None:
    code = "".join(re.findall(r"```python\n(.*?)```", (CHECKOUT / page).read_text(), re.DOTALL))
    expected = re.findall(r"^ *print\(.*\)  # (.*)$", code, re.MULTILINE)
    assert expected and run(sys.executable, "-c", code).splitlines() == expected


def test_the_example_host() -> None:
    assert run(sys.executable, CHECKOUT / "examples/pyopencl/spike.py") == "0 1 4 6 4 1 0\n"


def test_the_command_translates_and_has_exit_statuses() -> None:
    assert "__kernel void" in run(COMMAND, CHECKOUT / "examples/vector_add.cu")
    assert run(sys.executable, "-m", "cu2cl", "--version") == f"cu2cl {cu2cl.__version__}\n"
    for word, status in [("missing.cu", 1), ("--no-such-option", 2)]:
        assert (
            subprocess.run([COMMAND, word], capture_output=True, check=False).returncode == status
        )


def test_cc_and_a_toolkit_build_programs(tmp_path: Path) -> None:
    source, program, toolkit = tmp_path / "app.cu", tmp_path / "app", tmp_path / "a toolkit"
    source.write_text(
        '#include <stdio.h>\n__global__ void k(int n) { printf("%d\\n", n); }\n'
        "int main() { k<<<1, 1>>>(42); return cudaDeviceSynchronize(); }"
    )
    run(COMMAND, "cc", source, "-o", program)
    assert run(program) == "42\n"
    run(COMMAND, "toolkit", toolkit)
    program.unlink()
    words: list[str | Path] = [toolkit / "bin/nvcc", "-v", source, "-o", program]
    built = subprocess.run(words, check=True, capture_output=True, text=True)
    assert f"#$ TOP={toolkit.resolve()}\n" in built.stderr and run(program) == "42\n"


def test_translating_needs_no_opencl() -> None:
    code = "import sys, cu2cl; cu2cl.translate('__global__ void k() {}'); print(*sys.modules)"
    assert not {"numpy", "pyopencl"} & set(run(sys.executable, "-c", code).split())


def test_options_have_the_commands_spellings_and_nvccs(tmp_path: Path) -> None:
    (tmp_path / "value.h").write_text("#define VALUE (__CUDA_ARCH__ == 800 ? BASE : missing)")
    translation = cu2cl.translate(
        '#include "value.h"\nconst int missing = 0;\n' + FILL,
        options="-DBASE=1234 -arch=sm_80 -O3 --target nvidia",
        include_dirs=[tmp_path],
        name_expressions=["fill<int>"],
    )
    assert "1234" in translation.opencl and translation.manifest["target"] == "nvidia"
    assert tmp_path / "value.h" in translation.dependencies


@pytest.mark.parametrize(
    "option", ["--no-such", "--manifest=m.json", "-E", "other.cu", "--help", "--keep-going"]
)
def test_other_options_are_refused(option: str) -> None:
    with pytest.raises(ValueError, match=option.split("=")[0]):
        cu2cl.translate("__global__ void k() {}", options=[option])


def test_errors_are_exceptions_and_warnings_are_warnings() -> None:
    with pytest.raises(cu2cl.TranslationError, match="fill.cu:1:58") as raised:
        cu2cl.translate(FILL, name="fill.cu", name_expressions=["fill<int>"])
    (error,) = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (error.code, error.location) == ("undeclared", cu2cl.Location("fill.cu", 1, 58, 63))
    with pytest.warns(
        cu2cl.TranslationWarning, match="(?s)no-instance.*name_expressions"
    ) as caught:
        cu2cl.translate(FILL + "__global__ void k() {}", options=["-DVALUE"])
    assert caught[0].filename == __file__
