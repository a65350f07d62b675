"""The pad's image processing, against SciPy's and Pillow's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from nn_core.handwriting import imaging
from nn_core.handwriting.drawing import stroke_image

IMAGES = st.builds(
    lambda height, width, seed: np.random.default_rng(seed).random((height, width), np.float32),
    st.integers(1, 40),
    st.integers(1, 40),
    st.integers(0, 99),
)


@given(IMAGES, st.floats(0.02, 8))
def test_resizing_matches_pillow(image, factor):
    ours = imaging.resized(image, factor)
    assert ours.shape == tuple(max(1, round(side * factor)) for side in image.shape)
    theirs = Image.fromarray(image).resize(ours.shape[::-1], Image.Resampling.BILINEAR)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@given(IMAGES, st.integers(0, 30))
def test_filters_match_scipy(image, reach):
    size = 2 * reach + 1
    widest = ndimage.maximum_filter(image, size, mode="nearest")
    np.testing.assert_array_equal(imaging.dilated(image, size), widest)
    smooth = ndimage.gaussian_filter(image, 0.7)
    np.testing.assert_allclose(imaging.blurred(image, 0.7), smooth, atol=1e-5)
    assert imaging.centre_of_mass(image) == pytest.approx(ndimage.center_of_mass(image), abs=1e-4)


@given(IMAGES, st.floats(1, 60))
def test_distances_match_scipy(image, most):
    mask = image >= min(0.98, image.max())
    expected = ndimage.distance_transform_edt(~mask).clip(0, most)
    np.testing.assert_allclose(imaging.distance_to(mask, most), expected, atol=1e-4)


@given(IMAGES)
def test_sampling_matches_scipy_inside_the_image_and_beyond_it(image):
    places = np.random.default_rng(0).uniform(-3, max(image.shape) + 3, (2, 200))
    expected = ndimage.map_coordinates(image, places, order=1, mode="grid-constant")
    np.testing.assert_allclose(imaging.sampled(image, *places), expected, atol=1e-5)


@given(IMAGES, st.floats(0, 1))
def test_components_match_scipy(image, share):
    labels, boxes = imaging.components(image < share)
    expected, _ = ndimage.label(image < share, np.ones((3, 3)))
    np.testing.assert_array_equal(labels, expected)
    windows = [(slice(top, bottom), slice(left, right)) for top, left, bottom, right in boxes]
    assert windows == ndimage.find_objects(expected)


@pytest.mark.parametrize("width", [15, 22])
def test_a_stroke_covers_what_pillows_would_and_may_leave_the_square(width):
    stroke = [(-90, 40), (120, 40), (120, 40), (60, 150), (190, 260)]
    image = Image.new("1", (200, 200))
    ImageDraw.Draw(image).line(stroke, 1, width, "curve")
    ours, theirs = stroke_image([stroke], 200, width) == 0, np.asarray(image)
    assert (ours & theirs).sum() > 0.93 * (ours | theirs).sum()
