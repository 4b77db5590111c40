"""Compiles a rule's expressions."""

import ast
import builtins
import operator
from collections.abc import Sequence
from functools import partial, reduce
from types import FunctionType, ModuleType
from typing import Any

from vod_engine.kernel.calls import Calls
from vod_engine.kernel.memory import Me, Rows
from vod_engine.kernel.values import Value, constant, is_number
from vod_engine.rules.mistakes import suggestion

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Pow: operator.pow, ast.MatMult: operator.matmul,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.LShift: operator.lshift, ast.RShift: operator.rshift,
    ast.USub: operator.neg, ast.UAdd: partial(operator.add, 0), ast.Invert: operator.invert,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip


class Expressions(Calls):
    def visit(self, node: ast.stmt | ast.expr) -> Any:
        frame = self.frames[-1]
        outer, frame.node = frame.node, node
        handler = getattr(self, f"on_{type(node).__name__}", None)
        if handler is None:
            self.refuse(
                f"Rules cannot use {self.quoted()}; they are made of numbers, tests, loops and "
                "calls of functions."
            )
        value = handler(node)
        frame.node = outer
        return value

    def value(self, node: ast.expr) -> Any:
        return self.visit(node)

    def test(self, node: ast.expr) -> Any:
        return self.truth(self.value(node))

    def on_Constant(self, node: ast.Constant) -> Any:
        return node.value

    def on_Tuple(self, node: ast.Tuple | ast.List) -> Any:
        return tuple(map(self.value, node.elts))

    on_List = on_Tuple

    def on_NamedExpr(self, node: ast.NamedExpr) -> Any:
        self.assign(node.target, value := self.value(node.value))
        return value

    def on_Name(self, node: ast.Name) -> Any:
        function, name = self.frames[-1].function, node.id
        code = function.__code__
        if name in self.names or name in (*code.co_varnames, *code.co_cellvars):
            return self.get(name, f"'{name}' is used before it has been given a value.")
        if name in code.co_freevars:
            cells = function.__closure__ or ()
            return constant(cells[code.co_freevars.index(name)].cell_contents)
        outside = vars(builtins) | function.__globals__
        if name not in outside:
            mine = [me for me in self.names.values() if isinstance(me, Me) and name in me.fields]
            known = [f"me.{name}"] if mine else [*code.co_varnames, *outside]
            fix = suggestion(known[0] if mine else name, known, "define or import it first.")
            self.refuse(f"Nothing is named '{name}'; {fix}")
        return constant(outside[name])

    def on_Attribute(self, node: ast.Attribute) -> Any:
        owner, name = self.value(node.value), node.attr
        if isinstance(owner, Me):
            if name in owner.fields or not hasattr(owner.memory, name):
                return owner.read(name)
            found = getattr(owner.memory, name)
            return partial(found, owner) if isinstance(found, FunctionType) else constant(found)
        if isinstance(owner, Value | Rows) or type(owner) in (tuple, int, float):
            self.refuse(f"Rules cannot use {self.quoted()}: numbers and tables have no methods.")
        if not hasattr(owner, name):
            label = ast.unparse(node.value)
            fix = suggestion(name, dir(owner) * isinstance(owner, ModuleType), "check its name.")
            self.refuse(f"{label} has no '{name}'; {fix}")
        return constant(getattr(owner, name))

    def subscripted(self, node: ast.Subscript) -> tuple[Any, Any]:
        """What is indexed last, and by what: `q[row, column]` is `q[row][column]`."""
        owner, index = self.value(node.value), self.value(node.slice)
        *first, last = index if isinstance(index, tuple) and index else (index,)
        return reduce(self.item, first, owner), last

    def on_Subscript(self, node: ast.Subscript) -> Any:
        return self.item(*self.subscripted(node))

    def on_BinOp(self, node: ast.BinOp) -> Any:
        return self.operate(OPERATORS[type(node.op)], self.value(node.left), self.value(node.right))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            return self.negation(self.test(node.operand))
        return self.call(OPERATORS[type(node.op)], [self.value(node.operand)], {})

    def on_IfExp(self, node: ast.IfExp) -> Any:
        yes, no = (partial(self.value, side) for side in (node.body, node.orelse))
        return self.either(self.test(node.test), yes, no)

    def on_BoolOp(self, node: ast.BoolOp) -> Any:
        def chain(parts: Sequence[ast.expr]) -> Any:
            first = self.value(parts[0])
            if len(parts) == 1:
                return first
            if isinstance(node.op, ast.And):
                return self.either(self.truth(first), lambda: chain(parts[1:]), lambda: first)
            return self.either(self.truth(first), lambda: first, lambda: chain(parts[1:]))

        return chain(node.values)

    def on_Compare(self, node: ast.Compare) -> Any:
        def chain(left: Any, place: int) -> Any:
            right = self.value(node.comparators[place])
            holds = self._compare(node.ops[place], left, right)
            if place + 1 == len(node.ops):
                return holds
            return self.either(holds, lambda: chain(right, place + 1), lambda: False)

        return chain(self.value(node.left), 0)

    def _compare(self, how: ast.cmpop, left: Any, right: Any) -> Any:
        if isinstance(how, ast.Is | ast.IsNot):
            if is_number(left) and is_number(right):
                self.refuse(f"In {self.quoted()}, compare numbers with == or != and not with is.")
            return (left is right) == isinstance(how, ast.Is)
        if isinstance(how, ast.In | ast.NotIn):
            if isinstance(right, Value):
                self.refuse(
                    f"{self.quoted()} looks inside a number; for a round's volunteers, use "
                    "kit.volunteered(volunteers, seat)."
                )
            equal = partial(self.apply, operator.eq, left)
            found = self.fold(any, lambda take: self.for_each(right, lambda x: take(equal(x))))
            return found if isinstance(how, ast.In) else self.negation(found)
        return self.apply(OPERATORS[type(how)], left, right)

    def on_Call(self, node: ast.Call, used: bool = True) -> Any:
        function = self.value(node.func)
        if function is print or function is breakpoint:
            return None  # these are for the uncompiled game
        if node.args and isinstance(node.args[0], ast.GeneratorExp | ast.ListComp):
            folds = function in (sum, min, max, any, all)
            if folds and len(node.args) == 1 and not node.keywords:
                return self.fold(function, partial(self.comprehend, node.args[0]))
        named = {each.arg or "**": self.value(each.value) for each in node.keywords}
        return self.call(function, [self.value(each) for each in node.args], named, used)

    def on_ListComp(self, node: ast.ListComp) -> Any:
        clause, outside, items = node.generators[0], self.names, []
        if len(node.generators) > 1 or clause.ifs:
            self.refuse(f"Rules can use {self.quoted()} only inside sum, min, max, any or all.")
        for item in self.unrolled(self.value(clause.iter)):
            self.assign(clause.target, item)
            items.append(self.value(node.elt))
        self.names = outside
        return tuple(items)

    def comprehend(self, node: ast.GeneratorExp | ast.ListComp, take: Any, depth: int = 0) -> None:
        """Hand `take` each value of a comprehension."""
        if depth == len(node.generators):
            take(self.value(node.elt))
            return
        clause = node.generators[depth]

        def turn(item: Any) -> None:
            self.assign(clause.target, item)
            wanted = self.on_BoolOp(ast.BoolOp(ast.And(), clause.ifs)) if clause.ifs else True
            self.branch(self.truth(wanted), lambda: self.comprehend(node, take, depth + 1))

        self.for_each(self.value(clause.iter), turn)
