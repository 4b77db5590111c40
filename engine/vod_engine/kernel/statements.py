"""Compiles a rule's statements. A helper is compiled into each place that calls it."""

import ast
import inspect
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from vod_engine.kernel.expressions import OPERATORS, Expressions
from vod_engine.kernel.flow import GOING, LOOPING, RESULT, RETURNED, UNHINDERED
from vod_engine.kernel.memory import Me, Rows
from vod_engine.kernel.values import Frame, constant
from vod_engine.rules.mistakes import NO_ANSWER
from vod_engine.rules.source import definition


class Compiler(Expressions):
    returning: Callable[[Any], None] | None = None
    """Sees each value that the outermost function returns, at its line."""

    def enter(
        self, function: FunctionType, given: Sequence[Any], named: dict[str, Any], used: bool
    ) -> Any:
        node, name = definition(function), function.__name__
        if node is None:
            self.refuse(f"Rules cannot call {name}, since its Python source is not to hand.")
        if any(frame.function is function for frame in self.frames):
            self.refuse(f"{name} calls itself, which rules cannot do, so use a loop.")
        try:
            bound = inspect.signature(function, follow_wrapped=False).bind(*given, **named)
        except TypeError as error:
            self.refuse(f"{self.quoted()} does not fit {name}: {error}.")
        bound.apply_defaults()
        outside, self.names = self.names, dict(UNHINDERED)
        self.frames.append(Frame(function, node))
        for argument, value in bound.arguments.items():
            self.set(argument, constant(value))
        if isinstance(node, ast.Lambda):
            self._give(self.value(node.body))
        else:
            self.block(node.body)
        result, unanswered = None, NO_ANSWER.format(name=name)
        if used and RESULT in self.names:
            result = self.get(RESULT, unanswered)
        elif used and len(self.frames) == 1:
            # Said in play and not now, since the cause may be a loop that never ends.
            self.require(result := False, unanswered)
        self.frames.pop()
        self.names = outside
        return result

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for number, statement in enumerate(statements):
            if self.names[GOING] is not True:
                self._resume(statements[number:])
                return
            self.visit(statement)

    def _resume(self, rest: Sequence[ast.stmt]) -> None:
        """The rest of a block, in the games that have not left it."""

        def run() -> None:
            self.names = self.names | UNHINDERED
            self.block(rest)

        self.branch(self.names[GOING], run, lambda: self._leave(GOING))

    def _leave(self, *flags: str) -> None:
        self.names = self.names | {flag: not UNHINDERED[flag] for flag in flags}

    def _give(self, value: Any) -> None:
        if value is not None:
            if self.returning and len(self.frames) == 1:
                self.returning(value)
            self.set(RESULT, value)

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.set(target.id, value)
        elif isinstance(target, ast.Tuple | ast.List):
            parts = self.unrolled(value)
            if len(parts) != len(target.elts):
                self.refuse(f"{self.quoted()} needs as many values as it has names.")
            for pair in zip(target.elts, parts, strict=True):
                self.assign(*pair)
        else:
            self._place(target)[1](value)

    def _place(self, target: ast.expr) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        """How to read and to write a field or a row."""
        if isinstance(target, ast.Attribute) and isinstance(me := self.value(target.value), Me):
            return lambda: me.read(target.attr), lambda value: me.write(target.attr, value)
        rows, index = self.subscripted(target) if isinstance(target, ast.Subscript) else (None, 0)
        if not isinstance(rows, Rows):
            changed = ast.unparse(target)
            self.refuse(f"Rules cannot change `{changed}`, so keep it in a field or a kit.table.")
        return lambda: rows.item(index), lambda value: rows.set_item(index, value)

    def on_Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        function, target = OPERATORS[type(node.op)], node.target
        if isinstance(target, ast.Name):
            self.set(target.id, self.operate(function, self.value(target), self.value(node.value)))
        else:
            read, write = self._place(target)
            write(self.operate(function, read(), self.value(node.value)))

    def on_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self.on_Call(node.value, used=False)
        elif isinstance(node.value, ast.Compare):
            self.refuse(f"{self.quoted()} compares and changes nothing; assign with a single =.")
        else:
            self.value(node.value)

    def on_Pass(self, node: ast.Pass) -> None:
        pass

    def on_Assert(self, node: ast.Assert) -> None:
        said = node.msg.value if isinstance(node.msg, ast.Constant) else f"{self.quoted()} failed."
        sentence = str(said).replace("{", "{{").replace("}", "}}")
        self.require(self.test(node.test), sentence)

    def on_If(self, node: ast.If) -> None:
        test = self.test(node.test)
        self.branch(test, lambda: self.block(node.body), lambda: self.block(node.orelse))

    def on_Return(self, node: ast.Return) -> None:
        self._give(node.value and self.value(node.value))
        self._leave(GOING, LOOPING, RETURNED)

    def on_Break(self, node: ast.Break) -> None:
        self._leave(GOING, LOOPING)

    def on_Continue(self, node: ast.Continue) -> None:
        self._leave(GOING)

    def on_While(self, node: ast.While) -> None:
        self._refuse_else(node)
        self.loop(lambda: self.test(node.test), lambda: self.block(node.body))

    def on_For(self, node: ast.For) -> None:
        def turn(item: Any) -> None:
            self.assign(node.target, item)
            self.block(node.body)

        self._refuse_else(node)
        self.for_each(self.value(node.iter), turn)

    def _refuse_else(self, node: ast.For | ast.While) -> None:
        if node.orelse:
            self.refuse("Rules cannot give a loop an else, so set a flag before the break.")
