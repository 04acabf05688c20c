"""MP4 and WebM, through imageio and the ffmpeg that imageio-ffmpeg carries."""

import os
import subprocess
from fractions import Fraction
from functools import partial
from typing import Any

import imageio.v2 as imageio
import imageio_ffmpeg  # type: ignore[import-untyped]
import numpy as np

from gdviz.export.frames import Frame
from gdviz.export.writer import Backlog, Job, Quality, Writer
from gdviz.text import one_line

# Left alone, ffmpeg converts as BT.601 and says nothing, and players then shift the colours.
_BT709 = (
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"
)
_SAME_BYTES = "-fflags +bitexact -flags:v +bitexact"
_ONE_FRAME = "-v error -f rawvideo -pixel_format rgb24 -video_size 64x64 -i -"


class VideoWriter(Writer):
    codec: str
    options: str
    rate_factors: tuple[int, ...]

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        width, height = job.stream.size
        self._padding = ((0, height % 2), (0, width % 2), (0, 0))
        if width % 2 or height % 2:
            self.notes.append(
                f"Video needs an even width and height, so {width}x{height} was padded to "
                f"{width + width % 2}x{height + height % 2}."
            )
        self._ffmpeg = _find_ffmpeg()
        self._ticks = 0
        self._backlog = Backlog()
        self._video = self._open()

    def add(self, frame: Frame) -> None:
        pixels = np.pad(frame.pixels, self._padding, "edge") if self.notes else frame.pixels
        self._ticks += frame.ticks
        # A constant frame rate suits every editor and slide program, and a repeat costs few bytes.
        for _ in range(frame.ticks):
            self._backlog.run(partial(self._send, pixels))

    def finish(self) -> None:
        self._backlog.finish()
        self._video.close()
        if not self._is_complete():
            raise self._failure()

    def close(self) -> None:
        try:
            self._backlog.close()
        finally:
            self._video.close()

    def quality(self) -> Quality:
        return Quality("crf", self.rate_factors[self.job.compression_level])

    def _open(self) -> Any:
        fps = Fraction(self.job.stream.fps).limit_denominator(100_000)
        settings: dict[str, Any] = {
            "format": "FFMPEG",
            "fps": self.job.stream.fps,
            "codec": self.codec,
            "quality": None,
            "macro_block_size": 1,
            "ffmpeg_log_level": "quiet",
            # Said again as a fraction, because older imageio-ffmpeg rounds to two decimals.
            "input_params": [
                "-r",
                str(fps),
                "-threads",
                "1",
                "-filter_threads",
                "1",
                "-probesize",
                "32",
            ],
            "output_params": self._output_options(),
        }
        return imageio.get_writer(self.job.file, **settings)

    def _output_options(self) -> list[str]:
        rate_factor = self.rate_factors[self.job.compression_level]
        return f"{_BT709} {_SAME_BYTES} {self.options} -crf {rate_factor}".split()

    def _failure(self) -> OSError:
        """imageio discards ffmpeg's complaint, so hear it again on one frame that goes nowhere."""
        command = [
            self._ffmpeg,
            *_ONE_FRAME.split(),
            "-c:v",
            self.codec,
            *self._output_options(),
            "-y",
        ]
        trial = subprocess.run(
            [*command, os.devnull], input=bytes(64 * 64 * 3), capture_output=True
        )
        if not trial.returncode:
            return OSError(
                "ffmpeg stopped before the video was complete. Check that the disk has room"
            )
        complaint = trial.stderr.decode(errors="replace").strip().partition("\n")[0]
        return OSError(
            f"{self._ffmpeg} cannot use the {self.codec} encoder ({one_line(complaint):.200}). "
            "Set IMAGEIO_FFMPEG_EXE to an ffmpeg that can, or write a .gif"
        )

    def _send(self, pixels: Any) -> None:
        try:
            # Dropping alpha costs some time here, but ffmpeg then queues fewer and smaller frames.
            self._video.append_data(pixels[..., :3])
        except OSError as error:
            raise self._failure() from error

    def _is_complete(self) -> bool:
        """Read the file back, without decoding it: imageio discards ffmpeg's exit status."""
        command = [self._ffmpeg, "-nostdin", "-i", str(self.job.file)]
        listing = subprocess.run(
            [*command, "-c", "copy", "-f", "framecrc", "-"], capture_output=True
        )
        packets = sum(not line.startswith(b"#") for line in listing.stdout.splitlines())
        # The duration is the last thing that ffmpeg writes.
        return packets == self._ticks and b"Duration: N/A" not in listing.stderr


class Mp4Writer(VideoWriter):
    codec = "libx264"
    # Drawings gain nothing from looking ahead or from B-frames, which hold frames in memory.
    options = (
        "-f mp4 -movflags +faststart -preset veryfast -threads 1 "
        "-x264-params rc-lookahead=1:bframes=0:ref=1"
    )
    rate_factors = (20, 24, 28, 32, 36)


class WebmWriter(VideoWriter):
    codec = "libvpx-vp9"
    options = "-f webm -b:v 0 -deadline realtime -cpu-used 6 -lag-in-frames 0 -threads 1"
    rate_factors = (28, 35, 42, 49, 56)


def _find_ffmpeg() -> str:
    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise OSError("there is no ffmpeg. Reinstall imageio-ffmpeg, or write a .gif") from error
