"""Files as people save them give the clean file's predictions."""

import io
import shutil
import subprocess
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest

from tests.scoring.support import gzipped, key_for, rejected, scored, words, workbook, zipped

SOLUTION = "id,price,Usage\n892,1,Public\n1000,2,Private\n100000,3,Public\n"
CLEAN = "id,price\n892,0.5\n1000,1250.25\n100000,-3\n"
VALUES = [0.5, 1250.25, -3]
FRAME = pd.DataFrame({"id": [892, 1000, 100000], "price": VALUES})
ROWS = [["id", "price"], *FRAME.itertuples(index=False)]


def savetxt(**options):
    sink = io.BytesIO()
    np.savetxt(sink, FRAME.to_numpy(), **options)
    return sink.getvalue()


SILENT = {
    "clean": CLEAN,
    "rows shuffled": "id,price\n100000,-3\n892,0.5\n1000,1250.25",
    "columns swapped": "price,id\n0.5,892\n1250.25,1000\n-3,100000\n",
    "quotes": '"id","price"\n"892","0.5"\n"1000","1250.25"\n"100000","-3"\n',
    "padding": " id , price \n 892 ,\t0.5\n1000,  1250.25 \n100000 ,-3\xa0\n",
    "padded quotes": 'id, "price"\n892, "0.5"\n1000, "1250.25"\n100000, "-3"\n',
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "empty rows": "\nid,price\n\n892,0.5\n,\n1000,1250.25\n  \n100000,-3\n,\n\n",
    "empty columns": ",id,price,,\n,892,0.5,,\n,1000,1250.25,,\n,100000,-3,,\n",
    "trailing separator": "id,price\n892,0.5,\n1000,1250.25,\n100000,-3,\n",
    "header case": CLEAN.upper(),
    "savetxt": savetxt(delimiter=",", header="id,price"),
    "savetxt with spaces": savetxt(header="id price"),
    "decimal commas": "id;price\n892;0,5\n1000;1250,25\n100000;-3\n",
    "semicolons and points": CLEAN.replace(",", ";"),
    "quoted decimal commas": 'id,price\n892,"0,5"\n1000,"1250,25"\n100000,-3\n',
    "grouped by points": "id;price\n892;0,50\n1.000;1.250,25\n100.000;-3,00\n",
    "grouped by commas": 'id,price\n892,0.5\n"1,000","1,250.25"\n"100,000",-3\n',
    "grouped by spaces": "id;price\n892;0,5\n1 000;1\u202f250,25\n100 000;−3\n",
    "scientific": "id,price\n892,5e-1\n1000,1.25025E+03\n1e+05,-3\n",
    "scientific with commas": "id;price\n892;5e-1\n1000;1,25025E+03\n1,00E+05;-3\n",
    "float ids": "id,price\n892.0,.5\n1000.0,+1250.25\n100000.0,-3.\n",
    "gzip": gzipped(CLEAN),
    "zip": zipped({"a.csv": CLEAN}),
    "zip from macOS": zipped(
        {"w/": "", "w/a.csv": CLEAN, "w/.DS_Store": "x", "__MACOSX/w/._a.csv": "x"}
    ),
    "xlsx": workbook(ROWS),
    "xlsx of text": workbook([line.split(",") for line in CLEAN.split()]),
    "xlsx in a zip": zipped({"a.xlsx": workbook(ROWS)}),
    "Parquet": FRAME.to_parquet(),
    "Parquet with the ids as index": FRAME.set_index("id").to_parquet(),
    "gzipped Parquet": gzipped(FRAME.to_parquet()),
}

NOTICED = {
    "title": ("My predictions\n\n" + CLEAN, "starts on line 3"),
    "title with separators": ("Model 2, final,\n" + CLEAN, "starts on line 2"),
    "Excel's sep line": ("sep=;\n" + CLEAN.replace(",", ";"), "starts on line 2"),
    "xlsx title": (workbook([["Results"], [], *ROWS]), "starts on line 3"),
    "second sheet": (workbook([["a", "b"], [1, 2]], ROWS), "Only the sheet"),
    "pandas index": (FRAME.to_csv(), "index=False"),
    "two pandas indexes": (FRAME.reset_index().to_csv(), "index=False"),
    "index and another name": (FRAME.rename(columns={"price": "p"}).to_csv(), "column 3"),
    "extra column": (FRAME.assign(note="a,\nb").to_csv(index=False), "ignored: note"),
    "no header": (FRAME.to_csv(index=False, header=False), "no header"),
    "no header but an index": (FRAME.to_csv(header=False), "no header"),
    "no header, swapped": ("0.5,892\n1250.25,1000\n-3,100000\n", "ids were read from column 2"),
    "bare savetxt": (savetxt(), "no header"),
    "another name": (CLEAN.replace("price", "pred"), "read from column 2"),
    "another id name": (CLEAN.replace("id", "row"), "ids were read from column 1"),
    "pandas' own names": (CLEAN.replace("id,price", "0,1"), "read from column 2"),
    "a Series": (CLEAN.replace("id,price", ",0"), "read from column 2"),
    "an R vector": (CLEAN.replace("id,price", '"","x"'), "read from column 2"),
    "rows in one cell": ("".join(f'"{line}"\n' for line in CLEAN.split()), "single cell"),
    "rows in one Excel cell": (workbook([[line] for line in CLEAN.split()]), "single cell"),
    "rows before semicolons": (CLEAN.replace("\n", ";;\n"), "single cell"),
}


@pytest.fixture(scope="module")
def key():
    return key_for(SOLUTION)


@pytest.mark.parametrize("form", SILENT)
def test_same_as_the_clean_file(key, form):
    verdict = scored(key, SILENT[form])
    assert verdict.predictions.tolist() == VALUES
    assert (verdict.public, verdict.private) == pytest.approx((18.125**0.5, 1248.25))
    assert verdict.notices == []


@pytest.mark.parametrize("form", NOTICED)
def test_scored_with_a_notice(key, form):
    content, notice = NOTICED[form]
    verdict = scored(key, content)
    assert verdict.predictions.tolist() == VALUES
    assert notice in words(verdict.notices)


@pytest.mark.parametrize("form", [*SILENT, "title", "pandas index", "xlsx title"])
def test_a_solution_takes_the_same_forms(form):
    if form.startswith("grouped"):  # its ids are then text, which is just as exact
        assert key_for(SILENT[form]).truth.tolist() == VALUES
        return
    key = key_for(SILENT[form] if form in SILENT else NOTICED[form][0])
    assert scored(key, CLEAN).public == 0


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_what_r_writes(key, tmp_path):
    script = """
    d <- data.frame(id = c(892, 1000, 100000), price = c(0.5, 1250.25, -3))
    v <- setNames(d$price, d$id)
    write.csv(d, "1"); write.csv(d, "2", row.names = FALSE); write.csv2(d, "3")
    write.table(d, "4"); write.table(d, "5", sep = ","); write.table(d, "6", sep = "\\t")
    write.table(d, "7", sep = ",", quote = FALSE); write.table(d, "8", sep = ";", dec = ",")
    write.table(d, "9", col.names = FALSE); write.table(d, "10", dec = ",", row.names = FALSE)
    write.csv(v, "11"); write.table(v, "12"); write.table(v, "13", sep = ",")
    write.csv(cbind(d$id, d$price), "14"); write.csv(format(d), "15")
    """
    subprocess.run(["Rscript", "--vanilla", "-"], input=script.encode(), cwd=tmp_path, check=True)
    read = {p.name: scored(key, p.read_bytes()).predictions.tolist() for p in tmp_path.iterdir()}
    assert read == {str(number): VALUES for number in range(1, 16)}


@pytest.mark.parametrize(
    ("classes", "written"),
    [
        (("0", "1"), ("0.0", "1.0")),
        (("0", "1"), ("FALSE", "TRUE")),
        (("0", "1"), ("FALSO", "VERDADERO")),
        (("0", "1"), ("0.000000000000000000e+00", "1.000000000000000000e+00")),
        (("0.0", "1.0"), ("0", "1")),
        (("False", "True"), ("0", "1")),
        (("-1", "1"), ("-1,0", "+1")),
        (("No", "Sí"), ("NO", normalize("NFD", "sí"))),
        (("A", "a"), ("A", "a")),
        (("07", "7"), ("07", "7")),
        (("NA", "None"), ("NA", "None")),
        (("big cat", "dog"), ("big\xa0cat", " dog ")),
    ],
)
def test_spellings_of_a_label(classes, written):
    key = key_for("id,y\n1,{}\n2,{}\n".format(*classes), "accuracy")
    assert scored(key, "id;y\n1;{}\n2;{}\n".format(*written)).public == 1
    assert scored(key, "id;y\n2;{}\n1;{}\n".format(*written)).public == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["niño", "SÍ", "ÑANDÚ", "5 €", "¿qué?", "é", "Ação"])
def test_encodings(encoding, label):
    text = f"código,año\n1,{label}\n2,otro\n"
    key = key_for(text, "accuracy")
    assert (key.id_column, set(key.classes)) == ("código", {label, "otro"})
    verdict = scored(key, text.encode(encoding))
    assert (verdict.public, verdict.notices) == (1, [])


def test_a_label_that_fits_two_classes_is_not_guessed():
    key = key_for("id,y\n1,ab\n2,AB\n", "accuracy")
    assert "Found: Ab" in rejected(key, "id,y\n1,Ab\n2,AB\n")


@pytest.mark.parametrize(
    "ids",
    [
        ("0013_01", "0013_02", "1301"),
        ("007", "7", "07"),
        ("0e42239485", "0e11111111", "0"),
        ("1e5", "100000", "10e4"),
        ("1.1", "1.10", "1"),
        ("1234567890123456789", "1234567890123456788", "1"),
        ("9999999999999999999", "9999999999999999998", "1"),
        ("-9223372036854775807", "9223372036854775807", "0"),
        ("NA", "nan", "None"),
    ],
)
def test_ids_stay_exact(ids):
    key = key_for("id,y\n{},1\n{},2\n{},3\n".format(*ids))
    assert key.ids.to_pylist() == list(ids)
    verdict = scored(key, "id,y\n{2},30\n{0},10\n{1},20\n".format(*ids))
    assert verdict.predictions.tolist() == [10, 20, 30]


def test_one_late_text_id_makes_all_ids_text():
    rows = "".join(f"{n},1\n" for n in range(100, 200))
    key = key_for(f"id,y\n{rows}007,1\n")
    assert "leading zeros" in rejected(key, f"id,y\n{rows}7,1\n")


def test_scientific_notation_far_down_a_file():
    rows = "".join(f"{n},1\n" for n in range(99_000, 100_000))
    key = key_for(f"id,y\n{rows}100000,0.0001\n")
    assert scored(key, f"id,y\n{rows}1e+05,1e-04\n").public == 0


@pytest.mark.parametrize(
    "name",
    [
        "{}",
        "row {}",
        "ñ{}",
        "a/very/long/path/" * 5 + "{}.jpg",  # past what the fingerprint reads
    ],
)
@pytest.mark.parametrize("step", [1, 1_000_003])
def test_many_shuffled_ids(name, step):
    numbers = np.arange(3000) * step
    names = [name.format(n) for n in numbers] + ["x" * 64 + c for c in "abcd" if name != "{}"]
    frame = pd.DataFrame({"id": names, "y": range(len(names))})
    key = key_for(frame.to_csv(index=False))
    text = normalize("NFD", frame.sample(frac=1, random_state=0).to_csv(index=False))
    assert scored(key, text).predictions.tolist() == frame["y"].tolist()


def test_a_named_column_beats_row_numbers_that_could_be_ids():
    key = key_for("id,y\n0,0\n1,0\n2,0\n")
    assert scored(key, ",row,y\n0,2,30\n1,0,10\n2,1,20\n").predictions.tolist() == [10, 20, 30]


@pytest.mark.parametrize(
    "header", ["0,1,2", "X0,X1,X2", ".pred_0,.pred_1,.pred_2", "y_0,y_1,y_2", "0.0,1.0,2.0"]
)
def test_class_columns_by_name(header):
    key = key_for("id,y\n1,0\n2,1\n3,2\n", "log_loss")
    a, b, c = header.split(",")
    verdict = scored(key, f"{c},id,{a},{b}\n.5,1,.2,.3\n.5,2,.2,.3\n.5,3,.2,.3\n")
    assert verdict.predictions.tolist() == [[0.2, 0.3, 0.5]] * 3


def test_class_names_as_r_changes_them():
    key = key_for("id,y\n1,Iris-setosa\n2,big cat\n3,c\n", "brier")
    assert scored(key, "id,big.cat,c,Iris.setosa\n1,0,0,1\n2,1,0,0\n3,0,1,0\n").public == 0


def test_two_class_columns_give_the_positive_one():
    key = key_for("id,y\n1,ham\n2,spam\n", "log_loss")
    verdict = scored(key, "id,spam,ham\n1,.2,.8\n2,.9,.1\n")
    assert verdict.predictions.tolist() == [0.2, 0.9]
    assert "“spam” was scored" in words(verdict.notices)


def test_labels_for_a_probability_metric_get_advice():
    verdict = scored(key_for("id,y\n1,0\n2,1\n", "roc_auc"), "id,y\n1,0\n2,1\n")
    assert "predict_proba" in words(verdict.notices)


def test_several_targets_are_matched_by_name():
    key = key_for("id,a,b\n1,1,10\n2,2,20\n", "mae")
    assert scored(key, "B,id,A\n23,2,3\n13,1,2\n").public == 2


def test_ranked_lists():
    key = key_for("id,items\n1,a b\n2,7\n", "map_at_k", k=3)
    assert scored(key, "id,items\n2,x  7.0\n1,A a b c\n").public == pytest.approx((5 / 6 + 0.5) / 2)


def test_clusters_may_have_any_names():
    key = key_for("id,group\n1,a\n2,a\n3,b\n4,b\n", "ari")
    assert scored(key, "id,group\n1,7\n2,7.0\n3,-1\n4,-1\n").public == 1
