"""The end of a script: test the network, plot the result, and print the accuracy last."""

from ..config import PLANAR, Config
from ..convolution import WINDOW
from ..datasets import load_dataset
from ..model import Model
from .code import Code
from .learning import write_scoring


def write_test(code: Code, config: Config, lines: list[str], reveal: bool) -> None:
    """The lines that print the test score; behind a switch, if it is still unseen."""
    is_sealed = bool(config.validation_share) and not reveal
    if config.dataset in PLANAR and not len(load_dataset(config).x_test):
        return code.add('print("Test accuracy: unknown, as there are no test points")')
    if config.dataset == "pictures":
        code.add("""
            if not len(x_test):
                print("Test accuracy: unknown, as there are no test pictures")
                sys.exit()
            """)
    if is_sealed:
        code.add(
            "REVEAL = False  # Tune on the validation set, then set this to True for the test."
        )
        code.add("if REVEAL:")
    for line in lines:
        code.add(line, int(is_sealed))


def write_results(code: Code, model: Model, reveal: bool = True) -> None:
    config = model.config
    part, rows = "test", ""
    if config.validation_share and not reveal:  # the plot leaves the test examples out
        part, rows = "validation", "[training]"
    code.needs("import matplotlib.pyplot as plt", "from pathlib import Path")
    code.section("The result")
    answer = write_scoring(code, config).format("part" if config.conv else "x")
    answer += "[:, 0]" if model.network.sizes[-1] == 1 else ".argmax(axis=1)"
    if model.classes and model.network.sizes[-1] == 1:
        answer = f"({answer} > 0).astype(int)"
    if config.conv:  # the maps of a whole test set would fill the memory
        answer = f"np.concatenate([{answer} for part in np.array_split(x, len(x) // 100 + 1)])"
    code.define(f"def predict(x):\n    return {answer}")
    if config.source.kind == "table":
        code.add('plt.rcParams["text.parse_math"] = False  # a $ in a name is only a $')
    code.add("""
        figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.8), layout="constrained")
        right.plot(range(1, len(losses) + 1), losses, linewidth=0.6)
        right.set(xlabel="step", ylabel="training loss on each mini-batch")
        """)
    if config.dataset in PLANAR:
        _write_boundary(code, model, rows)
    elif config.source.kind == "curve":
        code.add(f"""
            order = places.argsort()
            left.scatter(places{rows}, y{rows}, s=18, label="examples")
            left.plot(places[order], predict(x[order]), color="black", label="the network")
            left.set(xlabel="x", ylabel="y")
            left.legend()
            """)
    elif model.is_images:
        _write_weights(code, model)
    elif model.classes:
        code.needs("from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix")
        code.add(f"""
            counts = confusion_matrix(y_{part}, predict(x_{part}), labels=range(len(CLASSES)))
            matrix = ConfusionMatrixDisplay(counts, display_labels=CLASSES)
            matrix.plot(ax=left, cmap="Blues", values_format="d")
            """)
    else:
        code.add(f"""
            centre, spread = {float(model.target_centre)}, {float(model.target_spread)}
            left.scatter(predict(x_{part}) * spread + centre, y_{part} * spread + centre, s=12)
            left.axline((centre, centre), slope=1, color="black", linestyle="--")
            left.set(title=TARGET, xlabel="predicted", ylabel="true")
            """)
    code.add("""
        picture = Path(__file__).with_suffix(".png")
        figure.savefig(picture, dpi=120)
        print(f"Saved the plot as {picture}")
        """)
    if config.validation_share and model.classes:
        code.add(
            'print(f"Validation accuracy: {(predict(x_validation) == y_validation).mean():.2%}")'
        )
    elif config.validation_share:
        code.add("missed = ((predict(x_validation) - y_validation) ** 2).mean()")
        code.add('print(f"Validation R squared: {1 - missed / y_validation.var():.4f}")')
    lines = ['print(f"Test accuracy: {(predict(x_test) == y_test).mean():.2%}")']
    if not model.classes:
        lines = [
            "explained = 1 - ((predict(x_test) - y_test) ** 2).mean() / y_test.var()",
            'print(f"Test accuracy (R squared): {explained:.4f}")',
        ]
    write_test(code, config, lines, reveal)


def _write_boundary(code: Code, model: Model, rows: str) -> None:
    colours = 'cmap="viridis", vmin=y.min(), vmax=y.max()'
    if len(model.classes) == 2:
        code.needs("from matplotlib.colors import ListedColormap")
        colours = 'cmap=ListedColormap(["tab:orange", "tab:blue"]), vmin=0, vmax=1'
    code.add(f"""
        grid = np.meshgrid(*np.linspace(points.min(axis=0) - 0.5, points.max(axis=0) + 0.5, 200).T)
        answers = predict(features(np.reshape(grid, (2, -1)).T)).reshape(200, 200)
        colours = dict({colours})
        left.pcolormesh(*grid, answers, alpha=0.35, **colours)
        dots = left.scatter(*points{rows}.T, c=y{rows}, s=18, edgecolors="w", lw=0.5, **colours)
        left.set(xlabel="x1", ylabel="x2")
        """)
    if model.classes:
        code.add('left.legend(*dots.legend_elements(), title="class")')
    else:
        code.add('figure.colorbar(dots, label="value")')


def _write_weights(code: Code, model: Model) -> None:
    code.needs("from matplotlib.colors import CenteredNorm")
    config = model.config
    title = (
        "Weights of the first hidden nodes" if config.hidden else "Weights for each class, in order"
    )
    title, side = ("The first filters", WINDOW) if config.conv else (title, 28)
    if model.network.sizes[-1] == 1 and not config.widths:
        title = "Weights for the second class"
    tiles = f".reshape(-1, {side}, {side})"
    if config.colour:
        title += ",\\neach in red, green and blue"
        tiles = f".reshape(-1, {side**2}, 3).mT" * bool(config.conv) + tiles
    code.add(f"""
        tiles = weights[0].T[:{20 if config.widths else 10}]{tiles}
        tiles = np.pad(tiles, [(0, -len(tiles) % 5), (1, 1), (1, 1)])  # whole rows of five
        sheet = np.vstack([np.hstack(row) for row in tiles.reshape(-1, 5, {side + 2}, {side + 2})])
        figure.colorbar(left.imshow(sheet, cmap="RdBu", norm=CenteredNorm()), shrink=0.6)
        left.set(title="{title}", xticks=[], yticks=[])
        """)
