"""The part of a script that reads a user's table, as the model's preparation says it was read."""

from pathlib import PureWindowsPath

from ..model import Model
from ..tables.cells import LARGEST
from ..tables.files import ARFF_REMARK
from ..tables.preparation import Column, Preparation
from .code import Code, only_if, write_finder
from .examples import write_held_out


def write_table(code: Code, model: Model) -> None:
    preparation = Preparation.from_json(model.preparation, model.network.sizes[0])
    features, target = preparation.features, preparation.target
    _write_reading(code, preparation)
    _write_helpers(code, preparation)

    code.add(f"TARGET = {target.name!r}")
    if target.values:
        code.listing("CLASSES = ", target.values)
        code.add(f"labels = table[TARGET]{_respelling(target)}")
        code.add("y = labels[labels.isin(CLASSES)].map(CLASSES.index).astype(int)")
    else:
        code.add(f"answers = numbers(TARGET{_swaps(target)}).dropna()")
    code.needs("from sklearn.model_selection import train_test_split")
    rows = "y.index, stratify=y" if target.values else "answers.index"
    size, seed = preparation.training_rows, model.config.data_seed
    code.add(f"train, test = train_test_split({rows}, train_size={size}, random_state={seed})")
    if model.config.validation_share:
        write_held_out(code, model.config, size, "y.loc[train]" if target.values else "")
        code.add("train, validation = train[~held], train[held]")
    if not target.values:
        code.add("y = standardised(answers).astype(np.float32)")

    code.add("inputs = [")
    for column in features:
        if column.values:
            cells = f"table[{column.name!r}]{_respelling(column)}"
            code.add(f"one_hot({cells}, {list(column.values)!r}),", 1)
        else:
            code.add(f"standardised(numbers({column.name!r}{_swaps(column)})),", 1)
    code.add("""
        ]
        x = pd.concat(inputs, axis=1).astype(np.float32)
        x_train, y_train = np.ascontiguousarray(x.loc[train]), y.loc[train].to_numpy()
        x_test, y_test = np.ascontiguousarray(x.loc[test]), y.loc[test].to_numpy()
        """)
    if model.config.validation_share:
        code.add("x_validation = np.ascontiguousarray(x.loc[validation])")
        code.add("y_validation = y.loc[validation].to_numpy()")


def _swaps(column: Column) -> str:
    return "".join(f", {swap!r}" for swap in column.swaps)


def _respelling(column: Column) -> str:
    return f".replace({column.respelt!r})" if column.respelt else ""


def _write_reading(code: Code, preparation: Preparation) -> None:
    name = PureWindowsPath(preparation.file).name  # this splits at either kind of slash
    advice = "Put your table beside this script, or give its path."
    write_finder(code, name, advice, preparation.file if preparation.file != name else "")
    code.needs("import hashlib", "import pandas as pd")
    code.add(f"""
        SHA256 = {preparation.sha256!r}
        if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256:
            sys.exit(f"{{path}} is not the file that was trained on. To use it, delete this check.")
        """)
    code.gap()
    found = preparation.format
    if found.sheet:
        code.needs("from openpyxl import load_workbook")
        code.add(f"""
            sheet = load_workbook(path.open("rb"), read_only=True, data_only=True)[{found.sheet!r}]
            sheet.reset_dimensions()  # go by the cells, whatever size the file claims
            lines = dict(enumerate(sheet.values, 1))
            """)
    else:
        code.needs("import csv")
        without_mark = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16"}
        encoding = without_mark.get(found.encoding, found.encoding)
        code.add(f'with path.open(encoding={encoding!r}, newline="") as file:')
        source = "file"
        if found.is_arff:
            code.needs("import re")
            code.add(f'rows = [re.sub({ARFF_REMARK!r}, "", line) for line in file]  # data only', 1)
            source = "rows"
        if found.separator == " ":
            code.add(f'rows = [" ".join(line.split()) for line in {source}]', 1)
            source = "rows"
        quote = "" if found.quote == '"' else f", quotechar={found.quote!r}"
        dialect = f"delimiter={found.separator!r}{quote}, skipinitialspace=True"
        code.add(f"reader = csv.reader({source}, {dialect})", 1)
        code.add("lines = {reader.line_num: cells for cells in reader}", 1)
    columns = sorted((*preparation.features, preparation.target), key=lambda column: column.place)
    code.define('''
        def text(cells, place):
            """One cell of a line, without stray spaces."""
            cell = cells[place] if place < len(cells) else None
            return "" if cell is None else " ".join(str(cell).split())
        ''')
    code.listing("NAMES = ", (column.name for column in columns))
    code.listing("PLACES = ", (column.place for column in columns), "  # on a line, from 0")
    code.add(f"""
        texts = [[text(cells, place) for place in PLACES] for cells in lines.values()]
        table = pd.DataFrame(texts, list(lines), NAMES).loc[{preparation.first_line}:]
        """)
    if preparation.skipped:
        code.listing("table = table.drop(", preparation.skipped, ")  # these lines are not data")
    for column in columns:
        if column.respelt and not column.values:
            cells = f"table[{column.name!r}]"
            code.add(f"{cells} = {cells}{_respelling(column)}  # these are not numbers")


def _write_helpers(code: Code, preparation: Preparation) -> None:
    numeric = [
        column for column in (*preparation.features, preparation.target) if not column.values
    ]
    swaps = any(column.swaps for column in numeric)
    cells = "cells" if swaps else "table[name]"
    if numeric:
        code.needs("from sklearn.preprocessing import StandardScaler")
        code.define(f'''
            def numbers(name{", *swaps" * swaps}):
                """A column as numbers. Empty or infinite cells are NaN."""
                cells = table[name]  {only_if(swaps)}
                for old, new in swaps:  # units and marks  {only_if(swaps)}
                    cells = cells.str.replace(old, new)
                column = pd.to_numeric({cells}, errors="coerce").astype(float)
                return column.where(column.abs() < {LARGEST})


            def standardised(column):
                """Fill gaps with the median, and standardise by the training set's statistics."""
                filled = column.fillna(column.loc[train].median())
                scaler = StandardScaler().fit(filled.loc[train].to_numpy()[:, None])
                return (filled - scaler.mean_[0]) / scaler.scale_[0]
            ''')
    if any(column.values for column in preparation.features):
        code.define('''
            def one_hot(cells, values):
                """One-hot encoding: an input for each value, 1 on the rows that have it, else 0."""
                return pd.DataFrame({value: cells == value for value in values})
            ''')
