import re
from collections import Counter
from dataclasses import fields

import pytest

from puprior.base.errors import InputError
from puprior.study.datasets import formats
from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.catalogue import SCHEMA, Recipe, expand_names, read_catalogue
from puprior.study.datasets.page import catalogue_page
from puprior.study.datasets.sources import locate
from tests.study.datasets.packing import CATALOGUE, ROOT, put

PAGE = (ROOT / "docs/datasets.md").read_text(encoding="utf-8")
ENTRY = "a: {files: [a.csv], positive: [1], %s}"


def test_the_paper_has_thirty_tabular_and_ten_text_sets():
    names = expand_names(["pima", "paper"], CATALOGUE)
    assert Counter(CATALOGUE[name].group for name in names) == {"tabular": 30, "text": 10}
    entries = [CATALOGUE[name] for name in names]
    assert all(entry.rule and entry.rule_by and entry.credit and entry.terms for entry in entries)
    without_source = {entry.name for entry in entries if not (entry.urls or entry.package)}
    assert without_source == {"inauthentic", "lifesci"}
    assert all(CATALOGUE[name].differs for name in ["gas", "reuters", "ttc3600", "movie", "adult"])


def test_a_misspelt_set_is_named():
    with pytest.raises(InputError, match="Did you mean 'pima'"):
        expand_names(["prima"], CATALOGUE)


def test_the_page_is_current():
    page = (ROOT / "docs/catalogue.md").read_text(encoding="utf-8")
    assert catalogue_page(CATALOGUE) == page, "Run python -m puprior.study.datasets.page"


def test_every_format_has_a_reader_and_every_key_is_documented():
    names = SCHEMA["properties"]["format"]["enum"]
    assert {f"parse_{name}" for name in names} == {n for n in dir(formats) if n[:6] == "parse_"}
    explained = (ROOT / "src/puprior/study/datasets/entry.schema.yaml").read_text("utf-8")
    assert all(f"`{word}`" in explained for word in [*names, *SCHEMA["properties"]])
    assert set(SCHEMA["$defs"]["recipe"]["properties"]) == {key.name for key in fields(Recipe)}


def test_the_example_on_the_page_works(tmp_path):
    (path,) = put(tmp_path, {"catalogue.yaml": re.search(r"```yaml\n(.*?)```", PAGE, re.S)[1]})
    table = "customer_id;churned;age;plan\nc1;yes;30;gold\nc2;no;40;free\n"
    put(tmp_path, {"customers/customers.csv": table})
    dataset, _ = binarize(locate(read_catalogue(path)["customers"], tmp_path, offline=True))
    assert dataset.X.tolist() == [[30, 0, 1], [40, 1, 0]]
    assert dataset.y.tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENTRY % "lable: y", "entry 'a'.*Did you mean 'label'"),
        (ENTRY % "format: csv", "Unknown format 'csv'"),
        (ENTRY % "group: images", "Unknown group"),
        (ENTRY % "drop: id", "'drop' must be a list"),
        (ENTRY % "counts: {row: 3}", "Did you mean 'rows'"),
        (ENTRY % "counts: {rows: many}", "whole number"),
        (ENTRY % "urls: [a.zip]", "must begin with http"),
        (ENTRY % "urls: ['http://127.0.0.1/']", "plain file name"),
        (ENTRY % "urls: [{url: 'http://127.0.0.1/a', name: ../a}]", "plain file name"),
        (ENTRY % "urls: [{url: 'http://127.0.0.1/a', checksum: abc}]", "SHA-256"),
        (ENTRY % "other_forms: [{title: A}]", "Unknown key 'title'"),
        ("a: {files: [a.csv]}", "'positive' is a required"),
        ("a: {flies: [a.csv], positive: [1]}", "Did you mean 'files'"),
        ("a: {files: [], positive: [1]}", r"'files' must be a list of one or more.*got \[\]"),
        ("a: {files: [3], positive: [1]}", "'files' must list names of files; got 3"),
        ("a: {files: [a.csv], positive: []}", "list of labels"),
        ("a: {files: [a.csv], positive: {above_mean: 1, below_mean: 1}}", "list of labels"),
        ("a: {files: [a.csv], positive: {above_mean: far}}", "standard deviations; got 'far'"),
        (ENTRY % "package: {label: [y]}", "'label' must be a column's name"),
        (ENTRY % "urls: [{name: a.zip}]", "'url' is a required"),
        (ENTRY % "in_paper: yes", "true or false; got 'yes'"),
        ("a: {files: [a.csv], positive: {above: 1}}", "above_mean"),
        ("My Set: {}", "lower-case"),
        ("paper: {}", "Choose another"),
        ("a:", "key: value"),
        ("a: {}\na: {}", "(?s)'a' is repeated.*line 2"),
        ("a: [", "Cannot read"),
        ("", "must map names"),
    ],
)
def test_a_faulty_entry_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_catalogue(*put(tmp_path, {"catalogue.yaml": text}))
