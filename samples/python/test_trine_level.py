"""Run after `pip install samples/python`. The GPU's cases need PyTorch or CuPy, and a card."""

import importlib
import os
import threading
import unittest

import numpy as np
from trine_level import Error, level

VIEWS = {
    "dense": lambda a: a,
    "transposed": lambda a: a.swapaxes(0, 2),
    "stepped": lambda a: a[::2, 1::3],
    "one element": lambda a: a[3:4, 4:5, 5],
    "empty": lambda a: a[:0],
}


def data(dtype):
    values = np.random.default_rng(1).normal(0, 1e3, (40, 50, 60)).astype(dtype)
    values[::7, ::3, ::5] = np.nan
    return values


class OnTheHost(unittest.TestCase):
    def test_any_strides_give_the_right_values(self):
        views = {**VIEWS, "reversed": lambda a: a[::-1, :, ::-2], "broadcast": lambda a: np.broadcast_to(a[1], a.shape)}
        for dtype in np.float32, np.float64:
            for name, view in views.items():
                with self.subTest(name):
                    x = view(data(dtype))
                    expected = np.nan_to_num(np.log10(np.sqrt(np.abs(x.astype(np.longdouble)))))
                    np.testing.assert_allclose(level(x), expected, rtol=0, atol=4 * np.finfo(dtype).eps)
                    self.assertEqual(level(x).tobytes(), level(x.copy()).tobytes())

    def test_a_view_is_written_where_it_lies(self):
        x = np.full(6, 1e4)
        level(x[::2], out=x[1::2])
        self.assertEqual(x.tolist(), [1e4, 2] * 3)

    def test_an_error_becomes_an_exception(self):
        x = np.ones(6)
        for words, arguments in {
            "int64": [x.astype(np.int64)],
            "has shape": [x, np.ones(5)],
            "overlaps": [x[1:], x[:-1]],
        }.items():
            self.assertRaisesRegex(Error, words, level, *arguments)
        self.assertRaisesRegex(TypeError, "list", level, [1.0])
        self.assertRaises(TypeError, level, x, np.broadcast_to(1.0, 6))
        self.assertEqual(x.tolist(), [1] * 6)

    def test_other_threads_run_during_a_call(self):
        def seen_half_done():
            x = np.ones(1 << 25)
            caller = threading.Thread(target=level, args=(x, x))
            caller.start()
            counts = set()
            while caller.is_alive():
                counts.add(np.count_nonzero(x[:: 1 << 20]))
            return bool(counts - {0, 32})

        # On a busy machine, this thread may get no core during a call.
        self.assertTrue(any(seen_half_done() for _ in range(50)))


class OnTheGpu(unittest.TestCase):
    def library(self, name):
        try:
            library = importlib.import_module(name)
            library.zeros(1, **({"device": "cuda"} if name == "torch" else {}))
        except Exception as error:
            if os.environ.get("TRINE_REQUIRE_GPU") == "1":
                raise
            self.skipTest(f"{name} cannot use a GPU: {error}")
        return library

    def check_bits(self, upload, download, views):
        for dtype in np.float32, np.float64:
            for name, view in views.items():
                with self.subTest(name):
                    result = download(level(view(upload(data(dtype)))))
                    self.assertEqual(result.tobytes(), level(view(data(dtype))).tobytes())

    def test_pytorch_has_the_bits_of_numpy(self):
        torch = self.library("torch")
        self.check_bits(lambda a: torch.from_numpy(a).cuda(), lambda a: a.cpu().numpy(), VIEWS)
        self.check_bits(torch.from_numpy, lambda a: a.numpy(), VIEWS)

    def test_cupy_has_the_bits_of_numpy(self):
        cupy = self.library("cupy")
        self.check_bits(cupy.asarray, cupy.asnumpy, {**VIEWS, "reversed": lambda a: a[::-1]})

    def test_a_call_is_queued_on_the_callers_stream(self):
        torch = self.library("torch")
        x = torch.ones(1 << 20, device="cuda")
        y = level(x)
        torch.cuda.synchronize()
        for stream in torch.cuda.Stream(), torch.cuda.default_stream():
            with torch.cuda.stream(stream):
                level(x.fill_(1), out=y)
                torch.cuda._sleep(1 << 30)
                level(x.fill_(1e4), out=y)
                self.assertFalse(stream.query())
                self.assertTrue((y == 2).all().item())


if __name__ == "__main__":
    unittest.main()
