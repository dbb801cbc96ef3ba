"""Made-up papers, in the forms in which databases export them."""

import gzip
import textwrap

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puprior import EstimateWarning, InputError, estimate_prior
from puprior.files.reading import Forms, read_table
from puprior.files.source import Source, load

RNG = np.random.default_rng(0)
WORDS = np.array(["".join(RNG.choice(list("abcdefghik"), 6)) for _ in range(220)])
RELEVANT = np.arange(400) < 160


def paper(at):
    def text(length):
        topical = RNG.random(length) < 0.4 * RELEVANT[at]
        return " ".join(np.where(topical, *(RNG.choice(w, length) for w in np.split(WORDS, [20]))))

    return {
        "title": text(12),
        "abstract": text(30),
        "authors": "Ørn, A; Li, B",
        "year": "2020",
        "journal": "Journal of Things",
        "keywords": "Diabetes Mellitus, Type 2; Humans",
        "doi": f"10.1000/j.{at}",
        "pmid": str(1000 + at),
    }


PAPERS = [paper(at) for at in range(400)]


def tagged(fields, layout, indent):
    """Long values are wrapped, and empty ones left out."""
    return "".join(
        layout.format(
            tag,
            f"\n{indent}".join(
                textwrap.wrap(value, 60, break_long_words=False, break_on_hyphens=False)
            ),
        )
        + "\n"
        for tag, value in fields
        if value
    )


def ris(p):
    fields = [("TY", "JOUR"), ("T1", p["title"]), ("N2", p["abstract"]), ("ZZ", "unknown tag")]
    fields += [("AU", each) for each in p["authors"].split("; ")]
    fields += [("KW", each) for each in p["keywords"].split("; ")]
    fields += [("PY", p["year"] and p["year"] + "/03//"), ("JO", p["journal"]), ("PM", p["pmid"])]
    fields += [("DO", p["doi"] and f"https://doi.org/{p['doi']}")]
    return tagged(fields, "{}  - {}", "") + "ER  - \n\n"


def pubmed(p):
    fields = [("PMID", p["pmid"]), ("STAT", "MEDLINE"), ("DP", p["year"] + " Feb")]
    fields += [("TI", p["title"]), ("LID", "S17-X [pii]"), ("LID", p["doi"] + " [doi]")]
    fields += [("AB", p["abstract"]), ("CI", "Copyright " * 12), ("JT", p["journal"])]
    fields += [(tag, each) for each in p["authors"].split("; ") for tag in ("FAU", "AU")]
    fields += [("MH", each) for each in p["keywords"].split("; ")]
    return "\n" + tagged(fields, "{:4}- {}", " " * 6)


def web_of_science(p):
    names = {"TI": "title", "SO": "journal", "DE": "keywords", "AB": "abstract", "PY": "year"}
    fields = [(tag, p[name]) for tag, name in (names | {"DI": "doi", "PM": "pmid"}).items()]
    authors = p["authors"].replace("; ", "\n   ")
    return f"PT J\nAU {authors}\n{tagged(fields, '{} {}', '   ')}ER\n\n"


def export(form, papers):
    records = "".join(map(form, papers))
    return f"FN Web of Science\nVR 1.0\n{records}EF" if form is web_of_science else records


FORMS = [ris, pubmed, web_of_science]
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "from a web page": lambda text: text.replace(" ", "\u00a0").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "no blank lines": lambda text: text.replace("\n\n", "\n").strip().encode(),
    "with a heading": lambda text: f"Provider: A Publisher\nContent: text/plain\n\n{text}".encode(),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_every_export_gives_the_same_table(form, saved, write):
    found = read_table(write(SAVED[saved](export(form, PAPERS[:3])), "search.txt")).sample
    assert found.to_dict("records") == [{"record": p["doi"], **p} for p in PAPERS[:3]]


TEXTS = st.lists(st.text("abÉ1,;\"'|%-", min_size=1, max_size=9), min_size=1, max_size=30).map(
    " ".join
)


@given(st.lists(TEXTS, min_size=1, max_size=3), st.sampled_from(FORMS))
def test_any_abstract_comes_back(tmp_path_factory, abstracts, form):
    path = tmp_path_factory.mktemp("search") / "search.txt"
    papers = [p | {"abstract": text} for p, text in zip(PAPERS, abstracts, strict=False)]
    path.write_bytes(export(form, papers).encode())
    assert read_table(path, (), Forms(encoding="utf-8")).sample.abstract.tolist() == abstracts


@pytest.mark.parametrize("form", FORMS)
def test_exports_that_were_joined_give_all_their_papers(form, write):
    content = b"\n".join(export(form, [p]).encode("utf-8-sig") for p in PAPERS[:3])
    assert len(read_table(write(content))) == 3


@pytest.mark.parametrize("form", [ris, web_of_science])
def test_a_reference_without_its_end_is_refused(form, write):
    whole = export(form, PAPERS[:3])
    for content in whole[:-100], whole.replace("\nER", "\nXX", 1):
        with pytest.raises(InputError, match=r"3 references start in it, but 2 end.*download"):
            read_table(write(content))


NO_IDS = {"doi": "", "pmid": ""}


@pytest.mark.filterwarnings("ignore:.*references repeat another")
@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ({}, {"doi": "10.1000/J.0", "pmid": "", "title": PAPERS[0]["title"] + " [German]"}, 1),
        ({}, {"doi": "", "year": "2021"}, 1),
        ({}, NO_IDS | {"title": PAPERS[0]["title"].upper() + "."}, 1),
        ({}, NO_IDS | {"year": "2015"}, 2),
        ({}, {"doi": "10.1000/erratum", "pmid": ""}, 2),
        ({"pmid": ""}, {"pmid": "", "title": "Another talk of this conference"}, 2),
        (NO_IDS | {"title": "Editorial"}, NO_IDS | {"title": "Editorial", "abstract": ""}, 2),
    ],
)
def test_references_to_one_paper_count_once(first, second, count, write):
    found = read_table(write(export(ris, [PAPERS[0] | first, PAPERS[0] | second]))).sample
    assert len(found) == found.record.nunique() == count


def test_a_search_in_several_databases_is_screened_as_it_is_downloaded(write, tmp_path):
    (tmp_path / "search").mkdir()
    for form, papers in zip(FORMS, [PAPERS[:200], PAPERS[150:300], PAPERS[250:]], strict=True):
        write(export(form, papers), f"search/{form.__name__}.txt")
    # A reference manager has kept the known papers, without their abstracts.
    known = [p | {"abstract": "", "journal": "J Things", "pmid": ""} for p in PAPERS[:100]]
    with pytest.warns(EstimateWarning) as caught:
        rows = load(Source((write(export(ris, known)), tmp_path / "search")), Forms())
    repeated, found_again = (str(each.message) for each in caught)
    assert "100 of 500 references repeat another" in repeated
    assert "100 of the 400 references are known positives" in found_again
    assert set(rows.data.sources) == {"title", "abstract"}
    assert sorted(rows.column(rows.source.id)) == sorted(p["doi"] for p in PAPERS)
    assert rows.column("abstract").notna().all()
    assert estimate_prior(rows.inputs, None).alpha == pytest.approx(60 / 300, abs=0.04)


def test_the_known_papers_may_be_a_list_and_details_may_be_asked_for(write):
    search = write(export(pubmed, [p | {"journal": f"J {p['pmid'][-1]}"} for p in PAPERS]))
    source = Source((write("1003\n1001\n", "known.txt"), search), id="pmid", category=("journal",))
    data = load(source, Forms()).data
    assert np.flatnonzero(data.labeled).tolist() == [1, 3]
    assert set(data.sources) == {"title", "abstract", "journal"}


@pytest.mark.filterwarnings("ignore:.*are known positives")
def test_a_table_that_was_written_from_references_still_counts_as_those(write):
    search = write(export(ris, PAPERS), "search.ris")
    found = read_table(search).sample[:50].assign(row=range(1, 51), found_in=1)
    rows = load(Source((write(found.to_csv(index=False)), search)), Forms())
    assert np.bincount(rows.data.labeled).tolist() == [350, 50]
    assert set(rows.data.sources) == {"title", "abstract"}
    assert pd.concat(rows.batches()).record.tolist() == [p["doi"] for p in PAPERS]


def test_a_paper_under_two_labels_is_refused(write, tmp_path):
    for label, papers in enumerate([PAPERS[:5], PAPERS[4:7]]):
        (tmp_path / f"known={label}").mkdir()
        write(export(ris, papers), f"known={label}/export.ris")
    with pytest.raises(InputError, match=r"two values of 'known'.*--positives"):
        read_table(tmp_path)
