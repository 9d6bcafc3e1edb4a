"""Signals, forks, and the `spirula` command. Each test has a process of its own."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spirula
from files import ENDLESS, EXAMPLES

COMMAND = Path(sys.executable).with_name("spirula")


def slow_graph(products: int) -> str:
    matrix, zero = "tensor<1x256x256xf32>", "tensor<1xf32>"
    steps = (
        f"%m{n + 1} = tosa.matmul %m{n}, %m0, %zero, %zero : ({matrix}, {matrix}, {zero}, {zero}) -> {matrix}"
        for n in range(products)
    )
    return f"""func.func @main(%m0: {matrix}) -> {matrix} {{
      %zero = "tosa.const"() <{{values = dense<0.0> : {zero}}}> : () -> {zero}
      {" ".join(steps)}
      return %m{products} : {matrix}
    }}"""


def python(script: str, text: str) -> str:
    """What a script prints, which finds a text as `module`."""
    start = "import os, signal, sys, threading, numpy as np, spirula\nmodule = spirula.parse(sys.stdin.read())\n"
    done = subprocess.run(
        [sys.executable, "-c", start + script], input=text, capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (ENDLESS, "buffers={'0.0': np.int32([1])}"),
        (ENDLESS, "buffers={'0.0': np.int32([1])}, check=True"),
        # The calling thread ends its own workgroup, and has to wait for another thread.
        (ENDLESS, "buffers={'0.0': np.int32([2000, 1])}, groups=2"),
        (slow_graph(20_000), "inputs=[np.zeros((1, 256, 256), 'f4')]"),
    ],
    ids=["kernel", "checked", "other thread", "graph"],
)
def test_another_thread_runs_meanwhile_and_ctrl_c_stops_a_run(text: str, options: str) -> None:
    script = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    module.run({options})
except KeyboardInterrupt:
    print("stopped")
"""
    assert python(script, text) == "stopped\n"


def test_a_forked_process_runs_a_graph() -> None:
    script = """
run = lambda: module.run(inputs=[np.ones((1, 256, 256), "f4")]).outputs[0].max()
run()
if os.fork() == 0:
    signal.alarm(60)
    print(run())
else:
    os.wait()
"""
    assert python(script, slow_graph(1)) == "256.0\n"


@pytest.mark.parametrize("command", [[str(COMMAND)], [sys.executable, "-m", "spirula"]])
def test_the_command(command: list[str]) -> None:
    def run(*words: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([*command, *words], cwd=EXAMPLES, capture_output=True, check=False)

    module = spirula.load(EXAMPLES / "relu.spv")
    assert run("--version").stdout.decode() == f"spirula {spirula.__version__}\n"
    assert json.loads(run("info", "--format=json", "relu.spv").stdout) == module.info()
    assert run("opt", "--emit=spirv", "relu.spv").stdout == module.binary()
    assert [run(*words).returncode for words in (["check", "relu.spv"], ["check", "relu.comp"], ["chek"])] == [0, 1, 2]


def test_ctrl_c_stops_the_command(tmp_path: Path) -> None:
    np.save(tmp_path / "odd.npy", np.int32(1))
    words = [str(COMMAND), "run", "-", "--buffer=0.0=odd.npy", "--timeout=60"]
    # A job in the background ignores Ctrl-C, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(words, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        assert process.stdin
        # More than a pipe holds, so the command itself has started once this is written.
        process.stdin.write(ENDLESS.encode() + b"\n" * (1 << 20))
        process.stdin.close()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
