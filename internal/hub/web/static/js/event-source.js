// One connection to the hub's event stream, kept open.
// It is read with fetch, since EventSource cannot send the sign-in's header.

import { fetchAPI, Refusal } from "./api.js";

/** @import { HubEvent, LiveEvent } from "./types.js" */

/**
 * What a connection reports. `after` is the stream's cursor before this frame, and `cursor` the one after it.
 * @typedef {object} Frame
 * @property {"ready" | "event" | "live" | "ping" | "lost"} kind
 * @property {string} after
 * @property {string} cursor
 * @property {HubEvent} [event]
 * @property {LiveEvent} [live]
 */

const RETRY_MS = 1000;
const MAX_RETRY_MS = 15_000;
const OPENING_MS = 10_000;
/** The hub pings every 20 s. A longer silence is a connection that died unnoticed. */
export const SILENCE_MS = 50_000;

/**
 * Connects, and after a failure resumes with the next event.
 * @param {string} cursor where to start, or "" for now
 * @param {(frame: Frame) => void} report
 * @returns {() => void} closes it for good
 */
export function connect(cursor, report) {
  let retryDelay = RETRY_MS;
  let timer = 0;
  let connection = new AbortController();

  /** @param {() => void} action @param {number} delay */
  function schedule(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  /** @param {Map<string, string>} fields of one server-sent event */
  function receive(fields) {
    const after = cursor;
    cursor = fields.get("id") ?? cursor;
    retryDelay = RETRY_MS;
    schedule(fail, SILENCE_MS);
    const name = fields.get("event");
    const data = JSON.parse(fields.get("data") ?? "");
    if (name === "ready" || name === "ping") report({ kind: name, after, cursor });
    else if (name) report({ kind: "live", after, cursor, live: data });
    else report({ kind: "event", after, cursor, event: data });
  }

  function fail() {
    connection.abort();
    schedule(open, retryDelay);
    retryDelay = Math.min(retryDelay * 2, MAX_RETRY_MS);
    report({ kind: "lost", after: cursor, cursor });
  }

  async function open() {
    connection.abort();
    connection = new AbortController();
    const { signal } = connection;
    schedule(fail, OPENING_MS);
    try {
      const response = await fetchAPI(`/events?statuses=true&changes=true&after=${encodeURIComponent(cursor)}`, { signal });
      for await (const fields of serverSentEvents(response)) {
        if (signal.aborted) return;
        receive(fields);
      }
    } catch (error) {
      // A hub that was restored from a backup does not know this cursor, and never will. A reload starts afresh.
      const cursorRefused = error instanceof Refusal && error.code === "invalid_argument";
      if (cursorRefused && cursor) location.reload();
    }
    if (!signal.aborted) fail();
  }

  addEventListener("online", open);
  void open();
  return () => {
    removeEventListener("online", open);
    clearTimeout(timer);
    connection.abort();
  };
}

/**
 * Reads events as the hub writes them: a "name: value" line for each field, and then an empty line.
 * @param {Response} response
 * @returns {AsyncGenerator<Map<string, string>>}
 */
async function* serverSentEvents(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let fields = new Map();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line) {
        const colon = line.indexOf(":");
        fields.set(line.slice(0, colon), line.slice(colon + 1).trim());
        continue;
      }
      // A proxy may add comments, which have no data.
      if (fields.has("data")) yield fields;
      fields = new Map();
    }
  }
}
