"""A function ``parse_NAME`` for each format of the catalogue, from files to features and labels."""

import html
import re
import warnings
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
from scipy import io, sparse
from sklearn.datasets import load_svmlight_files

from puprior.base.errors import InputError, unknown
from puprior.study.datasets.archives import Member
from puprior.study.datasets.catalogue import Recipe

Raw = tuple[Any, Any]
"""The features (a DataFrame, a matrix or a Series of documents), and one label for each row."""


def parse_table(files: list[Member], recipe: Recipe) -> Raw:
    """Delimited text; the options are those of `pandas.read_csv`."""
    options = {"skipinitialspace": True, "low_memory": False, "index_col": False} | recipe.options
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frames = [pd.read_csv(BytesIO(file.content), **options) for file in files]
    except pd.errors.ParserWarning as warning:
        raise InputError(f"{warning} Check `sep`, `header` and `skiprows` in `options`.") from None
    return _split_table(frames, recipe)


def parse_excel(files: list[Member], recipe: Recipe) -> Raw:
    """A workbook; the options are those of `pandas.read_excel`."""
    frames = [pd.read_excel(BytesIO(file.content), **recipe.options) for file in files]
    return _split_table(frames, recipe)


def parse_svmlight(files: list[Member], recipe: Recipe) -> Raw:
    """Lines of ``label index:value ...``, kept sparse unless ``dense`` is set."""
    options = dict(recipe.options)
    dense = options.pop("dense", False)
    parts = load_svmlight_files([BytesIO(file.content) for file in files], **options)
    X = sparse.vstack(parts[::2], format="csr")
    return _drop(X.toarray() if dense else X, recipe), np.concatenate(parts[1::2])


def parse_mat(files: list[Member], recipe: Recipe) -> Raw:
    """MATLAB variables ``X`` and ``y`` or ``Y``, alone or as the fields of a struct ``data``."""
    blocks, labels = [], []
    for file in files:
        content = io.loadmat(BytesIO(file.content), simplify_cells=True)
        content = content.get("data", content)
        if "X" not in content or not {"y", "Y"} & set(content):
            raise InputError(f"{file.name} must hold the variables X and y.")
        blocks.append(content["X"])
        labels.append(np.ravel(content.get("y", content.get("Y"))))
    X = sparse.vstack(blocks, format="csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)
    return _drop(X, recipe), np.concatenate(labels)


def parse_folders(files: list[Member], recipe: Recipe) -> Raw:
    """One document a file, labeled by its folder; ``replace`` maps letters to other letters."""
    encoding = recipe.options.get("encoding", "utf-8-sig")
    letters = str.maketrans(recipe.options.get("replace", {}))
    documents = [file.content.decode(encoding) for file in files]
    if letters:
        documents = [document.translate(letters) for document in documents]
    return pd.Series(documents), [PurePosixPath(file.name).parent.name for file in files]


def parse_paired(files: list[Member], recipe: Recipe) -> Raw:
    """Numbers separated by blanks, in files of features that alternate with files of labels."""
    arrays = [np.loadtxt(BytesIO(file.content), ndmin=2) for file in files]
    return _drop(np.vstack(arrays[::2]), recipe), np.concatenate(arrays[1::2]).ravel()


def parse_idx(files: list[Member], recipe: Recipe) -> Raw:
    """MNIST's format of unsigned bytes, in files of images that alternate with files of labels."""
    arrays = []
    for name, content in files:
        if len(content) < 8 or content[:3] != b"\0\0\x08":
            raise InputError(f"{name} is not an IDX file of unsigned bytes.")
        shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
        values = np.frombuffer(content, np.uint8, offset=4 + shape.nbytes)
        arrays.append(values.reshape(shape).reshape(shape[0], -1))
    return _drop(np.vstack(arrays[::2]), recipe), np.concatenate(arrays[1::2]).ravel()


def parse_sequences(files: list[Member], recipe: Recipe) -> Raw:
    """Lines of class, name and letters, separated by commas or blanks; a column for each place."""
    lines = [line for file in files for line in file.content.decode().splitlines()]
    rows = [line.replace(",", " ").split() for line in lines if line.strip()]
    return pd.DataFrame([list(row[-1]) for row in rows]), [row[0] for row in rows]


def parse_matrix_market(files: list[Member], recipe: Recipe) -> Raw:
    """A Matrix Market file of terms by documents, then a file of ``document class`` lines."""
    matrix, classes = (BytesIO(file.content) for file in files)
    documents, labels = np.loadtxt(classes, comments="%", dtype=int, ndmin=2).T
    return sparse.csr_matrix(io.mmread(matrix).T), labels[np.argsort(documents)]


def parse_word_counts(files: list[Member], recipe: Recipe) -> Raw:
    """A CSV of words by documents, whose columns are named ``label_id``."""
    (file,) = files
    # NIPS has 67 million cells, most of them zero, so it is made sparse chunk by chunk.
    blocks = []
    for chunk in pd.read_csv(BytesIO(file.content), index_col=0, chunksize=2000):
        blocks.append(sparse.csr_matrix(chunk.to_numpy(float)))
    return sparse.vstack(blocks).T.tocsr(), [name.split("_")[0] for name in chunk.columns]


def parse_reuters(files: list[Member], recipe: Recipe) -> Raw:
    """Reuters-21578 stories that have a body, labeled by the kinds of entity they are filed under.

    A story filed under two kinds has a label such as ``PEOPLE+ORGS``.
    """
    documents, labels = [], []
    for file in files:
        for story in file.content.decode("latin-1").split("</REUTERS>"):
            if body := re.search(r"<BODY>(.*?)</BODY>", story, re.DOTALL):
                documents.append(html.unescape(body[1]))
                labels.append("+".join(re.findall(r"<(PEOPLE|ORGS|EXCHANGES)><D>", story)))
    return pd.Series(documents), labels


def _split_table(frames: list[pd.DataFrame], recipe: Recipe) -> Raw:
    if any(not frame.columns.equals(frames[0].columns) for frame in frames):
        raise InputError("Its files do not have the same columns.")
    table = pd.concat(frames, ignore_index=True).dropna(how="all")
    table = table.rename(columns=lambda name: name.strip() if isinstance(name, str) else name)
    # A separator at the end of each line makes a last column without name or values.
    nameless = table.filter(regex=r"^(Unnamed: )?\d+$")
    table = table.drop(columns=nameless.columns[nameless.isna().all()])
    if table.shape[1] < 2:
        raise InputError(
            f"Its columns are {table.columns.tolist()}. Set `sep` or `skiprows` in `options`."
        )
    label = _column(table, recipe.label)
    if recipe.text is not None:
        return table[_column(table, recipe.text)].fillna("").astype(str), table[label]
    dropped = [label, *(_column(table, column) for column in recipe.drop)]
    return table.drop(columns=dropped), table[label]


def _column(table: pd.DataFrame, column: str | int) -> Any:
    """The name of a column that is given by name or by position."""
    if isinstance(column, int):
        if not -table.shape[1] <= column < table.shape[1]:
            raise InputError(f"There is no column {column}: they count from 0 of {table.shape[1]}.")
        return table.columns[column]
    if column not in table.columns:
        raise unknown("column", column, map(str, table.columns))
    return column


def _drop(X: Any, recipe: Recipe) -> Any:
    if not recipe.drop:
        return X
    return X[:, np.delete(np.arange(X.shape[1]), np.array(recipe.drop, dtype=int))]
