// Above the composer: each working agent's current step, how long it has run, and Stop.

import { call } from "../api.js";
import { button, el, icon, keyedList, setText } from "../dom.js";
import { loadedHistory } from "../history.js";
import { newPostKey } from "../outbox.js";
import { progressIn, secondsSince } from "../progress.js";
import { guardAll } from "../steady.js";
import { agentsIn } from "../store.js";
import { duration } from "../time.js";
import { whileBusy } from "./action.js";
import { STATUS_LABELS } from "./status.js";
import { toast } from "./toast.js";

/** @import { Agent, Chat, Progress } from "../types.js" */

// Models often think for some seconds between two words.
const NOTABLE_SILENCE_SECONDS = 30;

/** @typedef {{agent: Agent, turn: Progress | undefined, waits: boolean}} Activity */

/** @returns {{element: HTMLElement, draw: (chat: Chat) => void}} */
export function activityBar() {
  const element = el("div", { className: "activities", role: "group", ariaLabel: "Agents at work", tabIndex: 0, hidden: true });
  const show = keyedList(element);

  /** @param {Chat} chat */
  function draw(chat) {
    const activities = activitiesIn(chat);
    // A line that goes may have covered a request's buttons, just where its Stop was.
    if (activities.length < element.childElementCount) guardAll();
    element.hidden = !activities.length;
    show(activities.map((activity) => ({
      key: activity.agent.agent_id,
      version: JSON.stringify([activity.agent.name, Boolean(activity.agent.workplace)]),
      build: () => activityLine(activity.agent, chat),
      update: (line) => describe(line, activity),
    })));
  }

  return { element, draw };
}

/** @param {Chat} chat @returns {Activity[]} */
function activitiesIn(chat) {
  const turns = progressIn(chat.chat_id);
  const messages = [...loadedHistory(chat.chat_id)?.messages.values() ?? []];
  const asking = messages.filter((message) => message.request?.status === "pending").map((message) => message.agent_id);
  return agentsIn(chat).flatMap((agent) => {
    const turn = turns.find((turn) => turn.agent_id === agent.agent_id);
    const waits = asking.includes(agent.agent_id);
    // A runner's request always holds up a turn, which Stop would end.
    const heldUp = waits && agent.workplace && agent.listening;
    return turn || heldUp ? [{ agent, turn, waits }] : [];
  });
}

/** @param {Agent} agent @param {Chat} chat @returns {HTMLElement} a line for {@link describe} to fill */
function activityLine(agent, chat) {
  return el("div", "activity",
    el("span", "spinner"),
    el("div", "grow",
      el("p", "activity-head", chat.chat_type === "group" && el("bdi", "strong clip", agent.name), el("span", "activity-step clip")),
      el("p", "activity-times clip", el("span", "activity-age"), el("span", "activity-silence"))),
    agent.workplace && stopButton(agent, chat));
}

/** @param {HTMLElement} line @param {Activity} activity */
function describe(line, { turn, waits }) {
  const status = STATUS_LABELS[waits ? "waiting" : "working"];
  const age = secondsSince(turn?.started_at);
  const silence = secondsSince(turn?.active_at) ?? 0;
  // An agent that waits for its owner has every reason to be silent.
  const notable = !waits && silence >= NOTABLE_SILENCE_SECONDS;
  const step = turn?.step ?? "";
  line.classList.toggle("waits", waits);
  line.title = step;
  setText(line.querySelector(".activity-step"), waits || !step ? status : step);
  // A phone has no room for the words and the silence too.
  const ageLabel = notable ? "" : "Running for ";
  setText(line.querySelector(".activity-age"), age === undefined ? "" : ageLabel + duration(age));
  setText(line.querySelector(".activity-silence"), notable ? ` · silent for ${duration(silence)}` : "");
}

/** @param {Agent} agent @param {Chat} chat @returns {HTMLElement} */
function stopButton(agent, chat) {
  const text = chat.chat_type === "group" ? `@${agent.name} /stop` : "/stop";
  // It goes past the outbox, where it could wait behind an unsent message, or go out later and stop another turn.
  const post = () => call("POST", `/chats/${chat.chat_id}/messages`, { text, idempotency_key: newPostKey() });
  const failed = (/** @type {string} */ reason) => toast(`Stop may not have arrived. ${reason}`);
  const control = button("small stop", () => void whileBusy(control, post, failed), icon("stop"), "Stop");
  control.ariaLabel = `Stop ${agent.name}`;
  // The focus stays in the message box, and a phone's keyboard with it.
  control.onmousedown = (event) => event.preventDefault();
  return control;
}
