"""Your pictures: collecting them, keeping them in the browser, and training on them."""

import io
import json
import zipfile

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from benchmarks.harness import wait_for_step
from nn_core.albums.reading import read_album
from tests.browser.pages import link, passes_axe, press
from tests.paths import ROOT

QUICK = "dataset=pictures&conv=0&hidden=0&steps=20"
CAMERA = """() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 80, height: 60 });
  const context = canvas.getContext("2d");
  setInterval(() => {
    context.fillStyle = `hsl(${Math.random() * 360} 80% 50%)`;
    context.fillRect(Math.random() * 70, Math.random() * 50, 20, 20);
  }, 30);
  navigator.mediaDevices.getUserMedia = async () => (window.camera = canvas.captureStream());
}"""
STORE = """async (text) => {
  const revive = (_, value) =>
    value.base64 ? Uint8Array.from(atob(value.base64), (each) => each.charCodeAt(0)) : value;
  const opening = indexedDB.open("glassnet-pictures", 1);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("kept");
    for (const [key, value] of Object.entries(JSON.parse(text, revive))) store.put(value, key);
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
}"""


def keep_pictures(page):
    """Fill the browser's storage as the first version did, and give a link to those pictures."""
    kept = (ROOT / "tests/fixtures/kept-pictures-v1.json").read_text()
    page.evaluate(STORE, kept)
    return f"{QUICK}&pictures={json.loads(kept)['recent'][0]}"


def encoded(image, format="PNG", **options):
    image.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def photo(seed, size):
    coarse = np.random.default_rng(seed).integers(0, 256, (5, 5, 3), np.uint8)
    return Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC)


def doodle(size, paper, ink):
    image = Image.new("RGBA", size, paper)
    ImageDraw.Draw(image).line([(9, 20), (70, 31), (30, 90)], ink, 7)
    return image


def choose_zip(page, content):
    press(page, "Files", exact=True)
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a zip")
    chooser.value.set_files({"name": "mine.zip", "mimeType": "application/zip", "buffer": content})


def download(page):
    with page.expect_download() as made:
        press(page, "Download")
    return made.value.path()


def draw(page):
    page.get_by_role("application").focus()
    for key in ("Space", "ArrowDown", "ArrowDown", "ArrowRight", "Space"):
        page.keyboard.press(key)


def test_a_zip_is_read_and_shrunk_as_python_does_it(visit_still, tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    files = {
        "train/é/1.JPG": encoded(photo(1, (400, 300)), "JPEG", exif=turned),
        "train/é/2.png": encoded(photo(2, (1500, 1200)), compress_level=1),
        "train/é/3.bmp": encoded(photo(3, (28, 28)), "BMP"),
        "test/é/4.webp": encoded(photo(4, (15, 20)), "WEBP"),
        "train/線/1.png": encoded(doodle((500, 333), "ivory", "navy")),
        "train/線/burst-7-2.png": encoded(doodle((100, 120), (0, 0, 0, 0), "black")),
        "test/線/3.png": encoded(doodle((100, 120), (0, 0, 0, 0), "white")),
        "train/線/broken.png": b"not a picture",
        "train/線/.hidden.png": b"",
    }
    with zipfile.ZipFile(given := tmp_path / "given.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"outer/{name}", content)
        archive.writestr("__MACOSX/outer/train/é/._1.JPG", b"")
    page = visit_still(f"/?{QUICK}")
    choose_zip(page, b"not a zip")
    expect(page.get_by_text("mine.zip is damaged")).to_be_visible()
    choose_zip(page, given.read_bytes())
    expect(
        page.get_by_text("Skipped outer/train/線/broken.png: the file is damaged")
    ).to_be_visible()
    ours, theirs = read_album(download(page))[0], read_album(given)[0]
    assert ours.classes == theirs.classes
    for name in ("labels", "bursts", "parts"):
        assert getattr(ours, name).tolist() == getattr(theirs, name).tolist()
    assert np.abs(ours.pixels.astype(int) - theirs.pixels).mean(axis=(1, 2, 3)).max() < 2


def test_from_an_empty_page_to_a_new_picture_read(visit_still, missing):
    page = visit_still(f"/?{QUICK}")
    page.get_by_label("Name of the class").first.fill("<b>/rock")
    page.evaluate(CAMERA)
    press(page, "Turn on the camera")
    page.wait_for_function("document.querySelector('video').currentTime > 0")
    page.get_by_role("button", name="Hold to record: -b--rock").click(delay=300)
    expect(page.get_by_text("Record a second burst")).to_be_visible()
    press(page, "Train", exact=True)
    expect(page.get_by_text("“Class 2” has no pictures")).to_be_visible()
    press(page, "Draw", exact=True)
    assert not page.evaluate("camera.active")
    draw(page)
    press(page, "Add the drawing: Class 2")
    passes_axe(page, missing)
    press(page, "Train", exact=True)
    expect(page.locator(".gn-collector")).to_contain_text("There is no test set. A class needs")
    wait_for_step(page, 20)
    first, saved = link(page)["pictures"], download(page).read_bytes()
    press(page, "Try it")
    draw(page)
    expect(page.get_by_text("It predicts “Class 2”")).to_be_visible()
    passes_axe(page, missing)

    # Someone else lacks the pictures, and gets the very same run from the zip.
    other = visit_still("/?" + page.url.partition("?")[2])
    expect(other.get_by_text("pictures are not in this browser")).to_be_visible()
    choose_zip(other, saved)
    expect(other.get_by_text("Added")).to_be_visible()
    press(other, "Remove Class 2")
    press(other, "Undo")
    press(other, "Add a class")
    press(other, "Remove Class 3")
    press(other, "Add a class")  # an Undo ends with the next change, which it could spoil
    expect(other.get_by_role("button", name="Undo")).to_be_hidden()
    press(other, "Remove Class 3")
    press(other, "Train", exact=True)
    wait_for_step(other, 20)
    assert link(other)["pictures"] == first


def test_pictures_kept_in_the_first_format_are_given_to_python_and_shared_by_tabs(visit_still):
    page = visit_still("/_stcore/health")
    address = page.url.replace("_stcore/health", f"?{keep_pictures(page)}")
    page.goto(address)
    wait_for_step(page, 20)
    press(page, "Edit")
    expect(page.get_by_title("Remove this picture")).to_have_count(2)
    expect(page.get_by_text("still on other pictures")).to_be_hidden()
    with page.context.new_page() as second:
        second.goto(address)
        press(second, "Edit")
        press(second, "Add a class")
        expect(page.get_by_label("Name of the class")).to_have_count(3)
    expect(page.get_by_text("still on other pictures")).to_be_visible()
    page.reload()
    expect(page.get_by_text("pictures that this run was not trained on")).to_be_visible()

    press(page, "Edit")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Remove all")
    press(page, "Delete the pictures of earlier runs")
    press(page, "Undo")
    expect(page.get_by_title("Remove this picture")).to_have_count(2)
