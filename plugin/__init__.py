"""The Signal tools as a Hermes Agent plugin. Hermes calls `register`.

The plugin works by running three commands of the wigwag binary. `wigwag list` gives
the tools. Before a write, `wigwag target` describes it for Hermes to show the user,
and gives a pin: a digest of what the write would do. `wigwag run --pin` then makes
the call, and refuses if it would by now do anything else.
"""

from __future__ import annotations

import importlib
import json
import os
import re
import subprocess
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Protocol

# A JSON object.
Fields = dict[str, Any]

# The plugin's options, besides binary. Generated from the settings table.
SETTINGS = [
    "env_file",
    "state_dir",
    "toolsets",
    "tools",
    "exclude_tools",
    "read_only",
    "confirm",
    "language",
    "exclude_chats",
    "only_chats",
    "send_chats",
    "keep_expired",
    "download_dir",
    "send_dirs",
    "unattended",
    "grants_dir",
    "signal_sender",
    "signal_rpc_url",
    "signal_tcp_host",
    "signal_tcp_port",
    "signal_inbox_retention_days",
    "signal_default_recipient",
    "signal_inbox_path",
    "signal_poll_interval",
    "approve_devices",
]

# How long `wigwag target` may take. It runs in a hook, which Hermes gives 30 s.
DESCRIBE_SECONDS = 25


class Host(Protocol):
    """What the plugin uses of Hermes."""

    @property
    def plugin_id(self) -> str: ...

    def register_hook(self, event: str, hook: Callable[..., Fields | None]) -> Any: ...

    def register_skill(self, name: str, path: Path, *, description: str) -> Any: ...

    def register_tool(
        self, *, name: str, toolset: str, schema: Fields, handler: Callable[..., str]
    ) -> Any: ...


class Failure(Exception):
    """An error in wigwag's shape. Its text is the JSON that the model gets."""

    def __init__(self, **error: Any) -> None:
        super().__init__(json.dumps({"error": error}, ensure_ascii=False))


def fold_name(name: object) -> str:
    """Makes read_only, Read-Only and readOnly one name."""
    return re.sub(r"[-_\s]", "", str(name).lower())


# Each option's proper name, by its folded one.
OPTION_NAMES = {fold_name(name): name for name in ["binary", *SETTINGS]}


def read_options(host: Host) -> Fields:
    """Returns the plugin's options by their proper names.

    An unknown option is refused, since it may be a mistyped chat filter.
    """
    entry = config_entry(host)
    refuse_misplaced_options(entry)
    options: Fields = {}
    for key, value in (entry.get("settings") or {}).items():
        name = OPTION_NAMES.get(fold_name(key))
        if name is None:
            known = ", ".join(OPTION_NAMES.values())
            raise ValueError(f'wigwag has no option "{key}". Use {known}.')
        if name in options:
            raise ValueError(f"wigwag's {name} is set twice. Keep one.")
        options[name] = value
    return options


def config_entry(host: Host) -> Fields:
    """Returns this plugin's part of Hermes's config.

    Hermes's get_config gives only the keys that are asked for, and so no mistyped one.
    """
    entry: Fields = importlib.import_module("hermes_cli.config").load_config()
    for key in ("plugins", "entries", host.plugin_id):
        entry = entry.get(key) or {}
    return entry


def refuse_misplaced_options(entry: Fields) -> None:
    """Refuses an option outside "settings", where it would have no effect."""
    for key, value in entry.items():
        if key == "settings":
            continue
        # Hermes keeps keys of its own here, so only the names of our options count.
        names = [key, *value] if isinstance(value, dict) else [key]
        if any(fold_name(name) in OPTION_NAMES for name in names):
            raise ValueError(f'Put wigwag\'s options under "settings", not at "{key}".')


def environment(options: Fields) -> dict[str, str]:
    """Returns the variables that pass these options to wigwag."""
    variables = {}
    for name, value in options.items():
        if value is None:
            continue
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, (str, int)) for item in items):
            raise ValueError(f"wigwag's {name} takes a value or a list of values.")
        text = ",".join(map(str, items)).strip()
        if not text and isinstance(value, list):
            # wigwag takes a blank variable as unset, and a comma as an empty list.
            text = ","
        variables[f"WIGWAG_{name.upper()}"] = text
    return variables


def needs_approval(tool: Fields, args: Fields) -> bool:
    """Every write needs approval, except an ask that goes to the owner."""
    if tool["class"] == "read":
        return False
    if tool["toolset"] == "asks":
        return bool(args.get("recipient"))
    return True


def describe(target: Fields, args: Fields) -> str:
    """Turns the answer of `wigwag target` into the text that the user approves."""
    description = target.get("description")
    if not description:
        return describe_arguments(target["title"], args)
    facts = [*description["facts"], description.get("text")]
    lines = [describe_fact(fact) for fact in facts if fact]
    return "\n".join([description["headline"], *lines])


def describe_fact(fact: Fields) -> str:
    line = f"{fact['label']}: {fact.get('value') or fact['body']}"
    if fact.get("omitted"):
        line += f"… (+{fact['omitted']})"
    return line


def describe_arguments(title: str, args: Fields) -> str:
    """Shows a call for which wigwag has no description, as JSON."""
    if args.get("recipient"):
        title = "Write to somebody else on Signal"
    text = json.dumps(args, ensure_ascii=False)
    # Invisible characters are spelled out, as wigwag does in its own descriptions.
    shown = "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in text)
    return f"{title}\n{shown}"


def rule_key(tool_name: str, target: Fields) -> str:
    """Returns the key under which Hermes remembers an answer of "always"."""
    if target["resources"] == ["*"]:
        # What the call touches is unknown, so its key must cover no later call.
        scope = uuid.uuid4().hex
    else:
        scope = json.dumps(target["resources"])
    return f"wigwag:{tool_name}:{scope}"


def working_directory() -> str:
    """Returns the agent's folder, or ours if its terminal is on another machine."""
    named = os.path.expanduser(os.environ.get("TERMINAL_CWD", ""))
    return named if os.path.isdir(named) else os.getcwd()


def call_key(tool_name: str, args: Fields, context: Fields) -> str:
    """Identifies a call from the hook before it to its handler.

    It has the task, since conversations run side by side and must not share a yes.
    """
    return json.dumps([context.get("task_id") or "", tool_name, args], sort_keys=True)


class Wigwag:
    """The hooks and the tool handler, over the wigwag binary."""

    def __init__(self, host: Host) -> None:
        options = read_options(host)
        self.binary = os.path.expanduser(options.pop("binary", None) or "wigwag")
        self.variables = environment(options)
        listed = self.command(["list"], {})
        self.tools: dict[str, Fields] = {tool["id"]: tool for tool in listed}
        # For each write that the user was shown, by its call_key: the flags with
        # which `wigwag run` does only what was shown.
        self.shown_writes: dict[str, list[str]] = {}

    def before_call(
        self, tool_name: str, args: Fields, **context: Any
    ) -> Fields | None:
        """Has Hermes ask the user about a write. Other plugins' calls come here too."""
        tool = self.tools.get(tool_name)
        if tool is None or not needs_approval(tool, args):
            return None
        key = call_key(tool_name, args, context)
        # If this hook fails below, an earlier prompt must not let the call run.
        self.shown_writes.pop(key, None)
        flags = ["--cwd", working_directory()]
        try:
            target = self.command(["target", tool_name, *flags], args, DESCRIBE_SECONDS)
        except Failure as failure:
            return {"action": "block", "message": str(failure)}
        # To Hermes, "approve" means that the user must approve.
        prompt = {
            "action": "approve",
            "message": describe(target, args),
            "rule_key": rule_key(tool_name, target),
        }
        if "pin" in target:
            flags += ["--pin", target["pin"]]
        self.shown_writes[key] = flags
        return prompt

    def after_call(self, tool_name: str, args: Fields, **context: Any) -> None:
        """Forgets a write that the user declined, which never reached the handler."""
        if tool_name in self.tools:
            self.shown_writes.pop(call_key(tool_name, args, context), None)

    def call(self, tool_name: str, args: Fields, /, **context: Any) -> str:
        """Runs a tool, and returns its result or error as JSON for the model."""
        try:
            flags = self.take_flags(tool_name, args, context)
            answer = self.command(["run", tool_name, *flags], args)
        except Failure as failure:
            return str(failure)
        return json.dumps(answer["result"], ensure_ascii=False)

    def take_flags(self, tool_name: str, args: Fields, context: Fields) -> list[str]:
        """Returns the flags for `wigwag run`. One prompt serves for one write."""
        if not needs_approval(self.tools[tool_name], args):
            return ["--cwd", working_directory()]
        flags = self.shown_writes.pop(call_key(tool_name, args, context), None)
        if flags is None:
            # Hermes carries on when a hook fails, so the user may have seen nothing.
            message = "The user was not asked, so nothing was done. Call again to ask."
            raise Failure(code="declined", message=message)
        return flags

    def command(
        self, argv: list[str], args: Fields, timeout: float | None = None
    ) -> Any:
        """Runs wigwag with args on standard input, and returns the JSON it prints."""
        try:
            done = subprocess.run(
                [self.binary, *argv],
                input=json.dumps(args),
                env=os.environ | self.variables,
                capture_output=True,
                encoding="utf-8",
                timeout=timeout,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            advice = "Put wigwag on PATH, or give its path as the setting binary."
            raise Failure(
                code="internal_error", message=f"{error}. {advice}"
            ) from error
        # A whole answer is one line.
        if not done.stdout.endswith("\n"):
            raise no_answer(argv[0], done)
        answer = json.loads(done.stdout)
        if isinstance(answer, dict) and ("error" in answer or "refused" in answer):
            raise Failure(**(answer.get("error") or answer["refused"]))
        return answer


def no_answer(command: str, done: subprocess.CompletedProcess[str]) -> Failure:
    """Returns the error for a wigwag that ended without printing its answer."""
    # Exit code 2 is also how the Go runtime crashes, so the message must be wigwag's.
    is_usage_error = done.returncode == 2 and done.stderr.startswith("wigwag")
    if command == "run" and not is_usage_error:
        return Failure(
            code="uncertain",
            message="wigwag ended without an answer, so a write may have left. "
            "Tell the user, and do not send it again.",
        )
    silent = "wigwag ended without an answer. Run `wigwag doctor`."
    return Failure(code="internal_error", message=done.stderr.strip() or silent)


def register(ctx: Host) -> None:
    """Gives Hermes the hooks, the tools that are on, and the skills."""
    wigwag = Wigwag(ctx)
    ctx.register_hook("pre_tool_call", wigwag.before_call)
    ctx.register_hook("post_tool_call", wigwag.after_call)
    for name, tool in wigwag.tools.items():
        schema = {
            "name": name,
            "description": tool["description"],
            "parameters": tool["input_schema"],
        }
        handler = partial(wigwag.call, name)
        ctx.register_tool(name=name, toolset="wigwag", schema=schema, handler=handler)
    for path in sorted(Path(__file__).parent.glob("skills/*/SKILL.md")):
        ctx.register_skill(path.parent.name, path, description=skill_description(path))


def skill_description(path: Path) -> str:
    """Reads the description line of a skill's front matter."""
    _, _, rest = path.read_text(encoding="utf-8").partition("\ndescription: ")
    return rest.partition("\n")[0]
