"""C: a function in LeetCode's form, which the C++ driver calls, or a whole program."""

import re

from maskbench.languages import c_family, cpp
from maskbench.languages.language import (
    Built,
    Form,
    Language,
    Purpose,
    Unsupported,
    WillNotBuild,
    compile_with,
)
from maskbench.languages.trees import find, part, text
from maskbench.problems.loaded import LoadedProblem

_SUPPLIED = ("assert", "ctype", "float", "limits", "math", "stdbool", "stddef", "stdint", "stdio", "stdlib", "string")
_PRELUDE = "".join(f"#include <{name}.h>\n" for name in _SUPPLIED)
_PRELUDE += "#if __has_include(<uthash.h>)\n#include <uthash.h>\n#endif\n#define main users_main\n"
_ONLY_IN_CPP = ("class_specifier", "using_declaration", "template_type", "qualified_identifier", "reference_declarator")


def is_really_cpp(source: str) -> bool:
    root = c_family.tree_of(source)
    headers = map(text, find(root, ("system_lib_string",)))
    return any(not each.has_error for each in find(root, _ONLY_IN_CPP)) or any(
        not name.endswith(".h>") or "++" in name for name in headers
    )


def _plain_type(source: str, spelt: str) -> str:
    """Return the type without the file's own names for types, which the driver cannot see."""
    root = c_family.tree_of(source)
    names = {text(part(each, "name")): text(part(each, "value")).strip() for each in find(root, ("preproc_def",))}
    names |= {text(part(each, "declarator")): text(part(each, "type")) for each in find(root, ("type_definition",))}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]).replace("_Bool", "bool"), spelt)


def build(problem: LoadedProblem, form: Form, purpose: Purpose = "timing", counts_calls: bool = False) -> Built:
    unit, program = form.scratch / f"{purpose}.c", form.scratch / purpose
    compiler = c_family.find_compiler("CXX", "c++")
    flags = c_family.flags_for(form, compiler[0], purpose)
    source, driver = c_family.users_text(form, counts_calls), ""
    if not form.is_program:
        function = c_family.outline(form.source).function(form)
        function = function._replace(types=tuple(_plain_type(form.source, each) for each in function.types))
        declared = f'extern "C" {function.types[-1]} {function.name}({", ".join(function.types[:-1])});\n'
        source, driver = _PRELUDE + source, cpp.driven(form, function, declared)
    unit.write_text(source, "utf-8")
    (driver_unit := unit.with_suffix(".cpp")).write_text(driver, "utf-8")
    try:
        # As judges build it, where an inline function needs no second definition.
        compile_with(form, [*compiler, *flags, "-x", "c", "-std=gnu17", "-fgnu89-inline", "-c", unit, "-o", "c.o"])
    except WillNotBuild as error:
        if "UT_hash_handle" in str(error):
            raise Unsupported("it uses uthash, as LeetCode allows: install it (Debian: uthash-dev)") from None
        raise
    compile_with(form, [*compiler, *flags, "-std=c++20", c_family.PROBE, "c.o", driver_unit, "-o", program])
    return Built(form, form.run_by(str(program)), c_family.compiler_text(compiler[0]))


def _build_plain(form: Form) -> tuple[str, ...]:
    compiler, unit, program = c_family.find_compiler("CXX", "c++"), form.scratch / "plain.c", form.scratch / "plain"
    unit.write_text(c_family.users_text(form, counts_calls=False), "utf-8")
    flags = c_family.plain_flags(form, compiler[0])
    compile_with(form, [*compiler, *flags, "-x", "c", "-std=gnu17", "-fgnu89-inline", unit, "-o", program])
    return (str(program),)


LANGUAGE = Language("c", (".c",), c_family.outline, build, build, _build_plain)
