// What the app knows. Views read `state` and draw again when told of a change.

import { call, explain } from "./api.js";
import { noteSeen, updateLists } from "./lists.js";

/** @import { Agent, AgentStatus, Chat, HubEvent } from "./types.js" */

export const state = {
  loaded: false,
  /** The stream is broken, so no event comes. */
  connectionLost: false,
  /** Why the lists may be out of date. */
  error: "",
  /** @type {Chat[]} */
  chats: [],
  /** @type {Agent[]} */
  agents: [],
};

/** @param {string} agentId @returns {Agent | undefined} */
export function agentById(agentId) {
  return state.agents.find((agent) => agent.agent_id === agentId);
}

/** @param {Chat} chat @returns {Agent[]} its members */
export function agentsIn(chat) {
  return chat.members.flatMap((member) => agentById(member.agent_id) ?? []);
}

/** @type {Set<() => void>} */
const listeners = new Set();
let notifying = false;

/** @param {() => void} listener @returns {() => void} removes the listener */
export function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Tells the views, once for a burst of changes. */
export function changed() {
  if (notifying) return;
  notifying = true;
  setTimeout(() => {
    notifying = false;
    for (const listener of listeners) listener();
  });
}

const RETRY_MS = 3000;
let retry = 0;
let lastRefresh = Promise.resolve();
let refreshQueued = false;
/** @type {HubEvent[] | undefined} the events that have come since a read of the lists began, which may be newer than its answer */
let sinceRead;
/**
 * What this connection has said of each agent. It wins over the lists, which may
 * have been read in a status that was too short for the stream to report its end.
 * @type {Map<string, AgentStatus>}
 */
const statuses = new Map();

/**
 * Reads the chats and agents again. Events keep them current, so this is for after a
 * break, and for a view that must show its own change. One read runs at a time, and callers share the next.
 * @returns {Promise<void>}
 */
export function refreshLists() {
  if (refreshQueued) return lastRefresh;
  refreshQueued = true;
  lastRefresh = lastRefresh.then(async () => {
    refreshQueued = false;
    clearTimeout(retry);
    sinceRead = [];
    try {
      const [{ chats }, { agents }] = await Promise.all([call("GET", "/chats"), call("GET", "/agents")]);
      Object.assign(state, { chats, agents, loaded: true, error: "" });
      for (const event of sinceRead) updateLists(state, event);
      for (const agent of state.agents) Object.assign(agent, statuses.get(agent.agent_id));
    } catch (error) {
      state.error = explain(error);
      retry = setTimeout(refreshLists, RETRY_MS);
    }
    sinceRead = undefined;
    changed();
  });
  return lastRefresh;
}

/** @type {Set<(event: HubEvent) => void>} */
const eventListeners = new Set();
/** @type {Set<() => void>} */
const gapListeners = new Set();

/** @param {(event: HubEvent) => void} listener @returns {() => void} removes the listener */
export function onEvent(listener) {
  eventListeners.add(listener);
  return () => eventListeners.delete(listener);
}

/** @param {() => void} listener told when events were missed @returns {() => void} removes the listener */
export function onGap(listener) {
  gapListeners.add(listener);
  return () => gapListeners.delete(listener);
}

/** Passes on a change that the hub has reported. @param {HubEvent} event */
export function applyEvent(event) {
  sinceRead?.push(event);
  updateLists(state, event);
  if (event.agent) applyStatus(event.agent);
  for (const listener of eventListeners) listener(event);
  changed();
}

/** @param {AgentStatus} latest @param {string} [lastSeenAt] */
export function applyStatus({ agent_id, status, listening }, lastSeenAt) {
  statuses.set(agent_id, { agent_id, status, listening });
  const agent = agentById(agent_id);
  if (!agent) return;
  Object.assign(agent, { status, listening });
  noteSeen(agent, lastSeenAt);
  changed();
}

/** Leaves the statuses to the lists, until a connection reports them again. */
export function forgetStatuses() {
  statuses.clear();
}

/** Says that events were missed, so that what was loaded has to be read again. */
export function reportGap() {
  for (const listener of gapListeners) listener();
}
