"""Putting pictures on maps, and looking at them."""

from io import BytesIO

from PIL import Image


def put_image(person, path, picture):
    """`picture` is a file's bytes, or an image to send as a PNG."""
    if not isinstance(picture, bytes):
        picture.save(file := BytesIO(), "PNG", compress_level=1)
        picture = file.getvalue()
    headers = {"Authorization": f"Bearer {person.token}"}
    answer = person.client.put(f"/api/v1{path}", data=picture, headers=headers)
    assert answer.status_code < 300, answer.text


def opened(answer):
    assert answer.status_code == 200, answer.text
    return Image.open(BytesIO(answer.data)).convert("RGB")
