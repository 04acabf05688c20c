"""MP4 and WebM, through imageio and the ffmpeg that imageio-ffmpeg carries."""

import math
import os
import subprocess
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import imageio.v2 as imageio
import imageio_ffmpeg  # type: ignore[import-untyped]

from gdviz.export.frames import Frame, FrameStream
from gdviz.export.holds import holds
from gdviz.export.writer import Backlog, Job, Quality, Writer
from gdviz.export.yuv import Blocks, YuvScreen
from gdviz.text import one_line

# The pixels are sRGB. Tagged with BT.709's own curve, they are shown too light on Apple's players.
_TAGS = (
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "
    "-chroma_sample_location center"
)
_LARGE = 1280 * 720
_KEYFRAME_EVERY = 250
_SAME_BYTES = "-fflags +bitexact -flags:v +bitexact"
_SIZE_FIELD = 4
"""In a line of ffmpeg's framecrc listing."""
_ONE_FRAME = "-v error -f rawvideo -pixel_format yuv420p -video_size 64x64 -i -"


class Level(NamedTuple):
    preset: str
    quantizer: int
    relative_size: float


class VideoWriter(Writer):
    codec: str
    options: str
    levels: tuple[Level, ...]
    levels_if_slow: tuple[Level, ...]
    """For large frames or a long stream. The first has a quicker preset, which packs less well,
    and a finer quantizer, to look as good."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        width, height = job.stream.size
        self._screen = YuvScreen(width, height)
        if self._screen.size != job.stream.size:
            self.notes.append(
                f"Video needs an even width and height, so {width}x{height} was padded to "
                "{}x{}.".format(*self._screen.size)
            )
        self._fps = Fraction(job.stream.fps).limit_denominator(100_000)
        self._holds = holds(job.stream.ticks, job.stream.fps)
        self._copies = iter(self._holds.sent)
        is_slow = job.stream.is_long or width * height > _LARGE
        self._levels = self.levels_if_slow if is_slow else self.levels
        self._level = self._levels[job.compression_level]
        self._ffmpeg = _find_ffmpeg()
        self._backlog = Backlog()
        self._video = self._open()

    @classmethod
    def keyframes(cls, stream: FrameStream) -> int:
        return math.ceil(sum(holds(stream.ticks, stream.fps).stored) / _KEYFRAME_EVERY)

    def add(self, frame: Frame) -> None:
        blocks = self._screen.changes(frame)
        size = blocks.numbers.nbytes + blocks.values.nbytes
        self._backlog.run(partial(self._send, blocks, next(self._copies)), size)

    def finish(self) -> None:
        self._backlog.finish()
        self._video.close()
        self.frame_bytes = self._read_back()
        if len(self.frame_bytes) != sum(self._holds.stored):
            raise self._failure()

    def close(self) -> None:
        try:
            self._backlog.close()
        finally:
            self._video.close()

    def quality(self) -> Quality:
        sizes = [each.relative_size for each in self._levels]
        return Quality("quantizer", self._level.quantizer, sizes)

    def _open(self) -> Any:
        width, height = self._screen.size
        settings: dict[str, Any] = {
            "format": "FFMPEG",
            "fps": self.job.stream.fps,
            "codec": self.codec,
            "quality": None,
            "macro_block_size": 1,
            "ffmpeg_log_level": "quiet",
            # imageio takes the planes for one grey picture, so say what they are. The rate is said
            # again as a fraction, because older imageio-ffmpeg rounds it to two decimals.
            "input_params": (
                f"-pix_fmt yuv420p -s {width}x{height} -r {self._fps} {_TAGS} "
                "-threads 1 -filter_threads 1 -probesize 32"
            ).split(),
            "output_params": self._output_options(),
        }
        return imageio.get_writer(self.job.file, **settings)

    def _output_options(self) -> list[str]:
        own = self.options.format(preset=self._level.preset, quantizer=self._level.quantizer)
        # After encoding: ffmpeg 7's filter for this leaves the last frame with no duration.
        # A tick is TS/N, because before ffmpeg 6 TB is not the unit of TS. `not` avoids 0/0.
        timing = f"-bsf:v setts=ts=round({self._holds.tick_of_stored}*TS/(N+not(N)))"
        copying = f"-vf setpts={self._holds.place_of_sent},fps={self._fps}"
        return f"{copying} {timing} {_TAGS} {_SAME_BYTES} -g {_KEYFRAME_EVERY} {own}".split()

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
        trial = subprocess.run([*command, os.devnull], input=bytes(64 * 96), capture_output=True)
        if not trial.returncode:
            return OSError(
                "ffmpeg stopped before the video was complete. Check that the disk has room"
            )
        complaint = trial.stderr.decode(errors="replace").strip().partition("\n")[0]
        return OSError(
            f"{self._ffmpeg} cannot use the {self.codec} encoder ({one_line(complaint):.200}). "
            "Set IMAGEIO_FFMPEG_EXE to an ffmpeg that can, or write a .gif"
        )

    def _send(self, blocks: Blocks, copies: int) -> None:
        self._screen.show(blocks)
        try:
            for _ in range(copies):
                self._video.append_data(self._screen.planes)
        except OSError as error:
            raise self._failure() from error

    def _read_back(self) -> list[int]:
        """The bytes of each frame, without decoding it: imageio discards ffmpeg's exit status."""
        command = [self._ffmpeg, "-nostdin", "-i", str(self.job.file)]
        listing = subprocess.run(
            [*command, "-c", "copy", "-f", "framecrc", "-"], capture_output=True
        )
        if b"Duration: N/A" in listing.stderr:  # It is the last thing that ffmpeg writes.
            return []
        packets = (line for line in listing.stdout.splitlines() if not line.startswith(b"#"))
        return [int(line.split(b",")[_SIZE_FIELD]) for line in packets]


class Mp4Writer(VideoWriter):
    codec = "libx264"
    # Drawings gain nothing from B-frames, or from the look ahead that a constant rate factor needs.
    options = (
        "-f mp4 -movflags +faststart -threads 1 -preset {preset} -qp {quantizer} -x264-params "
        "bframes=0:ref=1:scenecut=0:weightp=0:me=hex:cabac=1:8x8dct=1:partitions=i4x4,i8x8"
        # These keep thin coloured lines from leaving specks behind them.
        ":deblock=-1,-1:dct-decimate=0:chroma-qp-offset=-2"
    )
    levels = (
        Level("veryfast", 23, 1),
        Level("veryfast", 26, 0.8),
        Level("veryfast", 29, 0.63),
        Level("veryfast", 32, 0.49),
        Level("veryfast", 35, 0.37),
    )
    levels_if_slow = (
        Level("ultrafast", 22, 1),
        Level("veryfast", 23, 0.81),
        Level("veryfast", 27, 0.6),
        Level("veryfast", 31, 0.43),
        Level("veryfast", 35, 0.3),
    )


class WebmWriter(VideoWriter):
    codec = "libvpx-vp9"
    options = (
        "-f webm -threads 1 -cpu-used {preset} -crf {quantizer} -b:v 0 -deadline realtime "
        "-lag-in-frames 0 -tune-content screen -static-thresh 1"
    )
    levels = (
        Level("6", 28, 1),
        Level("6", 35, 0.77),
        Level("6", 42, 0.55),
        Level("6", 49, 0.39),
        Level("6", 56, 0.28),
    )
    levels_if_slow = (
        Level("8", 27, 1),
        Level("6", 28, 0.75),
        Level("6", 37, 0.54),
        Level("6", 46, 0.36),
        Level("6", 56, 0.24),
    )
    steady_growth = 1.4  # As measured: VP9 refines every few frames, but not after a cut.


def _find_ffmpeg() -> str:
    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise OSError("there is no ffmpeg. Reinstall imageio-ffmpeg, or write a .gif") from error
