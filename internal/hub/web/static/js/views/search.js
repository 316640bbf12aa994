// Search across chats. A hit leads to its place in its chat.

import { call, explain } from "../api.js";
import { button, el, keyedList } from "../dom.js";
import { textOrNames } from "../files.js";
import { chatAddress } from "../navigation.js";
import { changed, state } from "../store.js";
import { brief } from "../time.js";
import { chatAvatar } from "./avatar.js";
import { excerpt } from "./excerpt.js";
import { emptyState } from "./home.js";
import { plainText } from "./markdown.js";
import { page } from "./page.js";
import { authorOf } from "./quote.js";

/** @import { Row } from "../dom.js" */
/** @import { View } from "../main.js" */
/** @import { Message } from "../types.js" */

const PAGE_SIZE = 30;
const TYPING_PAUSE_MS = 200;

/** @typedef {{query: string, chatId: string, hits: Message[], more: boolean, busy: boolean, error: string}} Search */

/** @type {Search} kept, so that Back from a hit returns to the others */
let current = { query: "", chatId: "", hits: [], more: false, busy: false, error: "" };

/** @returns {View} */
export function search() {
  const { element, body } = page({ title: "Search" });
  const input = el("input", { className: "input", type: "search", dir: "auto", placeholder: "Search messages", ariaLabel: "Search messages", value: current.query });
  const where = el("select", { className: "input", ariaLabel: "Where to search" },
    new Option("All chats", ""),
    ...state.chats.map((chat) => new Option(chat.chat, chat.chat_id, false, chat.chat_id === current.chatId)));
  const form = el("form", { className: "search-form", role: "search" }, input, where);
  const status = el("p", { className: "visually-hidden", role: "status" });
  const results = el("div", "hits");
  const show = keyedList(results);
  let timer = 0;
  body.append(form, status, results);

  function start() {
    clearTimeout(timer);
    current = { query: input.value.trim(), chatId: where.value, hits: [], more: false, busy: false, error: "" };
    if (current.query) void loadMore(current);
    changed();
  }

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(start, TYPING_PAUSE_MS);
  };
  where.onchange = start;
  form.onsubmit = (event) => {
    event.preventDefault();
    start();
  };

  function draw() {
    const summary = summaryOf(current);
    if (status.textContent !== summary) status.textContent = summary;
    show(rows(current));
  }

  return { element, draw, opened: () => input.focus() };
}

/** @param {Search} search @returns {string} what a screen reader says of it */
function summaryOf({ query, busy, hits, more }) {
  if (!query || busy) return "";
  return more ? `${hits.length} or more found` : `${hits.length} found`;
}

/** @param {Search} search */
async function loadMore(search) {
  if (search.busy) return;
  Object.assign(search, { busy: true, error: "" });
  const query = new URLSearchParams({ query: search.query, chat_id: search.chatId, limit: String(PAGE_SIZE), before: search.hits.at(-1)?.message_id ?? "" });
  try {
    const { messages, more } = await call("GET", `/search?${query}`);
    search.hits.push(...messages);
    search.more = more;
  } catch (error) {
    search.error = explain(error);
  }
  search.busy = false;
  changed();
}

/** @param {Search} search @returns {Row[]} */
function rows(search) {
  const { query, hits, more, busy, error } = search;
  const load = () => void loadMore(current);
  /** @type {Row[]} */
  const rows = hits.map((message) => ({ key: message.message_id, version: query, build: () => hit(message, query) }));
  if (error) return [...rows, { key: "error", version: error, build: () => emptyState("The search failed", error, button("", load, "Try again")) }];
  if (more) return [...rows, { key: "more", build: () => el("div", "edge", button("quiet small", load, "Show more")) }];
  if (rows.length) return rows;
  if (busy) return [{ key: "busy", build: () => el("p", "loading", "Searching…") }];
  if (query) return [{ key: "none", build: () => emptyState("Nothing found", "A message must hold every word and phrase. Try fewer words, or all chats.") }];
  return [{ key: "start", build: () => emptyState("Search your chats", "Type a few words, or a “phrase” in quotes. Letter case and accents make no difference.") }];
}

/** @param {Message} message @param {string} query @returns {HTMLElement} */
function hit(message, query) {
  const chat = state.chats.find((chat) => chat.chat_id === message.chat_id);
  const author = authorOf(message);
  // A one-on-one chat has its agent's name, which need not be said twice.
  const byline = author === chat?.chat ? [] : [el("bdi", "", author), ": "];
  const words = message.markdown ? plainText(message.markdown).trim() : message.text;
  // The hub searches the files' names too.
  const text = [words, textOrNames({ text: "", files: message.files })].filter(Boolean).join(" · ");
  return el("a", { className: "chat-row hit", href: chatAddress(message.chat_id, message.message_id) },
    chat && chatAvatar(chat),
    el("div", "grow",
      el("div", "chat-line", el("span", "grow clip strong", el("bdi", "", chat?.chat)), el("time", "", brief(message.sent_at))),
      el("p", "preview", ...byline, el("bdi", "", ...excerpt(text, query)))));
}
