#!/usr/bin/env python3
"""Writes ResNet-18, with the published weights of timm/resnet18.a1_in1k, as a float `tosa` model.

usage: resnet18.py MODEL.mlir [WEIGHTS.safetensors]

It needs `pip install numpy safetensors huggingface_hub`, and downloads the weights (47 MB) unless it is given them.
The model takes an image of 1x224x224x3 floats from 0 to 1, and gives ImageNet's 1,000 scores and the best class.
"""

import sys
from collections import namedtuple

import numpy
from safetensors.numpy import load_file

MEAN, DEVIATION, EPSILON = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225], 1e-5


class Tensor(namedtuple("Tensor", "name shape element")):
    def __str__(self):
        return f"tensor<{'x'.join(map(str, self.shape))}x{self.element}>"


def sizes(**lists):
    return ", ".join(f"{name} = array<i64: {', '.join(map(str, values))}>" for name, values in lists.items())


class Model:
    def __init__(self, weights):
        self.weights, self.lines = weights, []
        self.zero = self.constant([0])

    def define(self, text, shape, element="f32"):
        result = Tensor(f"%{len(self.lines)}", tuple(shape), element)
        self.lines.append(f"  {result.name} = {text} -> {result}")
        return result

    def constant(self, values):
        values = numpy.asarray(values, "<f4")
        dense = f'dense<"0x{values.tobytes().hex()}"> : {Tensor("", values.shape, "f32")}'
        return self.define(f'"tosa.const"() <{{values = {dense}}}> : ()', values.shape)

    def op(self, name, operands, settings="", shape=None, element="f32"):
        names, types = ", ".join(x.name for x in operands), ", ".join(map(str, operands))
        return self.define(f"tosa.{name} {names} {{{settings}}} : ({types})", shape or operands[0].shape, element)

    @staticmethod
    def window(x, kernel, stride):
        """The result's size and the padding. TOSA wants the last window to end exactly where the padding does."""
        before = kernel // 2
        size = (x.shape[1] + 2 * before - kernel) // stride + 1
        return size, [before, (size - 1) * stride + kernel - before - x.shape[1]] * 2

    def convolve(self, x, weight, bias, stride=1):
        size, pad = self.window(x, weight.shape[2], stride)
        if pad[1] < 0:  # The last row and column are never read.
            x = self.crop(x, x.shape[1] + pad[1])
            pad = [pad[0], 0] * 2
        operands = [x, self.constant(weight.transpose(0, 2, 3, 1)), self.constant(bias), self.zero, self.zero]
        settings = "acc_type = f32, " + sizes(pad=pad, stride=[stride] * 2, dilation=[1, 1])
        return self.op("conv2d", operands, settings, (1, size, size, len(bias)))

    def crop(self, x, size):
        shape, name = (1, size, size, x.shape[3]), f"%crop{len(self.lines)}"
        for part, values in ("start", [0] * 4), ("size", list(shape)):
            self.lines.append(
                f"  {name}_{part} = tosa.const_shape {{values = dense<{values}> : tensor<4xindex>}} : () -> !tosa.shape<4>"
            )
        return self.define(
            f"tosa.slice {x.name}, {name}_start, {name}_size : ({x}, !tosa.shape<4>, !tosa.shape<4>)", shape
        )

    def layer(self, x, convolution, norm, stride=1):
        """A convolution, with its batch normalization folded into the weights."""
        part = lambda name: self.weights[f"{norm}.{name}"].astype(numpy.float64)
        scale = part("weight") / numpy.sqrt(part("running_var") + EPSILON)
        weight = self.weights[f"{convolution}.weight"] * scale[:, None, None, None]
        return self.convolve(x, weight, part("bias") - part("running_mean") * scale, stride)

    def relu(self, x):
        return self.op("clamp", [x], "min_val = 0.0 : f32, max_val = 0x7F800000 : f32")

    def block(self, x, name, stride):
        y = self.relu(self.layer(x, f"{name}.conv1", f"{name}.bn1", stride))
        y = self.layer(y, f"{name}.conv2", f"{name}.bn2")
        if stride > 1:
            x = self.layer(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return self.relu(self.op("add", [x, y]))

    def text(self):
        image = Tensor("%image", (1, 224, 224, 3), "f32")
        no_shift = self.define('"tosa.const"() <{values = dense<0> : tensor<1xi8>}> : ()', [1], "i8")
        x = self.op("sub", [image, self.constant([[[MEAN]]])])
        x = self.op("mul", [x, self.constant(1 / numpy.array([[[DEVIATION]]])), no_shift])
        x = self.relu(self.layer(x, "conv1", "bn1", 2))
        size, pad = self.window(x, 3, 2)
        x = self.op("max_pool2d", [x], sizes(kernel=[3, 3], stride=[2, 2], pad=pad), (1, size, size, 64))
        for stage in range(1, 5):
            x = self.block(self.block(x, f"layer{stage}.0", 1 if stage == 1 else 2), f"layer{stage}.1", 1)
        settings = "acc_type = f32, " + sizes(kernel=[7, 7], stride=[1, 1], pad=[0] * 4)
        x = self.op("avg_pool2d", [x, self.zero, self.zero], settings, (1, 1, 1, 512))
        scores = self.convolve(x, self.weights["fc.weight"][:, :, None, None], self.weights["fc.bias"])
        best = self.op("argmax", [scores], "axis = 3 : i32", (1, 1, 1), "i32")
        return "\n".join(
            [
                f"func.func @main(%image: {image}) -> ({scores}, {best}) {{",
                *self.lines,
                f"  return {scores.name}, {best.name} : {scores}, {best}",
                "}",
                "",
            ]
        )


def published_weights():
    from huggingface_hub import hf_hub_download

    return hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    text = Model(load_file(sys.argv[2] if len(sys.argv) == 3 else published_weights())).text()
    with open(sys.argv[1], "w") as file:
        file.write(text)
