#!/usr/bin/env python3
# ruff: noqa: SIM905
"""Writes intrinsics.txt, by asking each consumer's own library.

    intrinsics.py 7=libLLVM-8.so 15=libLLVM-15.so ... 22=libLLVM.so.22.1 \\
        nvvm=12.9/libnvvm.so nvvm=13.2/libnvvm.so nvvm=13.5/libnvvm.so > intrinsics.txt

LLVM 8 is the oldest that lists its intrinsics, and stands in for 7. libNVVM lists none, so its
verifier is shown a call of each. A name counts only if every release takes it. This takes
some minutes.
"""

import collections
import ctypes as c
import multiprocessing
import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
Types = dict[str, str | None]
Consumers = set[str] | frozenset[str]

# Of these targets the table has only the differences between versions.
OTHERS = "aarch64 arm bpf dx hexagon loongarch mips ppc r600 riscv s390 spv ve wasm x86 xcore".split()
NEW_IN_8 = r"(m(ax|in)imum|[su](add|sub)\.sat|smul\.fix|is\.constant|objectsize|experimental\..*)$"
# LLVM upgrades the intrinsics that it has dropped, but for these.
GONE = (
    r"amdgcn\.(t?buffer\.|global\.load\.tr|s\.|.*v2bf16)|nvvm\.mma\.|(sig)?(long|set)jmp|coro\.|instrprof\."
)
# It also upgrades these, which are older than 8.
ANCIENT = """nvvm.abs.i nvvm.abs.ll nvvm.brev32 nvvm.brev64 nvvm.clz.i nvvm.clz.ll nvvm.h2f nvvm.max.i
    nvvm.max.ll nvvm.max.ui nvvm.max.ull nvvm.min.i nvvm.min.ll nvvm.min.ui nvvm.min.ull nvvm.popc.i
    nvvm.popc.ll""".split()
# Outside `nvvm.`, what libNVVM's verifier takes: in both dialects, and in the newer alone.
LIBNVVM = """sqrt ceil floor maxnum minnum fma fmuladd bitreverse bswap ctpop ctlz cttz fshl fshr expect
    sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow
    umul.with.overflow memcpy memmove memset lifetime.start lifetime.end invariant.start invariant.end
    va_end va_copy trap debugtrap donothing sideeffect assume masked.load masked.store masked.gather
    masked.scatter convert.to.fp16 convert.from.fp16 dbg.declare dbg.value""".split()
NEWER_LIBNVVM = """smax smin umax umin abs scmp ucmp sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat
    maximum minimum roundeven is.fpclass fptosi.sat fptoui.sat ldexp ptrmask memcpy.inline memset.inline
    launder.invariant.group strip.invariant.group is.constant expect.with.probability arithmetic.fence
    experimental.noalias.scope.decl ubsantrap""".split()
HEADER = """target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-\
f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
"""


def listed(path: str) -> Types:
    """Each intrinsic of an LLVM, with its type, or with None if it is overloaded."""
    llvm = c.CDLL(path)
    found: Types = {}
    llvm.LLVMContextCreate.restype = llvm.LLVMIntrinsicGetType.restype = c.c_void_p
    llvm.LLVMIntrinsicGetName.restype = llvm.LLVMPrintTypeToString.restype = c.c_char_p
    context = c.c_void_p(llvm.LLVMContextCreate())
    while "xcore.zext" not in found:
        number = len(found) + 1
        name = llvm.LLVMIntrinsicGetName(number, c.byref(c.c_size_t())).decode()[len("llvm.") :]
        found[name] = None
        if not llvm.LLVMIntrinsicIsOverloaded(number):
            ty = llvm.LLVMIntrinsicGetType(context, number, None, c.c_size_t(0))
            found[name] = llvm.LLVMPrintTypeToString(c.c_void_p(ty)).decode()
    return found


def verifies(nvvm: c.CDLL, arch: bytes, name: str, ty: str) -> bool:
    """Whether libNVVM takes a call of this type. It may crash, so a child asks."""
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    result, inputs = re.sub(r"\bptr( addrspace\(\d+\))?", r"i8\1*", ty)[:-1].split(" (", 1)
    arguments = ", ".join(f"{one} zeroinitializer" for one in inputs.split(", ") if one)
    text = f"""{HEADER} declare {result} @llvm.{name}({inputs})
        define void @f() {{ call {result} @llvm.{name}({arguments}) ret void }}""".encode()
    program = c.c_void_p()
    nvvm.nvvmCreateProgram(c.byref(program))
    nvvm.nvvmAddModuleToProgram(program, text, c.c_size_t(len(text)), b"")
    os._exit(nvvm.nvvmVerifyProgram(program, 1, (c.c_char_p * 1)(b"-arch=compute_" + arch)) != 0)


def taken(path: str, arch: bytes, types: Types) -> set[str]:
    """The names that libNVVM takes. It lets any call of a name pass that it does not know."""
    nvvm, found = c.CDLL(path), set()
    for name, ty in types.items():
        knows = not verifies(nvvm, arch, name.replace("*", "i3"), "i3 (i3)")
        if knows and (ty is None or verifies(nvvm, arch, name, ty)):
            found.add(name)
    return found


def alone(function: Callable[..., T], *arguments: object) -> T:
    """Two LLVMs cannot share a process."""
    with multiprocessing.Pool(1) as pool:
        return pool.apply(function, arguments)


def differences(
    names: dict[str, frozenset[str]], prefix: str, inherited: Consumers | None, table: dict[str, set[str]]
) -> None:
    """Adds to `table` few rows that give `names` their consumers, by the longest match."""
    common, count = collections.Counter(names.values()).most_common(1)[0]
    if common != inherited and (count > 1 or prefix in names and names[prefix] == common):
        table[prefix + ".*"], inherited = set(common), common
    if names.get(prefix, inherited) != inherited:
        table[prefix] = set(names[prefix])
    groups: dict[str, dict[str, frozenset[str]]] = collections.defaultdict(dict)
    for name, consumers in names.items():
        if name != prefix:
            groups[name[len(prefix) + 1 :].split(".")[0]][name] = consumers
    for word, group in groups.items():
        differences(group, f"{prefix}.{word}", inherited, table)


def braced(names: Iterable[str]) -> list[str]:
    """Patterns such as `a.{b,c}.d` that stand for exactly these names."""
    tails: dict[str, list[str]] = collections.defaultdict(list)
    heads: dict[str, list[str]] = collections.defaultdict(list)
    for name in sorted(names):
        head, _, tail = name.partition(".")
        tails[head].append(tail)
    for head, own in tails.items():
        inner = ["." + one for one in braced([tail for tail in own if tail])]
        if len(inner) > 1 and len(head) + len("".join(inner)) < 90:
            inner = [".{" + ",".join(one[1:] for one in inner) + "}"]
        for pattern in [""] * ("" in own) + inner:
            heads[pattern].append(head)
    patterns = []
    for tail, own in heads.items():
        for line in textwrap.wrap(" ".join(own), 70 if len(tail) < 40 else 200, break_long_words=False):
            patterns.append(("{" + line.replace(" ", ",") + "}" if " " in line else line) + tail)
    return sorted(patterns, key=lambda pattern: pattern.lstrip("{"))


def main() -> None:
    given = [argument.split("=", 1) for argument in sys.argv[1:]]
    versions = {column: alone(listed, path) for column, path in given if column != "nvvm"}
    columns = list(versions)
    table: dict[str, set[str]] = collections.defaultdict(set)
    types: Types = {}
    for position, (column, own) in enumerate(versions.items()):
        for name, ty in own.items():
            is_other = name.split(".")[0] in OTHERS
            key = name if ty or is_other else name + ".*"
            types[key] = ty
            later = [] if re.match(GONE, name) else columns[position + 1 :]
            table[key].update([column] * (column != "7" or not re.match(NEW_IN_8, name)), later)
    for name in ANCIENT:
        table[name], types[name] = set(columns), None

    own = {name: ty for name, ty in types.items() if name.startswith("nvvm.")}
    for column, arch, generic in ("nvvm7", b"90", LIBNVVM), ("nvvm", b"100", LIBNVVM + NEWER_LIBNVVM):
        names = own
        for path in (path for kind, path in given if kind == "nvvm"):
            names = {name: own[name] for name in alone(taken, path, arch, names)}
        base = "7" if column == "nvvm7" else "19"
        generic = generic + [name for name in versions[base] if name.startswith("vector.reduce.")]
        for name in [*names, *(name if versions[base][name] else name + ".*" for name in generic)]:
            table[name].add(column)

    for target in OTHERS:
        its = [name for name in table if name.startswith(target + ".")]
        differences({name: frozenset(table.pop(name) - {"7"}) for name in its}, target, None, table)
    rows: dict[tuple[str, ...], list[str]] = collections.defaultdict(list)
    for name, consumers in table.items():
        rows[tuple(one for one in columns + ["nvvm", "nvvm7"] if one in consumers)].append(name)
    for heading, row in sorted(rows.items()):
        print(" ".join(heading) + ":")
        print(textwrap.fill(" ".join(braced(row)), 120, initial_indent=" ", subsequent_indent=" ",
                            break_long_words=False, break_on_hyphens=False))


if __name__ == "__main__":
    main()
