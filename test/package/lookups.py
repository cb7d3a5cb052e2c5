"""Reads clang's syntax tree of the headers, for the calls that argument-dependent lookup could divert.

Such a call is unqualified, has an argument of a dependent type, and lies in a template that can be
given a user's type. Taking an address with & is one too, since that operator can be overloaded.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

# A parameter that one of these constrains is a built-in type, which belongs to no namespace.
BUILT_IN_CONCEPTS = {"Real", "Word", "WholeNumber", "integral", "floating_point", "AtomicOrdered", "ComplexPart"}

NODE = re.compile(r"(?P<indent>[|` -]*)(?P<kind>\w+) (?P<address>0x[0-9a-f]+) (?P<rest>.*)")
# The tree leaves out a file or a line that is the same as in the last place that it printed.
PLACE = re.compile(r"(?:(?P<file>[^\s<,]+):(?P<line>\d+)|col):(?P<column>\d+)")
LOOKUP = re.compile(r"\(ADL\) = '(?P<name>\w+)'(?P<found>.*)")
UNQUALIFIED = re.compile(r"(?<![\w:.>])(?<!template )(\w+)(?=(?:<[^()]*>)?\([^)])")


@dataclass(frozen=True, order=True)
class Place:
    file: str = ""
    line: int = 0
    column: int = 0


@dataclass
class Node:
    kind: str
    address: str = ""
    text: str = ""
    place: Place = Place()
    children: list["Node"] = field(default_factory=list)

    def declared_name(self) -> str:
        return self.text.split("'")[0].removesuffix(" inline").split()[-1]


def parse(dump: str) -> Node:
    """The tree of `clang++ -Xclang -ast-dump`."""
    root, last = Node("TranslationUnitDecl"), Place()
    open_nodes = [(-1, root)]
    for found in filter(None, map(NODE.match, dump.splitlines())):
        places = []
        for place in PLACE.finditer(found["rest"].split("'")[0]):
            file = last.file if place["file"] in (None, "line") else place["file"]
            last = Place(file, int(place["line"] or last.line), int(place["column"]))
            places.append(last)
        node = Node(found["kind"], found["address"], found["rest"], places[0] if places else last)
        while open_nodes[-1][0] >= len(found["indent"]):
            open_nodes.pop()
        open_nodes[-1][1].children.append(node)
        open_nodes.append((len(found["indent"]), node))
    return root


def free_functions(node: Node, namespace: str = "") -> dict[str, tuple[str, str]]:
    """The namespace and the name of each function outside a class, by its address."""
    functions: dict[str, tuple[str, str]] = {}
    for child in node.children:
        if child.kind == "TranslationUnitDecl":
            functions |= free_functions(child)
        elif child.kind == "NamespaceDecl":
            inner = namespace if child.text.endswith(" inline") else child.declared_name()
            functions |= free_functions(child, inner)
        elif child.kind in ("FunctionDecl", "FunctionTemplateDecl") and namespace:
            functions[child.address] = namespace, child.declared_name()
    return functions


def admits_users_types(parameter: Node) -> bool:
    if parameter.kind == "TemplateTypeParmDecl":
        concept = re.search(r"Concept \w+ '(\w+)'", parameter.text)
        return not concept or concept[1] not in BUILT_IN_CONCEPTS
    is_any_value = parameter.kind == "NonTypeTemplateParmDecl" and "'auto" in parameter.text
    return is_any_value or parameter.kind == "TemplateTemplateParmDecl"


def open_calls(root: Node) -> dict[Place, str]:
    """Each such call, with the name that it should have."""
    functions = free_functions(root)
    calls = {}

    def visit(node: Node, generic: bool) -> None:
        generic = generic or any(map(admits_users_types, node.children))
        if generic and node.kind == "CallExpr" and "'<dependent type>'" in node.text and len(node.children) > 1:
            callee = node.children[0]
            lookup = LOOKUP.search(callee.text)
            if lookup and not lookup["name"].startswith("__"):
                namespace, _ = functions.get(lookup["found"].strip().split(" ")[0], ("", ""))
                calls[callee.place] = f"{namespace}::{lookup['name']}"
        if generic and re.search(r"'<dependent type>'.* prefix '&'", node.text):
            names_a_template = node.children[0].kind.startswith("Unresolved")
            calls.update({} if names_a_template else {node.place: "std::addressof"})
        for child in node.children:
            visit(child, generic)

    for declaration in root.children:
        visit(declaration, False)
    return calls


def open_calls_in_types(header: Path, functions: Iterable[tuple[str, str]]) -> dict[Place, str]:
    """The same for what lies in a decltype, which the tree does not show."""
    namespaces = {name: namespace for namespace, name in functions}
    text, calls = header.read_text(), {}
    for opening in re.finditer(r"\bdecltype\(", text):
        end, depth = opening.end(), 1
        while depth:
            depth += {"(": 1, ")": -1}.get(text[end], 0)
            end += 1
        for call in UNQUALIFIED.finditer(text, opening.end(), end):
            if call[1] in namespaces:
                before = text[: call.start()].split("\n")
                calls[Place(str(header), len(before), len(before[-1]) + 1)] = f"{namespaces[call[1]]}::{call[1]}"
    return calls
