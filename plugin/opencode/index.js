// The Signal tools as an OpenCode plugin. OpenCode V1 calls its `server`, and V2 its `setup`.
//
// The plugin runs three commands. `wigwag list` gives the tools. Before a write,
// `wigwag target` describes it for OpenCode to show the user, and gives a pin: a digest of what
// the write would do. `wigwag run --pin` then makes the call, and refuses if it would by now do anything else.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { asText, describe } from "./description.js";
import { ANY_PAGE, Prompt } from "./prompt.js";

/** @typedef {Record<string, unknown>} Fields a JSON object */

/**
 * One entry of `wigwag list`.
 * @typedef {{id: string, description: string, toolset: string, class: string, input_schema: {properties: Fields}}} Tool
 */

/**
 * What a call needs from either version of OpenCode. `ask` rejects unless the user or a rule allows the call.
 * With `needsPhone`, the user has not seen all of it yet.
 * @typedef {import("./prompt.js").Question} Question
 * @typedef {{directory: string, signal?: AbortSignal, ask(question: Question): Promise<{needsPhone: boolean}>}} Caller
 */

// The plugin's options, besides binary. Generated from the settings table.
const SETTINGS = [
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
];

const SKILLS_FOLDER = fileURLToPath(new URL("../skills", import.meta.url));

// An ask with a recipient needs this tool's permission. Users allow the ask tool itself, so that agents can reach them.
const SEND_PERMISSION = "signal_message_send";

/**
 * Returns the environment that passes these options to wigwag.
 * An unknown option is refused, since it may be a mistyped chat filter.
 * @param {Fields} options
 */
function environment(options) {
  const env = { ...process.env };
  const seen = new Set();
  for (const [option, value] of Object.entries(options)) {
    const name = SETTINGS.find((setting) => foldName(setting) === foldName(option));
    if (!name) throw new Error(`wigwag has no option "${option}". Use binary, ${SETTINGS.join(", ")}.`);
    if (seen.has(name)) throw new Error(`wigwag's option "${name}" is set twice. Keep one.`);
    seen.add(name);
    if (value !== null) env[`WIGWAG_${name.toUpperCase()}`] = variableText(option, value);
  }
  return env;
}

/**
 * @param {string} option
 * @param {unknown} value
 */
function variableText(option, value) {
  const items = [value].flat();
  if (items.some((item) => typeof item === "object")) throw new Error(`wigwag's option "${option}" takes a value or a list of values.`);
  const text = items.join(",").trim();
  // wigwag takes a blank variable as unset, and a comma as an empty list.
  if (!text && Array.isArray(value)) return ",";
  return text;
}

/**
 * Makes read_only, Read-Only and readOnly one name.
 * @param {string} name
 */
function foldName(name) {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

/** Runs the wigwag binary with the plugin's options. */
class Wigwag {
  /** @param {Fields} options */
  constructor({ binary, ...settings }) {
    this.binary = String(binary ?? "wigwag").replace(/^~(?=[/\\])/, homedir);
    this.env = environment(settings);
  }

  /** @returns {Promise<Tool[]>} */
  tools() {
    return this.command(["list"], "");
  }

  /**
   * Runs a tool, and returns its result as JSON. A write is put to the user first. It throws on any failure.
   * @param {Tool} tool
   * @param {Fields} args
   * @param {Caller} caller
   */
  async call(tool, args, { directory, signal, ask }) {
    const input = JSON.stringify(args);
    const argv = [tool.id, "--cwd", directory];
    const action = permissionFor(tool, args);
    if (action) {
      /** @type {import("./description.js").Target} */
      const target = await this.command(["target", ...argv], input, signal);
      const { needsPhone } = await ask({ action, resources: target.resources, description: describe(target, args) });
      if (needsPhone) argv.push("--confirm", "owner");
      if (target.pin) argv.push("--pin", target.pin);
    }
    const { result } = await this.command(["run", ...argv], input, signal);
    return JSON.stringify(result);
  }

  /**
   * Runs wigwag with input on standard input, and returns the JSON that it prints.
   * @param {string[]} argv
   * @param {string} input
   * @param {AbortSignal} [signal]
   * @returns {Promise<any>}
   */
  async command(argv, input, signal) {
    signal?.throwIfAborted();
    const child = spawn(this.binary, argv, { env: this.env });
    let output = "";
    let errors = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
    // If wigwag stops reading, its answer says why.
    child.stdin.on("error", () => {}).end(input);
    // After SIGTERM wigwag still answers, and says whether a write may have left.
    const cancel = () => child.kill();
    signal?.addEventListener("abort", cancel);
    const code = await new Promise((resolve, reject) => {
      child.on("close", resolve).on("error", (cause) => {
        reject(new Error(`Cannot start ${this.binary}. Put wigwag on PATH, or give its path as the plugin's option "binary".`, { cause }));
      });
    }).finally(() => signal?.removeEventListener("abort", cancel));

    // A whole answer is one line.
    if (!output.endsWith("\n")) throw toolError(noAnswer(argv[0], code, errors));
    const answer = JSON.parse(output);
    const error = answer.error ?? answer.refused;
    if (error) throw toolError(error);
    return answer;
  }
}

/**
 * Returns an exception whose text is the JSON that the model gets.
 * @param {Fields} error in wigwag's shape
 */
function toolError(error) {
  return new Error(JSON.stringify({ error }));
}

/**
 * Returns the error for a wigwag that ended without printing its answer.
 * @param {string | undefined} command
 * @param {unknown} exitCode
 * @param {string} stderr
 */
function noAnswer(command, exitCode, stderr) {
  // Exit code 2 is also how the Go runtime crashes, so the message must be wigwag's.
  const isUsageError = exitCode === 2 && stderr.startsWith("wigwag");
  if (command === "run" && !isUsageError) {
    return { code: "uncertain", message: "wigwag ended without an answer, so a write may have left. Tell the user, and do not send it again." };
  }
  return { code: "internal_error", message: stderr.trim() || "wigwag ended without an answer. Run `wigwag doctor`." };
}

/**
 * The permission that a call needs, if any. Reading and reaching the owner need none.
 * @param {Tool} tool
 * @param {Fields} args
 */
function permissionFor(tool, args) {
  if (tool.class === "read") return undefined;
  if (tool.toolset !== "asks") return tool.id;
  return args.recipient ? SEND_PERMISSION : undefined;
}

// OpenCode V1

/** @typedef {{client: import("./prompt.js").Client}} HostV1 */

/**
 * V1's permission rules: an effect ("allow", "ask" or "deny"), or rules by a pattern.
 * The outer patterns match a permission's name, and the inner ones a resource.
 * @typedef {string | {[pattern: string]: Rules}} Rules
 */

/**
 * Returns rules as an object. An effect alone is short for one rule that matches everything.
 * @param {Rules | undefined} rules
 */
function byPattern(rules) {
  return typeof rules === "string" ? { "*": rules } : (rules ?? {});
}

/**
 * Reports whether the rules hold one that allows every permission on every resource.
 * @param {Rules | undefined} rules
 */
function allowsAll(rules) {
  const forAnyPermission = byPattern(rules)["*"];
  return byPattern(forAnyPermission)["*"] === "allow";
}

/**
 * Adds rules that make V1 ask for each permission, since it allows what no rule names.
 * It obeys the last rule that matches. So ours go after the user's blanket
 * allow, if there is one, and before all their other rules.
 * @param {Rules | undefined} userRules
 * @param {string[]} permissions
 * @returns {Rules}
 */
function withAskRules(userRules, permissions) {
  const theirs = byPattern(userRules);
  const ours = permissions.map((permission) => {
    // More stars match the same, and keep our key apart from one of theirs, which may cover only some chats.
    let key = `${permission}*`;
    while (key in theirs) key += "*";
    return /** @type {[string, Rules]} */ ([key, "ask"]);
  });
  const position = allowsAll(theirs) ? Object.keys(theirs).indexOf("*") + 1 : 0;
  const rules = Object.entries(theirs);
  rules.splice(position, 0, ...ours);
  return Object.fromEntries(rules);
}

/**
 * Adds a last rule, so that V1 shows each page of a description whatever other rule its text may match.
 * @param {Rules} rules
 * @returns {Rules}
 */
function withPageRule(rules) {
  return { ...byPattern(rules), [ANY_PAGE]: "ask" };
}

/**
 * Returns the tools and hooks for V1.
 * @param {HostV1} host
 * @param {Fields} options
 */
async function server({ client }, options) {
  const wigwag = new Wigwag(options);
  const prompt = new Prompt(client);
  const tools = await wigwag.tools();
  const permissions = [SEND_PERMISSION, ...tools.flatMap((tool) => permissionFor(tool, {}) ?? [])];

  /** @param {Tool} tool */
  const define = (tool) => ({
    description: tool.description,
    args: tool.input_schema.properties,
    /**
     * @param {Fields} args
     * @param {import("./prompt.js").Context} context
     */
    execute: (args, context) => wigwag.call(tool, args, {
      directory: context.directory,
      signal: context.abort,
      ask: (question) => prompt.ask(question, context),
    }),
  });

  return {
    tool: Object.fromEntries(tools.map((tool) => [tool.id, define(tool)])),
    /** @param {{permission?: Rules, agent?: Record<string, {permission?: Rules}>, skills?: {paths?: string[]}}} config */
    async config(config) {
      config.permission = withPageRule(withAskRules(config.permission, permissions));
      // An agent's own rules come last, so a blanket allow there would override ours.
      for (const agent of Object.values(config.agent ?? {})) {
        if (allowsAll(agent.permission)) agent.permission = withAskRules(agent.permission, permissions);
        if (agent.permission) agent.permission = withPageRule(agent.permission);
      }
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), SKILLS_FOLDER] };
    },
    /** @param {{event: import("./prompt.js").HostEvent}} input */
    async event({ event }) {
      prompt.observe(event);
    },
    /**
     * Gives V1 the whole schema. From args alone, it would make every argument required.
     * @param {{toolID: string}} input
     * @param {Fields} definition
     */
    async "tool.definition"({ toolID }, definition) {
      const tool = tools.find(({ id }) => id === toolID);
      if (tool) definition.jsonSchema = tool.input_schema;
    },
  };
}

// OpenCode V2

// Its groups are the description, which ends a skill's front matter, and the text after that.
const SKILL_PARTS = /^description: ([^\r\n]*)\s+---\s+(.*)/ms;

/** V2 takes each skill as data, where V1 reads the folder itself. */
function readSkills() {
  const folders = readdirSync(SKILLS_FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => {
    const path = join(SKILLS_FOLDER, name, "SKILL.md");
    const [, description, content] = SKILL_PARTS.exec(readFileSync(path, "utf8")) ?? [];
    return { id: name, name, description, path, content };
  });
}

/**
 * What the plugin uses of V2.
 * @typedef {{transform(change: (editor: {add(item: Fields): void}) => void): Promise<unknown>}} Registry
 * @typedef {{metadata?: Fields, effect: string, message?: unknown}} Evaluation
 * @typedef {{
 *   options?: Fields, tool: Registry, skill: Registry,
 *   session: {get(input: {sessionID: string}): Promise<{location: {directory: string}}>},
 *   permission: {assert(request: Fields): Promise<void>, hook(name: string, see: (event: Evaluation) => void): Promise<unknown>},
 * }} HostV2
 */

/**
 * Registers the tools, the skills and a permission hook with V2.
 * @param {HostV2} host
 * @param {Fields} options
 */
async function setup(host, options) {
  const wigwag = new Wigwag(options);
  const tools = await wigwag.tools();

  // V2 allows what no rule names, and does not tell that from a rule's allow. So it is made to ask, unless a rule denies.
  await host.permission.hook("evaluate", (event) => {
    if (!event.metadata?.wigwag || event.effect === "deny") return;
    event.effect = "ask";
    event.message = event.metadata.description;
  });

  /** @param {Tool} tool */
  const define = (tool) => ({
    name: tool.id,
    description: tool.description,
    input: tool.input_schema,
    /**
     * @param {Fields} args
     * @param {{sessionID: string, agent?: string, signal?: AbortSignal}} context
     */
    async execute(args, { sessionID, agent, signal }) {
      const session = await host.session.get({ sessionID });
      const content = await wigwag.call(tool, args, {
        directory: session.location.directory,
        signal,
        async ask({ action, resources, description }) {
          const metadata = { wigwag: true, description: asText(description) };
          await host.permission.assert({ action, resources, save: [], metadata, sessionID, agent });
          return { needsPhone: description.incomplete };
        },
      });
      return { content };
    },
  });
  await host.tool.transform((editor) => tools.forEach((tool) => editor.add(define(tool))));
  await host.skill.transform((editor) => readSkills().forEach((skill) => editor.add(skill)));
}

/**
 * Returns the plugin, for both versions of OpenCode.
 * @param {string | undefined} binary what to run unless an option names another; without either, it is the wigwag on PATH
 */
export function pluginFor(binary) {
  return {
    id: "wigwag",
    server: (/** @type {HostV1} */ host, /** @type {Fields | undefined} */ options) => server(host, { binary, ...options }),
    setup: (/** @type {HostV2} */ host) => setup(host, { binary, ...host.options }),
  };
}

export default pluginFor(undefined);
