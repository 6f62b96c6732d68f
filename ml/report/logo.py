"""A clinic's logo, as the PNG that a report carries."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageOps

from ml.types import InputError

# The box that it is printed in, and that box at 300 dots an inch.
_BOX_MM = (55, 20)
_BOX_PIXELS = (650, 236)
# More than a phone's photograph has. A small file can hold far more than fit in memory.
MAX_MEGAPIXELS = 25
_TOO_LARGE = f"This picture has over {MAX_MEGAPIXELS} megapixels. Save a smaller copy."


def prepared(file: IO[bytes]) -> bytes:
    """Upright, no larger than it prints, and without its tags."""
    try:
        with Image.open(file, formats=["PNG", "JPEG"]) as opened:
            if opened.width * opened.height > MAX_MEGAPIXELS * 10**6:
                raise InputError(_TOO_LARGE)
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise InputError(_TOO_LARGE) from error
    except (OSError, SyntaxError) as error:
        raise InputError("This cannot be read as a picture. Choose a PNG or JPEG file.") from error
    picture.thumbnail(_BOX_PIXELS)
    picture.info.clear()
    picture.save(png := BytesIO(), "PNG")
    return png.getvalue()


def width_mm(png: bytes) -> float:
    with Image.open(BytesIO(png)) as picture:
        return min(_BOX_MM[0], _BOX_MM[1] * picture.width / picture.height)
