"""Films as cameras save them. Each flashes and beeps together, in its top left quarter."""

from tests.media import with_ffmpeg

FLASH_SECONDS = 0.4
H264 = "-c:v libx264 -pix_fmt yuv420p -preset veryfast"
# A name, and how FFmpeg writes such a file.
FILMS = {
    "h264.mp4": f"{H264} -c:a aac",
    "vp8.webm": "-c:v libvpx -c:a libopus",
    "h264.mkv": f"{H264} -c:a aac",
    "vp9.mkv": "-c:v libvpx-vp9 -deadline realtime -pix_fmt yuv420p -c:a flac",
    "pcm.mov": f"{H264} -c:a pcm_s16le",
    "h264.mts": f"{H264} -c:a ac3",
    "starts-at-100.mp4": f"{H264} -c:a aac -output_ts_offset 100",
    "late-picture.mp4": f"{H264} -c:a aac -vf trim=1 -fps_mode passthrough",
    "late-sound.mp4": f"{H264} -c:a aac -af atrim=1",
    "stalled.webm": "-c:v libvpx -c:a libopus -af aselect='not(between(t,0.5,1.5))'",
    "mpeg4.mp4": "-c:v mpeg4 -c:a aac",
    "xvid.avi": "-c:v mpeg4 -bf 2 -c:a libmp3lame",
    "h264.avi": f"{H264} -c:a pcm_s16le",
    "mjpeg.avi": "-c:v mjpeg -c:a pcm_s16le",
    "dvd.mpg": "-c:v mpeg2video -bf 2 -c:a mp2",
    "interlaced.mts": f"{H264} -flags +ildct+ilme -c:a ac3",
    "wmv.wmv": "-c:v wmv2 -c:a wmav2",
    "hevc.mov": "-c:v libx265 -x265-params log-level=none -pix_fmt yuv420p10le -c:a aac",
    "10-bit.mp4": "-c:v libx264 -pix_fmt yuv420p10le -c:a aac",
    "60-a-second.mkv": "-c:v mpeg4 -r 60 -c:a aac",
}


def write_film(path, flash_at=2, seconds=4, options=None, size="160x96"):
    during = f"between(t,{flash_at},{flash_at + FLASH_SECONDS})"
    picture = f"color=black:{size}:25:{seconds},drawbox=0:0:iw/2:ih/2:white:fill:enable='{during}'"
    sound = f"aevalsrc='0.5*sin(2*PI*880*t)*{during}':s=48000:d={seconds}"
    inputs = ["-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", sound]
    return with_ffmpeg(path, *inputs, *(options or FILMS[path.name]).split())


def write_clips(path, options=FILMS["h264.mts"], second_from=0):
    """A camcorder's two clips, end to end. Only the second flashes, about 6 s into the whole."""
    first = write_film(path.with_stem("first"), 9, options=options)
    second = write_film(
        path.with_stem("second"), options=f"{options} -output_ts_offset {second_from}"
    )
    path.write_bytes(first.read_bytes() + second.read_bytes())
    return path


def turned(film, degrees):
    """As a phone saves it: the same pictures, and a note of how it was held."""
    arguments = ["-i", film, "-c", "copy", "-metadata:s:v", f"rotate={degrees}"]
    return with_ffmpeg(film.with_name("turned.mov"), *arguments)
