#!/usr/bin/env python3
"""Records the C++ interface of a release as programs that compile and link only while all of it still works.

Usage: record_api.py CHECKOUT OUTPUT_FOLDER [HEADER...]
The headers default to every one in hardware_db/, workloads/ and simcore/. It needs clang++-14, which prints every type
with its full name.
"""
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]
LIBRARIES = ("hardware_db", "workloads", "simcore")


def in_include_order(checkout: Path, headers: list[str]) -> list[str]:
    """Sorts headers so that each comes after those that it includes."""
    ordered: list[str] = []

    def visit(header: str) -> None:
        if header in ordered or header not in headers:
            return
        for included in re.findall(r'#include "(.+)"', (checkout / header).read_text()):
            visit(included)
        ordered.append(header)

    for header in headers:
        visit(header)
    return ordered


def declarations(checkout: Path, headers: list[str]) -> Iterator[tuple[str, Node]]:
    """Yields each `namespace rackcast` block of the headers, with the header that holds it."""
    command = ["clang++-14", "-std=c++20", "-I.", "-xc++", "-", "-fsyntax-only",
               "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=rackcast"]
    source = "".join(f'#include "{header}"\n' for header in headers)
    dump = subprocess.run(command, cwd=checkout, input=source, text=True, stdout=subprocess.PIPE, check=True).stdout
    for text in re.findall(r"^\{$.*?^\}$", dump, re.M | re.S):
        node = json.loads(text)
        if node["kind"] == "NamespaceDecl":
            yield node["loc"]["file"].removeprefix("./"), node


def type_of(node: Node) -> str:
    name = re.sub(r"\b(struct|class|enum) |rackcast::", "", node["type"]["qualType"])
    return re.sub(r"(?<![\w:])(?=(optional|vector|map|basic_string|pair)<)", "std::", name)


def call(node: Node, scope: str, is_member: bool) -> Iterator[str]:
    """Yields a lambda that calls the function with all its arguments, and another without those that have defaults."""
    parameters = [child for child in node.get("inner", []) if child["kind"] == "ParmVarDecl"]
    signature = type_of(node)
    for count in sorted({len(parameters), sum("init" not in parameter for parameter in parameters)}):
        types = [type_of(parameter) for parameter in parameters[:count]]
        declared = [f"{type_} a{index}" for index, type_ in enumerate(types)]
        passed = ", ".join(f"a{index}" if type_.endswith(" &") else f"std::move(a{index})"
                           for index, type_ in enumerate(types))
        if node["kind"] == "CXXConstructorDecl":
            yield f"use([]({', '.join(declared)}) {{ (void){scope[:-2]}({passed}); }});"
            continue
        callee = scope + node["name"]
        if is_member and node.get("storageClass") != "static":
            is_const = re.search(r"\) const[^()]*$", signature)
            declared.insert(0, f"{'const ' if is_const else ''}{scope[:-2]}& self")
            callee = ("std::move(self)." if signature.endswith("&&") else "self.") + node["name"]
        result = re.sub(r"\((?:[^()]|\([^()]*\))*\)[^()]*$", "", signature).strip()
        yield f"use([]({', '.join(declared)}) -> {result} {{ return {callee}({passed}); }});"


def layout(node: Node, name: str, fields: list[Node]) -> Iterator[str]:
    """Yields checks of the public members' types. For an aggregate, they also require that none was inserted."""
    names = ", ".join(field["name"] for field in fields)
    if not node["definitionData"].get("isAggregate"):
        yield from (f"static_assert(std::is_same_v<decltype({name}::{field['name']}), {type_of(field)}>);"
                    for field in fields)
        return
    bases = "".join(f" : {type_of(base)}" for base in node.get("bases", []))
    members = " ".join(f"Same<{type_of(field)}> {field['name']};" if re.search(r"\(\*\)|\]$", type_of(field))
                       else f"{type_of(field)} {field['name']};" for field in fields)
    yield f"{{ struct Released{bases} {{ {members} }}; RACKCAST_STARTS_AS_RELEASED({name}, {names}) }}"


def with_full_names(statements: Iterator[str], record: Node, name: str) -> Iterator[str]:
    """Qualifies the types that a class declares, which clang prints bare inside template arguments."""
    nested = [node["name"] for node in record["inner"]
              if node["kind"] in ("CXXRecordDecl", "TypeAliasDecl", "EnumDecl") and not node.get("isImplicit")]
    for statement in statements:
        yield re.sub(rf"(?<=<)({'|'.join(nested)})\b", rf"{name}::\1", statement) if nested else statement


def checks(parent: Node, scope: str) -> Iterator[str]:
    """Yields statements that use everything public in a namespace or a class."""
    is_class = parent["kind"] == "CXXRecordDecl"
    is_public = parent.get("tagUsed") != "class"
    fields = []
    for node in parent.get("inner", []):
        kind, name = node["kind"], scope + node.get("name", "")
        if kind == "AccessSpecDecl":
            is_public = node["access"] == "public"
        if not is_public or node.get("isImplicit") or node.get("explicitlyDeleted") or node.get("explicitlyDefaulted"):
            continue
        if kind == "CXXRecordDecl" and node.get("completeDefinition"):
            yield from with_full_names(checks(node, name + "::"), node, name)
        elif kind in ("FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl"):
            yield from call(node, scope, is_class)
        elif kind == "FieldDecl":
            fields.append(node)
        elif kind == "EnumDecl":
            values = [f"{name}::{value['name']}" for value in node["inner"] if value["kind"] == "EnumConstantDecl"]
            yield f"static_assert(are_numbered_in_order({', '.join(values)}));"
        elif kind == "TypeAliasDecl":
            yield f"static_assert(std::is_same_v<{name}, {type_of(node)}>);"
        elif kind == "VarDecl":
            yield f"(void){name};"
        elif kind in ("FunctionTemplateDecl", "ClassTemplateDecl") and not is_class:
            yield f"{{ using here::{name}; }}"
    if fields:
        yield from layout(parent, scope[:-2], fields)


def test_of(namespace: Node, outer: str = "") -> Iterator[str]:
    """Yields the lines that check a namespace and those nested in it."""
    name = outer + namespace["name"]
    if statements := list(checks(namespace, "")):
        yield from (f"namespace {name} {{", "RACKCAST_CHECKS {", f"namespace here = ::{name};", *statements, "}", "}")
    for node in namespace.get("inner", []):
        if node["kind"] == "NamespaceDecl":
            yield from test_of(node, name + "::")


def main(checkout: Path, output: Path, chosen: list[str]) -> None:
    everything = (str(path.relative_to(checkout)) for name in LIBRARIES for path in (checkout / name).rglob("*.hpp"))
    headers = in_include_order(checkout, chosen or sorted(everything))
    statements: dict[str, list[str]] = {header: [] for header in headers}
    for header, namespace in declarations(checkout, headers):
        if header in statements:
            statements[header] += test_of(namespace)
    output.mkdir(parents=True, exist_ok=True)
    for library in LIBRARIES:
        lines = ["// Written by tests/tools/record_api.py from a release's headers. Never change it.",
                 "// clang-format off", "// NOLINTBEGIN", '#include "tests/compat/api_checks.hpp"']
        for header in (header for header in headers if header.startswith(library)):
            lines += ["", f'#include "{header}"', *statements[header]]
        (output / f"{library}.cpp").write_text("\n".join([*lines, "", "int main() {}", "// NOLINTEND", ""]))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
