"""The mode moves from each call of `render` to the making of the env."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Call, Learn
from sb3lint.analysis.values import Class, Env, VecEnv
from sb3lint.fixes import methods
from sb3lint.fixes.editor import Editor, expect
from sb3lint.migrate.draft import Draft
from sb3lint.migrate.envs import Envs, Member, Receiver, is_gymnasium, is_wrapper
from sb3lint.migrate.era import Era
from sb3lint.migrate.limits import writes
from sb3lint.migrate.survey import keyword, literal, method_name, nodes, reads
from sb3lint.sources.document import Document

_TITLE = "`render_mode`"
_METADATA_KEYS = {
    "render.modes": "render_modes",
    "video.frames_per_second": "render_fps",
}


class Rendering:
    def __init__(self, envs: Envs) -> None:
        self._envs = envs
        self._draft = envs.survey.draft
        self._ported: dict[cst.CSTNode, Member] = {
            render.node: render
            for render in envs.members("render")
            if _mode(render.node)
            and (envs.is_old(render.cls) or not is_gymnasium(render.cls))
            and not render.cls.declares("render_mode")
        }
        self._makes = {
            event.site.node for event in envs.survey.events(Call) if event.symbol.key == "gym.make"
        }

        self._trained = {
            env.core.origin.node
            for learn in envs.survey.events(Learn)
            if isinstance(learn.env, VecEnv)
            for env in learn.env.envs
        }

    def port(self) -> None:
        for render in self._ported.values():
            with self._draft.change(render.document, render.node, _TITLE) as editor:
                _drop_parameter(editor, render)
        for constructor in self._envs.members("__init__"):
            if own := self._render_of(constructor.cls):
                with self._draft.change(constructor.document, constructor.node, _TITLE) as editor:
                    _accept_mode(editor, constructor, _default(own))
        for cls in self._envs.classes:
            with self._draft.change(cls.origin.document, cls.node, _TITLE) as editor:
                self._declare_modes(editor, cls)
        self._port_calls()

    def _render_of(self, cls: Class) -> Member | None:
        """The ported `render` of an env that is not a wrapper."""
        function = None if is_wrapper(cls) else cls.method("render")
        return self._ported.get(function.node) if function else None

    def _declare_modes(self, editor: Editor, cls: Class) -> None:
        render = self._render_of(cls)
        owner = render.function.owner if render else None
        is_own = owner is not None and owner.node is cls.node
        modes = _modes(render) if render and is_own else []
        listed = False
        for entry in nodes(editor.document, cst.DictElement, cls.node):
            key = literal(entry.key) or ""
            if key in _METADATA_KEYS:
                editor.replace(entry.key, editor.text(entry.key).replace(key, _METADATA_KEYS[key]))
            if _METADATA_KEYS.get(key, key) == "render_modes":
                listed = True
                _add_modes(editor, entry.value, modes)
        lines = []
        if modes and not listed and "metadata" not in cls.scope.slots:
            lines.append(f'metadata = {{"render_modes": {_listed(modes)}}}')
        elif modes and not listed:
            for target, statement in writes(cls.node):
                table = getattr(statement, "value", None)
                if syntax.dotted(target) == "metadata" and isinstance(table, cst.Dict):
                    item = f'"render_modes": {_listed(modes)}'
                    if table.elements:
                        editor.insert_item(table.elements[0], item)
                    else:
                        editor.replace(table, f"{{{item}}}")
        if render and is_own and cls.method("__init__") is None and _default(render):
            lines.append(f'render_mode = "{_default(render)}"')
        methods.prepend(editor, cls.node, *lines)

    def _port_calls(self) -> None:
        calls = list(self._calls())
        wanted: dict[cst.CSTNode, set[str | None]] = defaultdict(set)
        for _, call, cores in calls:
            for core in cores:
                wanted[core.origin.node].add(self._asked(call, core))
        told: set[cst.CSTNode] = set()
        for document, call, cores in calls:
            is_settled = all(len(wanted[core.origin.node]) == 1 for core in cores)
            if not (is_settled and all(self._can_be_told(call, core) for core in cores)):
                self._switch_mode(document, call, cores[0])
                continue
            for core in cores:
                if core.origin.node not in told:
                    told.add(core.origin.node)
                    self._tell(core, self._asked(call, core))
            argument = _argument(call)
            if argument and self._envs.receiver(call) is Receiver.SINGLE:
                with self._draft.change(document, call, _TITLE) as editor:
                    editor.remove_item(call.args, argument)

    def _calls(self) -> Iterator[tuple[Document, cst.Call, list[Env]]]:
        """The calls that choose a mode, each with the envs that it may draw."""
        for document, call in self._envs.survey.method_calls("render"):
            receiver, argument = self._envs.receiver(call), _argument(call)
            owners = self._envs.owners(call)
            singles = [e for o in owners for e in (o.envs if isinstance(o, VecEnv) else [o])]
            found = [each.core for each in singles if isinstance(each, Env)]
            cores = [core for core in found if self._took_mode(document, core)]
            function = syntax.enclosing(document, call, cst.FunctionDef)
            if function is not None and (render := self._ported.get(function)):
                if receiver is Receiver.SINGLE:
                    self._pass_on(render, call, cores)
            elif cores and receiver in (Receiver.SINGLE, Receiver.BATCHED):
                yield document, call, [core for core in cores if not core.presumed] or cores
            elif (
                argument
                and receiver is Receiver.UNKNOWN
                and self._envs.era.is_old(document)
                and (argument.keyword or literal(argument.value) in ("human", "rgb_array"))
            ):
                message = "If this is a single env, give the mode to its maker as `render_mode`"
                self._draft.decide(document, call, message)

    def _pass_on(self, render: Member, call: cst.Call, cores: list[Env]) -> None:
        """A wrapper shares its inner env's mode. An env that only holds another must set it."""
        argument = _argument(call)
        with self._draft.change(render.document, call, _TITLE) as editor:
            editor.remove_item(call.args, *filter(None, [argument]))
            is_held = any(
                core.cls is None or core.cls.node is not render.cls.node for core in cores
            )
            if is_held and not is_wrapper(render.cls):
                owner = editor.text(expect(call.func, cst.Attribute).value)
                own = f"{render.node.params.params[0].name.value}.render_mode"
                mode = editor.text(argument.value) if argument else '"human"'
                if not owner.startswith("super("):
                    line = f"{owner}.unwrapped.render_mode = {own if mode == 'mode' else mode}"
                    editor.insert_before(editor.statement(call), line)

    def _took_mode(self, document: Document, core: Env) -> bool:
        if core.cls is not None and core.cls.method("render"):
            return self._render_of(core.cls) is not None
        has_mode = core.arguments is not None and not core.arguments.lacks("render_mode")
        return core.package == "gym" and not has_mode and self._envs.era.is_old(document)

    def _asked(self, call: cst.Call, core: Env) -> str | None:
        """The mode that the call asks for; None if that is decided at run time."""
        argument = _argument(call)
        return literal(argument.value) if argument else self._built_in(core) or "human"

    def _built_in(self, core: Env) -> str | None:
        render = self._render_of(core.cls) if core.cls else None
        return _default(render) if render else None

    def _can_be_told(self, call: cst.Call, core: Env) -> bool:
        mode, maker = self._asked(call, core), core.origin.node
        if mode is None or mode == self._built_in(core):
            return mode is not None
        if core.presumed or not isinstance(maker, cst.Call):
            return False
        if core.cls is None:
            # Made for "human", Gymnasium's envs draw every step: training would crawl.
            slows_training = mode == "human" and core.facts is not None and maker in self._trained
            return maker in self._makes and not slows_training
        is_direct = (syntax.dotted(maker.func) or "").rpartition(".")[2] == core.cls.name
        return core.cls.method("__init__") is not None and (is_direct or maker in self._makes)

    def _tell(self, core: Env, mode: str | None) -> None:
        if mode == self._built_in(core):
            return
        document, maker = core.origin.document, expect(core.origin.node, cst.Call)
        with self._draft.change(document, maker, _TITLE) as editor:
            editor.add_argument(maker, f"render_mode={editor.quoted(mode or '', maker)}")
        if mode == "human" and core.cls is None:
            message = "This env now draws itself at every step, whether or not `render` is called"
            self._draft.tell(document, maker, message)

    def _switch_mode(self, document: Document, call: cst.Call, core: Env) -> None:
        """No one mode can be given when the env is made, so it is set just before the call."""
        if self._envs.receiver(call) is Receiver.BATCHED:
            message = "A VecEnv draws by its envs' `render_mode`: make one with a mode to watch"
            self._draft.tell(document, call, message)
            return
        with self._draft.change(document, call, _TITLE) as editor:
            argument = _argument(call)
            mode = editor.text(argument.value) if argument else f'"{self._asked(call, core)}"'
            owner = editor.text(expect(call.func, cst.Attribute).value)
            statement = editor.statement(call)
            editor.insert_before(statement, f"{owner}.unwrapped.render_mode = {mode}")
            editor.remove_item(call.args, *filter(None, [argument]))
            message = (
                "The mode is set here, as this env serves other ends too. Consider a second env"
            )
            self._draft.tell(document, call, message)


def port_metadata_reads(draft: Draft, era: Era) -> None:
    """The keys that are left once the classes' own tables have been ported."""
    originals = (d for d in draft.originals.values() if any(k in d.code for k in _METADATA_KEYS))
    own = {literal(entry.key) for each in originals for entry in nodes(each, cst.DictElement)}
    for document in draft.documents.values():
        # Gym renamed the keys of its own envs in 0.22.
        keys = {k for k in _METADATA_KEYS if k in document.code}
        is_concerned = keys & own or (keys and (era.pinned_gym(document.path) or ()) < (0, 22))
        for text in nodes(document, cst.SimpleString) if is_concerned else ():
            key = literal(text) or ""
            if key in _METADATA_KEYS and not isinstance(document.parent(text), cst.DictElement):
                with draft.change(document, text, _TITLE) as editor:
                    editor.replace(text, text.value.replace(key, _METADATA_KEYS[key]))


def _argument(call: cst.Call) -> cst.Arg | None:
    first = call.args[0] if call.args else None
    is_positional = first is not None and first.keyword is None and not first.star
    return first if is_positional else keyword(call, "mode")


def _mode(render: cst.FunctionDef) -> cst.Param | None:
    return next((each for each in render.params.params[1:2] if each.name.value == "mode"), None)


def _default(render: Member) -> str | None:
    mode = _mode(render.node)
    return literal(mode.default) if mode else None


def _modes(render: Member) -> list[str]:
    """The default mode, and those that the method compares its mode with."""
    found = [_default(render)]
    for test in nodes(render.document, cst.Comparison, render.node):
        if syntax.dotted(test.left) == "mode":
            found += map(literal, nodes(render.document, cst.SimpleString, test))
    return list(dict.fromkeys(filter(None, found)))


def _listed(modes: list[str]) -> str:
    return "[{}]".format(", ".join(f'"{mode}"' for mode in modes))


def _add_modes(editor: Editor, listed: cst.BaseExpression, modes: list[str]) -> None:
    """`make` rejects a mode that the metadata does not list."""
    if isinstance(listed, cst.List | cst.Tuple) and not listed.elements and modes:
        editor.replace(listed, _listed(modes))
    elif isinstance(listed, cst.List | cst.Tuple):
        present = {literal(each.value) for each in listed.elements}
        if missing := "".join(f', "{mode}"' for mode in modes if mode not in present):
            editor.after(listed.elements[-1].value, missing)


def _drop_parameter(editor: Editor, render: Member) -> None:
    params = render.node.params
    attribute = f"{params.params[0].name.value}.render_mode"
    editor.remove_item(params.params, params.params[1])
    passed_on = [_argument(call) for call in methods.calls_of(render.node, "render")]
    found = reads(render.document, "mode", render.node.body)
    found = [each for each in found if editor.parent(each) not in passed_on]
    if len(found) > 3 or "mode" in syntax.names(render.document, render.node.body).bound:
        methods.prepend(editor, render.node, f"mode = {attribute}")
    else:
        for each in found:
            editor.replace(each, attribute)


def _accept_mode(editor: Editor, constructor: Member, default: str | None) -> None:
    function = constructor.node
    if "render_mode" not in syntax.names(editor.document, function).bound:
        methods.add_parameters(
            editor, function, f'render_mode="{default}"' if default else "render_mode=None"
        )
    line = f"{function.params.params[0].name.value}.render_mode = render_mode"
    for statement in methods.top_level(function):
        if isinstance(statement, cst.Expr) and method_name(statement.value) == "__init__":
            editor.insert_after(statement, line)
            return
    methods.prepend(editor, function, line)
