"""The files that record-manifest-files shows to kubectl. Every object in them is a ConfigMap."""

import json
from typing import Any


def block(name: str, rest: str = "data:\n  k: v\n") -> str:
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n{rest}"


def flow(name: str, rest: str = "") -> str:
    return f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}{rest}}}"


def as_json(name: str, **rest: Any) -> str:
    return json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}} | rest)


def listed(*items: str, head: str = "apiVersion: v1\nkind: List\n") -> str:
    return head + "items:\n" + "".join(f"- {item}\n" for item in items)


def data(text: str) -> str:
    return block("a", f"data:\n  {text}")


A, B, C = block("a"), block("b"), block("c")
JA, JB, JC = as_json("a"), as_json("b"), as_json("c")
BOM = "\ufeff"
TYPED = "apiVersion: v1\nkind: ConfigMapList\n"
UNKNOWN = flow("b", ", dta: {}")

SEPARATORS = {
    "plain separator": f"{A}---\n{B}",
    "separator and blanks": f"{A}--- \t\n{B}",
    "separator and no-break space": f"{A}---\u00a0\n{B}",
    "separator and comment": f"{A}--- # b\n{B}",
    "separator and close comment": f"{A}---# b\n{B}",
    "first separator and comment": f"--- # a\n{A}",
    "first separator and close comment": f"---# a\n{A}",
    "second separator and close comment": f"{A}---\n---# b\n{B}",
    "third separator and close comment": f"{A}---\n---\n---# b\n{B}",
    "separator and object": f"{A}--- {flow('b')}\n",
    "later separator and object": f"{A}---\n{B}--- {flow('c')}\n",
    "first separator and object": f"--- {flow('a')}\n",
    "separator and tag": f"--- !!map\n{A}",
    "four dashes": f"{A}----\n{B}",
    "indented separator": data("k: |\n    ---\n    x\n"),
    "separator in quotes": data('k: "x\n---\n  y"\n'),
    "empty documents": f"---\n---\n# none\n---\nnull\n---\n~\n---\n{A}---\n---",
    "carriage returns and line feeds": f"{A}---\n{B}".replace("\n", "\r\n"),
    "carriage returns alone": f"{A}---\n{B}".replace("\n", "\r"),
    "object after dots": f"{A}...\n{B}",
    "object after dots, then a separator": f"{A}...\n{B}---\n{C}",
    "dots, then a separator": f"{A}...\n---\n{B}...\n",
    "dots and comment": f"{A}... # end\n# more\n",
    "prose after dots": f"{A}...\nThat is: all: [\n",
    "dots first": f"...\n{A}",
    "object after an empty document's dots": f"{A}---\n...\n{B}",
    "dots in an empty first document": f"---\n...\n---\n{A}",
    "version directive": f"%YAML 1.2\n---\n{A}",
    "older version directive": f"%YAML 1.1\n---\n{A}",
    "later version directive": f"{A}...\n%YAML 1.1\n---\n{B}",
    "directive with no dots": f"{A}%YAML 1.1\n---\n{B}",
    "tag directive": f"%TAG ! tag:example.com,2000:\n---\n{A}",
    "anchor of an earlier document": data("k: &x v\n") + "---\n" + block("b", "data: {k: *x}\n"),
    "two flow maps": f"# maps\n{flow('a')}\n{flow('b')}\n",
    "indented object, then another": "".join(f"  {line}\n" for line in A.splitlines()) + B,
    "no separator": A + B,
    "syntax error between objects": f"{A}---\nkind: [\n---\n{C}",
    "prose between objects": f"{A}---\nSome notes.\n---\n{C}",
    "empty map between objects": f"{A}---\n{{}}\n---\n{C}",
    "empty list between objects": f"{A}---\n[]\n---\n{C}",
    "indented dots": "".join(f"  {line}\n" for line in (A + "...\n").splitlines()),
    "object after dots and a directive": f"{A}...\n%YAML 1.1\n{B}",
    "comment before the first separator": f"# head\n---# a\n{A}",
    "tab before a comment": f"{A}---\n\t# b\n{B}",
    "three objects with no separator": A + B + C,
    "comments alone": "# none\n",
}

ENDINGS = {
    "literal with no final newline": data("k: |\n    x"),
    "folded with no final newline": data("k: >\n    x\n    y"),
    "stripped with no final newline": data("k: |-\n    x"),
    "kept with blanks at the end": data("k: |+\n    x\n\n    "),
    "kept before a separator": data("k: |+\n    x\n\n---\n") + B,
    "literal with carriage returns": data("k: |\n    x\n    y\n").replace("\n", "\r\n"),
    "literal that ends in a carriage return": data("k: |\n    x\r"),
    "literal with doubled carriage returns": data("k: |\n    x\r\r\n    y\n"),
    "last line of 4096 bytes": data("j: v\n  k: " + "x" * 4091),
    "last line of 4097 bytes": data("j: v\n  k: " + "x" * 4092),
    "end-of-file character": A + "\x1a",
    "line separator in a literal": data("k: |\n    x\u2028    y\n"),
}

ENCODINGS: dict[str, str | bytes] = {
    "mark": BOM + A,
    "two marks": BOM + BOM + A,
    "mark before a separator": f"{BOM}---\n{A}",
    "mark after a separator": f"{A}---\n{BOM}{B}",
    "mark after the first separator": f"---\n{BOM}{A}",
    "mark before a comment": f"{A}---\n{BOM}# b\n{B}",
    "mark after a comment": f"{A}---\n# b\n{BOM}{B}",
    "mark before a later separator": f"{A}{BOM}---\n{B}",
    "mark between separators": f"{A}---\n{BOM}---\n{B}",
    "mark before JSON": BOM + JA + JB,
    "UTF-16": f"{BOM}{A}---\n{block('b', 'data: {k: é}')}".encode("utf-16-le"),
    "big-endian UTF-16": f"{BOM}{A}---\n{B}".encode("utf-16-be"),
    "UTF-16 JSON": (BOM + JA).encode("utf-16-le"),
    "UTF-16 with no mark": A.encode("utf-16-le"),
    "UTF-32": (BOM + A).encode("utf-32-le"),
    "Latin-1 comment": f"# café\n{A}".encode("latin-1"),
    "Latin-1 value": data("k: café\n").encode("latin-1"),
}

JSON = {
    "JSON stream": f"{JA}\n{JB}{JC}",
    "JSON with separators": f"{JA}\n---\n{JB}\n---\n{JC}\n",
    "JSON stream, then a separator": f"{JA}\n{JB}\n---\n{JC}\n",
    "JSON, then YAML": f"{JA}\n---\n{B}",
    "JSON, then YAML with no separator": f"{JA}\n{B}",
    "JSON and comment": f"{JA}\n# end\n",
    "JSON stream and comment": f"{JA}\n{JB}\n# end\n",
    "JSON stream after a separator": f"---\n{JA}\n{JB}\n",
    "JSON stream after a comment": f"# maps\n{JA}\n{JB}\n",
    "JSON stream with commas": f"{JA},\n{JB}\n",
    "JSON stream with null": f"{JA}\nnull\n{JB}\n",
    "JSON with a stray brace": f"{JA}}}\n",
    "JSON with a final comma": JA[:-1] + ",}",
    "JSON with tabs": json.dumps(json.loads(JA), indent="\t"),
    "JSON escapes": JA[:-1] + ', "data": {"k": "\\/\\ud83d\\ude00"}}',
    "JSON escapes after a separator": "---\n" + JA[:-1] + ', "data": {"k": "\\/"}}',
    "JSON with a repeated key": JA[:-1] + ', "data": {"j": "1"}, "data": {"k": "2"}}',
    "JSON array": f"[{JA}, {JB}]",
    "flow maps": f"{flow('a')}\n---\n{flow('b')}\n",
    "YAML list": f"- {flow('a')}\n- {flow('b')}\n",
}

LISTS = {
    "List": listed(flow("a"), flow("b")),
    "empty List": f"{A}---\napiVersion: v1\nkind: List\nitems: []\n",
    "List with null items": f"{A}---\napiVersion: v1\nkind: List\nitems:\n",
    "List with no items": f"{A}---\napiVersion: v1\nkind: List\n",
    "List with a null item": listed(flow("a"), "null"),
    "List with no apiVersion": listed(flow("a"), head="kind: List\n"),
    "List of another version": listed(flow("a"), head="apiVersion: example.com/v1\nkind: List\n"),
    "List with its own unknown field": listed(flow("a"), head="apiVersion: v1\nkind: List\nextra: 1\n"),
    "List with an unknown field": listed(flow("a"), UNKNOWN),
    "List with an unknown field, between objects": f"{C}---\n{listed(flow('a'), UNKNOWN)}---\n{block('d')}",
    "List with an unknown null field": listed(flow("a"), flow("b", ", dta: null")),
    "List with a deep unknown field": listed(flow("a"), flow("b, lables: {}")),
    "List with a number for text": listed(flow("a"), flow("b", ", data: {k: 1}")),
    "List with text for a boolean": listed(flow("a"), flow("b", ", immutable: 'no'")),
    "List with a list for a map": listed(flow("a"), flow("b", ", data: [k]")),
    "List with a map for text": listed(flow("a"), flow("b", ", data: {k: {}}")),
    "List with a null value": listed(flow("a"), flow("b", ", data: {k: null}")),
    "List with a null in a list": listed(flow("a"), flow("b, finalizers: [null]")),
    "List with a required field missing": listed(flow("a"), flow("b, ownerReferences: [{name: x}]")),
    "List with a number for a label": listed(flow("a"), flow("b, labels: {k: 1}")),
    "List with an unknown kind": listed(flow("a"), "{apiVersion: v1, kind: Nothing, metadata: {name: b}}", flow("c")),
    "List with an invalid name": listed(flow("A_"), flow("b")),
    "List whose item has no kind": listed(flow("a"), "{metadata: {name: b}}"),
    "nested List": listed(flow("a"), f"{{apiVersion: v1, kind: List, items: [{flow('b')}]}}"),
    "typed list": listed(flow("a"), flow("b"), head=TYPED),
    "typed list whose items have no kind": listed("{metadata: {name: a}}", "{metadata: {name: b}}", head=TYPED),
    "typed list whose item has only a kind": listed("{kind: ConfigMap, metadata: {name: a}}", head=TYPED),
    "typed list whose item has only a version": listed("{apiVersion: v1, metadata: {name: a}}", head=TYPED),
    "typed list with an unknown field": listed(flow("a"), UNKNOWN, head=TYPED),
    "typed list with null items": f"{A}---\n{TYPED}items:\n---\n{C}",
    "typed list with no items": f"{A}---\n{TYPED}---\n{C}",
    "nested List between objects": f"{A}---\n{listed('{apiVersion: v1, kind: List, items: []}', flow('b'))}---\n{C}",
    "list of an unknown kind between objects": listed(flow("a"), head="apiVersion: v1\nkind: NoList\n") + f"---\n{C}",
    "typed list of another kind": listed(flow("a"), head="apiVersion: v1\nkind: SecretList\n"),
    "typed list of an unknown kind": listed(flow("a"), head="apiVersion: example.com/v1\nkind: ThingList\n"),
    "typed list in a List": listed("{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: a}}]}"),
    "object with items": block("a", f"items: [{flow('b')}]\n"),
    "object with no items": block("a", "items: []\n") + f"---\n{B}",
}

OBJECTS = {
    "repeated key": data("k: one\n  k: two\n"),
    "repeated map": data("j: one\ndata:\n  k: two\n"),
    "merge key": block("a", "  labels: &l {j: one, k: one}\ndata:\n  <<: *l\n  k: two\n"),
    "keys that are not text": data("1: a\n  on: b\n  1.50: c\n"),
    "unknown field between objects": f"{A}---\n{UNKNOWN}\n---\n{C}",
    "no kind between objects": f"{A}---\napiVersion: v1\nmetadata: {{name: b}}\n---\n{C}",
    "no name between objects": f"{A}---\napiVersion: v1\nkind: ConfigMap\n---\n{C}",
    "generated name between objects": f"{A}---\n{B.replace('name', 'generateName')}---\n{C}",
    "number for a label between objects": f"{A}---\n{flow('b, labels: {k: 1}')}\n---\n{C}",
    "number for a namespace between objects": f"{A}---\n{flow('b, namespace: 1')}\n---\n{C}",
    "capital key": A.replace("kind", "Kind"),
    "same object twice": data("j: one\n") + "---\n" + data("k: two\n"),
}

FILES: dict[str, str | bytes] = {**SEPARATORS, **ENDINGS, **ENCODINGS, **JSON, **LISTS, **OBJECTS}
