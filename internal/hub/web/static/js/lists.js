// How an event changes the lists of chats and agents. The hub alone counts and orders:
// each event brings the new values, so applying one twice does no harm.

/** @import { Agent, Chat, ChatActivity, HubEvent, Message } from "./types.js" */

/** @typedef {{chats: Chat[], agents: Agent[]}} Lists */

/** @param {Lists} lists @param {HubEvent} event */
export function updateLists(lists, event) {
  const { type, id = "", removed, chat, agent, message, request, activity } = event;
  if (type === "chat" && removed) lists.chats = lists.chats.filter((known) => known.chat_id !== id);
  if (type === "agent" && removed) lists.agents = lists.agents.filter((known) => known.agent_id !== id);
  if (chat) putChat(lists, chat);
  if (agent) putAgent(lists, agent);
  if (activity) setActivity(lists, (message ?? request)?.chat_id ?? id, activity);
  if (message) noteAuthorSeen(lists, message);
}

/** @param {Lists} lists @param {Chat} chat */
function putChat(lists, chat) {
  const others = lists.chats.filter((known) => known.chat_id !== chat.chat_id);
  lists.chats = [chat, ...others].sort((a, b) => b.recency - a.recency);
}

/** @param {Lists} lists @param {string} chatId @param {ChatActivity} activity */
function setActivity(lists, chatId, activity) {
  const chat = lists.chats.find((known) => known.chat_id === chatId);
  // An activity leaves out what the chat no longer has.
  if (chat) putChat(lists, { ...chat, first_unread: undefined, last_message: undefined, ...activity });
}

/** @param {Lists} lists @param {Agent} agent */
function putAgent(lists, agent) {
  const place = lists.agents.findIndex((known) => known.agent_id === agent.agent_id);
  lists.agents = place < 0 ? [...lists.agents, agent] : lists.agents.with(place, agent);
  // A group that the agent has left gets no event for its new name.
  for (const { last_message: last } of lists.chats) {
    if (last?.agent_id === agent.agent_id) last.from = agent.name;
  }
}

/** @param {Lists} lists @param {Message} message */
function noteAuthorSeen(lists, message) {
  const author = lists.agents.find((known) => known.agent_id === message.agent_id);
  if (author) noteSeen(author, message.sent_at);
}

/** @param {Agent} agent @param {string | undefined} time ignored unless it is later than what is known */
export function noteSeen(agent, time) {
  if (!time) return;
  if (!agent.last_seen_at || Date.parse(time) > Date.parse(agent.last_seen_at)) agent.last_seen_at = time;
}
