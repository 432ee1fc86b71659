"""Keeps code that can raise out of the places where numba would lose the exception.

Those places are a `parallel=True` function, a ufunc and a cfunc. The rule is that a function which
Python can call always keeps its errors, and those places call a quiet copy of it instead.

numba's hook for this, a rewrite, sees every compilation in the process. It uses only public names,
and changes nothing, until it finds a call of code that contains the guard.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from llvmlite import ir as llvm
from numba import jit, typeof, types
from numba.core import ir
from numba.core.errors import TypingError
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.targetconfig import ConfigStack
from numba.extending import is_jitted, lower_builtin, type_callable

_MARK = "studeval.can_raise"  # an empty function, which numba links into every caller's code
_REFUSAL = "numba can lose an exception under parallel=True, in a ufunc and in a cfunc: {} there"


def guard(instead: str | None = None) -> Callable[[], bool]:
    """Returns a function that tells compiled code whether it may raise. The answer is a constant.

    With `instead`, code that may not raise fails to compile, and the error says to use that call.
    Call the guard only from an `inline="always"` overload, which numba types again at each use.
    """

    def can_raise() -> bool:
        return True

    def typer() -> Any:
        if instead and _is_quiet():
            raise TypingError(_REFUSAL.format(f"use {instead}"))
        return types.literal(not _is_quiet())

    def lower(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        answer = signature.return_type.literal_value
        if answer and _MARK not in builder.module.globals:
            mark = llvm.Function(builder.module, llvm.FunctionType(llvm.VoidType(), []), _MARK)
            mark.linkage = "weak_odr"  # so that it is kept, although nothing calls it
            llvm.IRBuilder(mark.append_basic_block()).ret_void()
        return context.get_constant(types.boolean, answer)

    type_callable(can_raise)(lambda context: typer)
    lower_builtin(can_raise)(lower)
    return can_raise


can_raise = guard()


def _loses_exceptions(flags: Any) -> bool:
    # An overload has the same wrappers as a ufunc or a cfunc, but not their other flags.
    has_c_wrapper = flags.no_cpython_wrapper and not flags.no_cfunc_wrapper
    is_ufunc, is_cfunc = not flags.enable_looplift, flags.no_compile
    return bool(flags.auto_parallel.enabled or (has_c_wrapper and (is_ufunc or is_cfunc)))


def _is_quiet() -> bool:
    """Returns whether the function being compiled must not raise.

    A function that Python cannot call, such as an overload or a quiet copy, follows its caller.
    """
    for flags in reversed(ConfigStack()._stk._stack):
        if _loses_exceptions(flags) or not flags.no_cpython_wrapper:
            return _loses_exceptions(flags)
    return False


def _is_marked(library: Any) -> bool:
    try:
        library.get_function(_MARK)
    except NameError:
        return False
    return True


def _may_raise(helper: Any, callers: tuple[Any, ...] = ()) -> bool:
    """Returns whether `helper` is an `@njit` function whose compiled code reaches the guard."""
    for compiled in helper.overloads.values() if is_jitted(helper) else ():
        # Code from numba's cache cannot be inspected, so it counts if any of it is studeval's.
        modules = (each.globals["__name__"] for each in compiled.referenced_envs or ())
        if _is_marked(compiled.library) or any(name.startswith("studeval.") for name in modules):
            return True
        # A recursive call is not linked, and so brings no mark with it.
        for kind in getattr(compiled.type_annotation, "typemap", {}).values():
            callee = kind.dispatcher_type.dispatcher if type(kind) is types.RecursiveCall else None
            if callee not in callers and _may_raise(callee, (*callers, helper)):
                return True
    return False


def _needs_copy(helper: Any) -> bool:
    return _may_raise(helper) and _is_quiet()


@cache
def _quiet_copy(helper: Any) -> Any:
    options = helper.targetoptions | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return jit(locals=helper.locals, **options)(helper.py_func)


def _blocks_that_may_be_quiet(state: Any) -> list[Any]:
    flags = getattr(state, "flags", None)  # numba also rewrites fragments of code, which have none
    may_be_quiet = flags and (flags.auto_parallel.enabled or flags.no_cpython_wrapper)
    return list(state.func_ir.blocks.values()) if may_be_quiet else []


@register_rewrite("before-inference")
class _NameQuietCopies(Rewrite):
    """Replaces the helpers that are compiled already, so that a recursive copy calls itself."""

    def __init__(self, state: Any) -> None:
        for block in _blocks_that_may_be_quiet(state):
            for named in (statement.value for statement in block.find_insts(ir.Assign)):
                if isinstance(named, ir.Global | ir.FreeVar) and _needs_copy(named.value):
                    copy = _quiet_copy(named.value)
                    if copy.is_compiling or named.value._can_compile:  # else it has a signature
                        named.value = copy


@register_rewrite("after-inference")
class _CallQuietCopies(Rewrite):
    """Replaces the other helpers, and refuses code that can raise but cannot be copied."""

    def __init__(self, state: Any) -> None:
        for block in _blocks_that_may_be_quiet(state):
            for call in list(block.find_exprs("call")):
                callee, signature = state.typemap[call.func.name], state.calltypes.get(call)
                if isinstance(callee, types.Dispatcher) and _needs_copy(callee.dispatcher):
                    copy = _quiet_copy(callee.dispatcher)
                    copy.compile(signature)
                    call.func = block.scope.make_temp(call.loc)
                    state.typemap[call.func.name] = typeof(copy)
                    block.prepend(ir.Assign(ir.Global("copy", copy, call.loc), call.func, call.loc))
                elif _hides_the_guard(state.targetctx, callee, signature) and _is_quiet():
                    raise TypingError(_REFUSAL.format(f"call an @njit function, not {callee},"))


def _hides_the_guard(context: Any, callee: Any, signature: Any) -> bool:
    """Returns whether a method of a jitclass, or an overload, was compiled so that it can raise."""
    methods = getattr(getattr(callee, "this", None), "jit_methods", {})
    libraries = ()
    with suppress(Exception):  # numba has special ways to compile some calls, such as `prange`
        libraries = context.get_function(callee, signature).libs
    return any(map(_is_marked, libraries)) or any(map(_may_raise, methods.values()))
