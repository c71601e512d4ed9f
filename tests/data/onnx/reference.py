"""Prints onnxruntime.json: what onnxruntime gives for the models beside this file, on three samples each."""

import json
import pathlib

import numpy
import onnxruntime

FOLDER = pathlib.Path(__file__).parent


def case(path: pathlib.Path) -> dict[str, list[float]]:
    session = onnxruntime.InferenceSession(path)
    (given,) = session.get_inputs()
    shape = [size if isinstance(size, int) else 1 for size in given.shape]
    random = numpy.random.default_rng(1)
    inputs: list[float] = []
    outputs: list[float] = []
    for reach in (1, 4, 64):
        sample = (random.integers(-16, 17, shape) * reach / 16).astype(numpy.float32)
        inputs += sample.ravel().tolist()
        for output in session.run(None, {given.name: sample}):
            if output.dtype == numpy.float32:  # The others are labels.
                outputs += [float(f"{value:.8g}") for value in output.ravel()]
    return {"inputs": inputs, "outputs": outputs}


paths = [path for path in sorted(FOLDER.glob("exports/*.onnx")) if path.stem != "qdq_int8"]
paths += [FOLDER / "har_cnn.onnx", FOLDER / "sensor.onnx"]
lines = [f'  "{path.relative_to(FOLDER)}": {json.dumps(case(path))}' for path in paths]
print(f'{{"version": "{onnxruntime.__version__}", "models": {{\n' + ",\n".join(lines) + "\n}}")
