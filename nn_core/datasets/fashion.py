"""Fashion-MNIST's photographs of clothes, which come with the package. They have MNIST's shape."""

from .mnist import MNIST_FILE

FILE = MNIST_FILE.with_name("fashion.npz")
CREDIT = "Fashion-MNIST © Zalando SE, MIT licence"
CLASSES = (
    "T-shirt/top",
    "Trouser",
    "Pullover",
    "Dress",
    "Coat",
    "Sandal",
    "Shirt",
    "Sneaker",
    "Bag",
    "Ankle boot",
)

# As in mnist.py.
MEASURED = [
    (10, 0.366, 0.373),
    (30, 0.565, 0.57),
    (100, 0.693, 0.7),
    (300, 0.768, 0.783),
    (1000, 0.794, 0.803),
    (3000, 0.817, 0.834),
    (10_000, 0.828, 0.861),
    (60_000, 0.832, 0.872),
]
