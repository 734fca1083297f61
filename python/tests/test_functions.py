import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import warpsmith as ws
from warpsmith._server import SERVER

SAXPY = Path("examples/saxpy.sm_86.cubin").read_bytes()
TEXT = ws.disassemble(SAXPY)
NO_WAIT = TEXT.replace("B--2---", "B------")
X, Y = np.arange(100, dtype=np.float32), np.ones(100, dtype=np.float32)


def test_text_gives_the_bytes_back():
    assert ws.assemble(TEXT) == SAXPY


def test_a_hazard_is_a_finding_a_warning_and_a_fault():
    assert ws.check(SAXPY) == []
    [finding] = ws.check(NO_WAIT)
    assert (finding.rule, "FFMA" in NO_WAIT.splitlines()[finding.line - 1]) == ("wait-raw", True)
    with pytest.raises(AssertionError, match=f"^code:{finding.line}:|\ncode:{finding.line}:"):
        ws.assert_safe(NO_WAIT)
    with pytest.warns(ws.SassWarning, match="scoreboard 2"):
        cubin = ws.assemble(NO_WAIT)
    with pytest.raises(ws.Error):
        ws.assemble(NO_WAIT, strict=True)
    with pytest.raises(ws.Error, match="scoreboard"):
        ws.run(cubin, 100, 2.0, X, Y, grid=1, block=128)


def test_bad_input_has_its_place():
    with pytest.raises(ws.Error, match=r"^input:\d+:\d+: error") as raised:
        ws.assemble(TEXT.replace("FFMA", "FFMAA"))
    assert raised.value.diagnostics[0]["at"]["source"].count("FFMAA") == 1
    with pytest.raises(ws.Error, match="--help"):
        ws.list("--help")


def test_diff_and_prove():
    renamed, other = TEXT.replace("R7", "R6"), TEXT.replace("FFMA", "FFMA.RZ")
    assert not ws.diff(SAXPY, TEXT)
    assert ws.diff(SAXPY, renamed).kernels[0].aspects == ("registers",)
    ws.assert_same(SAXPY, renamed, ignore=["registers"])
    with pytest.raises(AssertionError, match=r"\+ .*FFMA\.RZ"):
        ws.assert_same(SAXPY, other)
    assert ws.prove(SAXPY, renamed)
    proof = ws.prove(SAXPY, other)
    assert not proof
    assert "FFMA.RZ" in [cited.text.split()[0] for cited in proof.verdicts[0].reason.new]
    with pytest.raises(AssertionError, match=r"FFMA\.RZ"):
        ws.assert_equivalent(SAXPY, other)


def test_run_gives_new_arrays_and_counts_for_perf():
    ran = ws.run(
        SAXPY, 100, 0.5, X[::-1], Y.reshape(10, 10), grid=2, block=(64, 1), counts=True, sanitize=True
    )
    assert np.array_equal(ran.arrays[1], (0.5 * X[::-1] + 1).reshape(10, 10))
    assert (Y == 1).all()
    [estimate] = ws.perf(SAXPY, counts=ran.counts, grid=2, block=64, sms=1)
    assert (estimate.occupancy.blocks, estimate.launch.cycles > 0) == (16, True)


def test_a_shape_is_a_number_or_several():
    assert ws.perf(SAXPY, block=(16, 16)) == ws.perf(SAXPY, block=256) != ws.perf(SAXPY, block=16)
    ran = ws.run(SAXPY, 100, 2.0, X, Y, grid=np.int64(2), block=np.array([64, 1, 1]))
    assert np.array_equal(ran.arrays[1], 2 * X + Y)


def test_a_wrong_argument_is_named_in_the_callers_terms():
    with pytest.raises(ws.Error, match=r"^error: .*argument 2 has 8 bytes.*\nhint"):
        ws.run(SAXPY, 100, np.float64(2), X, Y, grid=1, block=128)
    with pytest.raises(TypeError, match="argument 2 is a str"):
        ws.run(SAXPY, 100, "2", X, Y, grid=1, block=128)
    with pytest.raises(ValueError, match="step of 1"):
        ws.assert_contains(SAXPY, "LDG", range(1, 9, 2))


def test_one_array_twice_is_one_buffer():
    before, after = ws.run(SAXPY, np.int32(100), np.float32(2), X, X, grid=1, block=128).arrays
    assert np.array_equal(before, 3 * X) and np.array_equal(after, 3 * X)
    with pytest.raises(ValueError, match="overlaps"):
        ws.run(SAXPY, 10, 2.0, X, X[1:], grid=1, block=32)
    with pytest.raises(ws.Error):
        ws.run(SAXPY, 2**40, 2.0, X, Y, grid=1, block=32)


def test_a_tensor_core_gemm_agrees_with_numpy():
    random = np.random.default_rng(1)
    a, b = (random.integers(-4, 5, shape).astype(np.float16) for shape in [(128, 160), (160, 128)])
    c = np.zeros((128, 128), np.float32)
    ran = ws.run("examples/tensor/gemm_cp_async.sm_80.cubin", a, b, c, 128, 160, grid=(2, 2), block=128)
    assert np.array_equal(ran.arrays[2], a.astype(np.float32) @ b.astype(np.float32))


def test_a_tensor_map_is_in_the_order_of_its_array():
    a, b = np.random.default_rng(2).integers(-4, 5, (2, 128, 160)).astype(np.float16)
    maps = ws.TensorMap(a, (128, 32), swizzle=64), ws.TensorMap(b, (64, 32), swizzle=64)
    c = np.zeros((128, 128), np.float32)
    ran = ws.run("examples/tensor/gemm_wgmma.sm_90a.cubin", *maps, c, 128, 160, grid=2, block=384)
    assert np.array_equal(ran.arrays[2], a.astype(np.float32) @ b.astype(np.float32).T)


def test_one_process_serves_every_call_and_is_replaced_if_it_dies():
    ws.list(SAXPY)
    process = SERVER._process
    opened = len(os.listdir(f"/proc/{process.pid}/fd"))
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda opcode: len(ws.match(SAXPY, opcode)), ["LDG", "STG"] * 10))
    assert counts == [2, 1] * 10
    assert SERVER._process is process
    assert len(os.listdir(f"/proc/{process.pid}/fd")) == opened
    process.kill()
    process.wait()
    assert ws.list(SAXPY)[0].name == "saxpy"


def test_without_node_it_says_how_to_get_it():
    program = [sys.executable, "-c", "import warpsmith; warpsmith.list(b'')"]
    result = subprocess.run(program, env={"PATH": ""}, capture_output=True, text=True, check=False)
    assert re.search(r"NodeNotFound: .*Node\.js 20\.19.*nodejs\.org", result.stderr)
