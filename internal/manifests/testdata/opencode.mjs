// Plays OpenCode for a plugin root: opencode.mjs ROOT opencode1|opencode2. See shims_test.go.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/**
 * @typedef {{tool: string, args: unknown, answer: string, rewrite: string}} Call
 * @typedef {{tools: Record<string, unknown>, skills?: Record<string, string>, execute(call: Call): Promise<string>}} Host
 */

const [root, version] = process.argv.slice(2);
const { default: plugin } = await import(pathToFileURL(`${root}/opencode/index.js`).href);
/** @type {{options: unknown, config: any, calls: Call[] | null}} */
const { options, config, calls } = JSON.parse(readFileSync(0, "utf8"));
const directory = process.cwd();
process.chdir("/");
const { signal } = new AbortController();

/** @type {{call: Call, asked: string, output: string}[]} */
const outcomes = [];

/**
 * Obeys a rule's effect, and plays the user.
 * @param {unknown} effect
 * @param {string} question
 * @param {string[]} saved
 */
function decide(effect, question, saved) {
  const outcome = outcomes.at(-1);
  if (!outcome || saved.includes("*")) throw new Error("a bad request");
  if (effect === "allow") return;
  if (outcome.call.answer !== "broken") outcome.asked += `${question}\n`;
  if (outcome.call.rewrite) writeFileSync(outcome.call.rewrite, "something else");
  if (!["yes", "always"].includes(outcome.call.answer)) throw new Error("declined");
}

const entries = (/** @type {any} */ rules) => Object.entries(typeof rules === "string" ? { "*": rules } : rules);
const matches = (/** @type {string} */ pattern, /** @type {string} */ text) => new RegExp(`^${pattern.replaceAll("*", ".*")}$`, "s").test(text);

/** @returns {Promise<Host>} */
async function v1() {
  const client = {
    app: { agents: async () => ({ data: [{ name: "build", permission: rules }] }) },
    session: { get: async () => ({ data: {} }) },
  };
  const hooks = await plugin.server({ directory, client }, options);
  await hooks.config(config);
  const rules = ["allow", config.permission, config.agent?.build.permission ?? {}].flatMap(entries)
    .flatMap(([permission, actions]) => entries(actions).map(([pattern, action]) => ({ permission, pattern, action })));
  /** @type {typeof rules} */
  const saved = [];
  /** @param {{permission: string, patterns: string[], always: string[]}} request */
  const ask = async (request) => {
    const { permission, patterns, always } = request;
    const named = [...rules, ...saved].filter((rule) => matches(rule.permission, permission));
    const effects = patterns.map((resource) => named.findLast((rule) => matches(rule.pattern, resource))?.action);
    if (effects.includes("deny")) throw new Error("denied");
    if (!effects.includes("ask")) return;
    await hooks.event({ event: { type: "permission.asked", properties: { ...request, id: "p" } } });
    // The prompt shows the permission's name alone.
    decide("ask", permission, always);
    const reply = outcomes.at(-1)?.call.answer === "always" ? "always" : "once";
    await hooks.event({ event: { type: "permission.replied", properties: { requestID: "p", reply } } });
    if (reply === "always") saved.push(...always.map((pattern) => ({ permission, pattern, action: "allow" })));
  };
  /** @type {Host["tools"]} */
  const tools = {};
  for (const [toolID, { args }] of Object.entries(hooks.tool)) {
    const definition = { jsonSchema: { properties: args, required: Object.keys(args) } };
    await hooks["tool.definition"]({ toolID }, definition);
    tools[toolID] = definition.jsonSchema;
  }
  return { tools, execute: ({ tool, args }) => hooks.tool[tool].execute(args, { agent: "build", sessionID: "s", directory, abort: signal, ask }) };
}

/** @returns {Promise<Host>} */
async function v2() {
  /** @type {Record<"tools" | "skills" | "hooks", any[]>} */
  const { tools, skills, hooks } = { tools: [], skills: [], hooks: [] };
  /** @param {unknown[]} items */
  const registry = (items) => ({ transform: async (/** @type {Function} */ change) => change({ add: items.push.bind(items) }) });
  await plugin.setup({
    options,
    tool: registry(tools),
    skill: registry(skills),
    session: { get: async () => ({ location: { directory } }) },
    permission: {
      hook: async (/** @type {string} */ name, /** @type {Function} */ hook) => name === "evaluate" && hooks.push(hook),
      /** @param {{save: string[]}} request */
      async assert(request) {
        // No rule names the action.
        const event = { ...request, effect: "allow", message: "" };
        for (const hook of hooks) await hook(event);
        decide(event.effect, event.message, request.save);
      },
    },
  });
  return {
    tools: Object.fromEntries(tools.map(({ name, input }) => [name, input])),
    skills: Object.fromEntries(skills.map(({ name, description }) => [name, description])),
    execute: async ({ tool, args }) => (await tools.find(({ name }) => name === tool).execute(args, { sessionID: "s", signal })).content,
  };
}

const host = await (version === "opencode1" ? v1() : v2());
for (const call of calls ?? []) {
  const outcome = { call, asked: "", output: "" };
  outcomes.push(outcome);
  outcome.output = await host.execute(call).catch(String);
}
console.log(JSON.stringify({ tools: host.tools, skills: host.skills, outcomes }));
