// Asks the user of OpenCode V1 about a write.
//
// Of all that a plugin gives it, V1's prompt shows only the permission's name. So the name that is asked
// for is a page of the description. The user's rules go by the tool's own name, and no page must match
// them, since a page holds the model's text. They are therefore looked up here first.
import { asRows, asText, PHONE_NOTICE } from "./description.js";

/** @typedef {import("./description.js").Description} Description */

/**
 * What is asked: the permission that the user's rules name, for these chats and files.
 * @typedef {{action: string, resources: string[], description: Description}} Question
 */

/**
 * What the plugin uses of V1.
 * @typedef {{permission: string, pattern: string, action: string}} Rule
 * @typedef {{
 *   app: {agents(): Promise<{data?: {name: string, permission: Rule[]}[]}>},
 *   session: {get(request: {path: {id: string}}): Promise<{data?: {permission?: Rule[]}}>},
 * }} Client
 * @typedef {{permission: string, patterns: string[], always: string[], metadata: Record<string, unknown>}} Request
 * @typedef {{agent: string, sessionID: string, directory: string, abort: AbortSignal, ask(request: Request): Promise<void>}} Context
 * @typedef {{type: string, properties: Request & {id: string, requestID: string, reply: string}}} HostEvent
 */

// The prompt does not scroll. From 80 columns up, this much fits between a page's first and last row.
// It has the least room at 121 columns, where the sidebar appears.
const PAGE_WIDTH = 64;
const PAGE_ROWS = 8;
// A longer description is read on the phone.
const MAX_PAGES = 8;

/** The pattern of a rule that matches every page, and no tool. */
export const ANY_PAGE = "signal_*: page *";

const MORE_NOTICE = "Allow once shows the next page. Nothing is done yet.";
const END_NOTICE = "That is all. Allow goes ahead.";

export class Prompt {
  /** @type {Client} */
  #client;
  /** @type {Map<string, string[]>} For each open prompt, by its id, the grants that an answer of "always" makes. */
  #offeredGrants = new Map();
  /** @type {Set<string>} */
  #grants = new Set();
  /** @type {AbortSignal | undefined} That of the call whose several pages are being shown. */
  #pagedCall;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /**
   * Rejects unless the user or a rule allows the write.
   * @param {Question} question
   * @param {Context} context
   * @returns {Promise<{needsPhone: boolean}>}
   */
  async ask(question, context) {
    const { action, resources, description } = question;
    const rules = await this.#rulesFor(context);
    const plain = { permission: action, patterns: resources, always: savable(resources), metadata: { description: asText(description) } };
    if (effectOf(rules, action, resources) !== "ask") {
      await context.ask(plain); // OpenCode allows or denies it, with no prompt.
      return { needsPhone: false };
    }
    // A client of ACP, such as `wigwag up`, gets the metadata to show.
    if (process.env.OPENCODE_CLIENT === "acp") {
      await context.ask(plain);
      return { needsPhone: description.incomplete };
    }
    if (resources.every((resource) => this.#grants.has(grant(action, resource)))) return { needsPhone: false };

    const { pages, needsPhone } = paginate(action, description);
    if (pages.some((page) => effectOf(rules, page, resources) !== "ask")) {
      throw new Error(`Nothing was done, since a rule keeps OpenCode from showing this write. The user must let "${ANY_PAGE}" ask.`);
    }
    await this.#show(pages, question, context);
    return { needsPhone };
  }

  /**
   * Remembers an answer of "always". OpenCode saves that under the page's name, which no later call has.
   * @param {HostEvent} event
   */
  observe({ type, properties }) {
    if (type === "permission.asked" && properties.metadata?.wigwag) {
      const action = String(properties.metadata.wigwag);
      this.#offeredGrants.set(properties.id, properties.always.map((resource) => grant(action, resource)));
    }
    if (type === "permission.replied") {
      const offered = this.#offeredGrants.get(properties.requestID) ?? [];
      this.#offeredGrants.delete(properties.requestID);
      if (properties.reply === "always") offered.forEach((granted) => this.#grants.add(granted));
    }
  }

  /**
   * Returns the rules that OpenCode goes by in this call.
   * @param {Context} context
   */
  async #rulesFor({ agent, sessionID }) {
    const [agents, session] = await Promise.all([this.#client.app.agents(), this.#client.session.get({ path: { id: sessionID } })]);
    const agentRules = agents.data?.find(({ name }) => name === agent)?.permission;
    if (!agentRules || !session.data) throw new Error("Nothing was done, since OpenCode did not give its permission rules. Restart it.");
    return [...agentRules, ...(session.data.permission ?? [])];
  }

  /**
   * Has the user allow each page in turn.
   * @param {string[]} pages
   * @param {Question} question
   * @param {Context} context
   */
  async #show(pages, { action, resources }, context) {
    const askPage = (/** @type {string} */ page) => {
      const always = page === pages.at(-1) ? savable(resources) : [];
      return context.ask({ permission: page, patterns: resources, always, metadata: { wigwag: action } });
    };
    if (pages.length === 1) return askPage(String(pages[0]));

    // The pages of two writes would alternate, and one's text would seem to go to the other's chat.
    if (this.#pagedCall?.aborted === false) {
      throw new Error("Nothing was done, since the user is reading another long write. Repeat this call when that one has ended.");
    }
    this.#pagedCall = context.abort;
    try {
      for (const page of pages) await askPage(page);
    } finally {
      if (this.#pagedCall === context.abort) this.#pagedCall = undefined;
    }
  }
}

/**
 * Returns the prompts that show a description. If they cannot show all of it, there is one, and the phone shows the rest.
 * @param {string} action
 * @param {Description} description
 */
function paginate(action, description) {
  const rows = asRows(description, PAGE_WIDTH);
  const needed = Math.ceil(rows.length / PAGE_ROWS);
  const needsPhone = description.incomplete || needed > MAX_PAGES;
  const count = needsPhone ? 1 : needed;
  const lastNotice = needsPhone ? PHONE_NOTICE : END_NOTICE;

  const pages = [];
  for (let number = 1; number <= count; number++) {
    const shown = rows.slice((number - 1) * PAGE_ROWS, number * PAGE_ROWS);
    const notice = number === count ? lastNotice : MORE_NOTICE;
    pages.push([`${action}: page ${number} of ${count}`, ...shown, notice].join("\n"));
  }
  return { pages, needsPhone };
}

/**
 * Returns what V1 would do: for each resource the last rule that matches holds, and the strictest of those decides.
 * @param {Rule[]} rules
 * @param {string} permission
 * @param {string[]} resources
 */
function effectOf(rules, permission, resources) {
  const named = rules.filter((rule) => matches(rule.permission, permission));
  const effects = resources.map((resource) => named.findLast((rule) => matches(rule.pattern, resource))?.action ?? "ask");
  return ["deny", "ask"].find((effect) => effects.includes(effect)) ?? "allow";
}

/**
 * Matches as V1 does: * is any text, ? is any character, both slashes are one, and a final " *" may be missing.
 * @param {string} pattern
 * @param {string} text
 */
function matches(pattern, text) {
  const literal = pattern.replaceAll("\\", "/").replace(/[$()+.[\]^{|}]/g, "\\$&");
  const source = literal.replaceAll("?", ".").replaceAll("*", ".*").replace(/ \.\*$/, "( .*)?");
  return new RegExp(`^${source}$`, "s").test(text.replaceAll("\\", "/"));
}

/**
 * @param {string} action
 * @param {string} resource
 */
function grant(action, resource) {
  return `${action} ${resource}`;
}

/**
 * Returns the resources that an answer of "always" may allow from now on.
 * @param {string[]} resources
 */
function savable(resources) {
  // Each resource is saved apart, so a file that was allowed for one chat could then go to another.
  if (resources.length > 1) return [];
  // V1 would save these characters as wildcards.
  if (resources.some((resource) => /[*?]/.test(resource))) return [];
  return resources;
}
