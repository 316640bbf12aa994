// An approval or a question, with the means to answer it or its outcome.

import { lastAttempt, sendAnswer, widerNumber } from "../answers.js";
import { button, el, icon, setText } from "../dom.js";
import { reveal, revealLine } from "../reveal.js";
import { refusesPress } from "../steady.js";
import { subscribe } from "../store.js";
import { brief, dayAndClock, stamp } from "../time.js";
import { attemptStatus, overruledWarning } from "./answer-status.js";
import { toast } from "./toast.js";
import { toolCall } from "./tool-call.js";

/** @import { Choice } from "../answers.js" */
/** @import { Child } from "../dom.js" */
/** @import { Answer, OwnerRequest } from "../types.js" */

const OUTCOMES = {
  approved: { label: "Approved", symbol: "check" },
  declined: { label: "Declined", symbol: "close" },
  answered: { label: "Answered", symbol: "check" },
  expired: { label: "Expired unanswered", symbol: "clock" },
  cancelled: { label: "Withdrawn", symbol: "close" },
};
const AT_DESK = { label: "Answered at the desk", symbol: "check" };

/** @type {Record<string, string>} */
const CHANNELS = { web: "in the web app", api: "through the API", cli: "on the command line", signal: "on Signal" };

/** @type {Map<string, string>} what is typed on each pending card, wherever it is drawn next */
const typed = new Map();
/** @type {WeakMap<Element, () => void>} for each card's controls, the function that shows whether its answer has arrived */
const statusDrawers = new WeakMap();

subscribe(() => {
  for (const element of document.querySelectorAll(".request-controls")) statusDrawers.get(element)?.();
});

/** @param {OwnerRequest} request @returns {HTMLElement} */
export function requestCard(request) {
  if (request.status !== "pending") typed.delete(request.request_id);
  const asks = request.kind === "approval" ? " asks for approval" : " has a question";
  return el("div", `request ${request.status}`,
    el("p", "request-head",
      icon(request.kind),
      el("span", "grow", el("bdi", "", reveal(request.agent)), asks),
      stamp(request.created_at, brief(request.created_at))),
    subject(request),
    request.context && el("p", "text context", reveal(request.context)),
    request.status === "pending" ? controls(request) : outcome(request, request.answered_via === "desk" ? AT_DESK : OUTCOMES[request.status]));
}

/** @param {OwnerRequest} request @returns {HTMLElement} what is asked */
function subject(request) {
  if (request.tool_call) return toolCall(request.tool_call, request);
  return el("p", "text subject", reveal(request.action ?? request.question ?? ""));
}

/** @param {OwnerRequest} request a pending one @returns {HTMLElement} its buttons, its text field and the status of an answer */
function controls(request) {
  const element = el("div", "request-controls");
  const status = el("p", { className: "answer-status", role: "status" });
  /** @type {Map<Choice, HTMLButtonElement>} */
  const buttons = new Map();
  const options = request.options ?? [];
  const input = textInput(request);

  function drawStatus() {
    const attempt = lastAttempt(request.request_id);
    const sending = attempt?.state === "sending";
    // The controls are only marked as disabled, since one that really is would lose the focus.
    for (const [choice, control] of buttons) {
      control.ariaDisabled = sending ? "true" : null;
      control.classList.toggle("chosen", sending && choice === attempt.choice);
    }
    input.readOnly = sending;
    status.classList.toggle("failed", !sending);
    setText(status, attempt ? attemptStatus(request, attempt) : "");
  }

  /** @param {Choice} choice @param {MouseEvent} press */
  async function answer(choice, press) {
    if (lastAttempt(request.request_id)?.state === "sending") return;
    if (refusesPress(element, press)) {
      toast("This request just moved. Check that it is the one you mean, then press again.");
      return;
    }
    if (choice === "words" && !input.value.trim()) {
      toast("Write your answer first.");
      return;
    }
    const sent = sendAnswer(request, choice, answerFor(request, choice, input.value));
    drawStatus();
    const refusal = await sent;
    if (refusal) toast(refusal);
  }

  /** @param {Choice} choice @param {string} variants @param {...Child} label @returns {HTMLButtonElement} */
  function choiceButton(choice, variants, ...label) {
    const control = button(variants, (press) => void answer(choice, press), ...label);
    buttons.set(choice, control);
    return control;
  }

  if (request.kind === "approval") {
    // The note is in no form, so Enter in it decides nothing.
    element.append(input, ...approvalButtons(request, choiceButton));
  } else {
    const choices = options.map((option, index) => choiceButton(index, "option", el("span", "text", reveal(option))));
    const submit = choiceButton("words", "", "Answer");
    submit.type = "submit";
    if (choices.length) element.append(el("div", "choices", ...choices));
    element.append(el("form", { className: "free-answer", onsubmit: (event) => event.preventDefault() }, input, submit));
    element.append(choiceButton("decline", "small quiet pass", "Decline to answer"));
  }
  element.append(el("div", "request-foot", el("p", "fine-print", `Expires: ${dayAndClock(request.expires_at)}`), status));
  statusDrawers.set(element, drawStatus);
  drawStatus();
  return element;
}

/**
 * Returns the buttons of an approval. The wider ones bear the host's words, so they stand under a heading of ours.
 * @param {OwnerRequest} request
 * @param {(choice: Choice, variants: string, ...label: Child[]) => HTMLElement} choiceButton
 * @returns {HTMLElement[]}
 */
function approvalButtons({ choices = [], must_choose: mustChoose }, choiceButton) {
  const plain = el("div", "choices",
    choiceButton("decline", "decline", icon("close"), "Decline"),
    !mustChoose && choiceButton("approve", "primary approve", icon("check"), choices.length ? "Approve once" : "Approve"));
  if (!choices.length) return [plain];
  const heading = mustChoose ? "This cannot be approved just once. To allow more:" : "Or allow more than this once:";
  const wider = choices.map((label, index) => choiceButton(`wider ${index + 1}`, "wider", icon("checks"), el("span", "text", revealLine(label))));
  return [plain, el("div", { className: "wider-choices", role: "group", ariaLabel: heading }, el("p", "", heading), ...wider)];
}

/** @param {OwnerRequest} request @param {Choice} choice @param {string} words as typed on the card @returns {Answer} */
function answerFor(request, choice, words) {
  if (choice === "words") return { answer: words };
  if (typeof choice === "number") return { answer: request.options?.[choice] ?? "" };
  if (choice === "decline") return { decision: "decline", note: request.kind === "approval" ? words : "" };
  return { decision: "approve", note: words, choice: widerNumber(choice) };
}

/** @param {OwnerRequest} request @returns {HTMLInputElement} */
function textInput({ request_id: id, kind, options }) {
  const answerLabel = options?.length ? "Or write your own" : "Write your answer";
  const label = kind === "approval" ? "Add a note (optional)" : answerLabel;
  const input = el("input", { className: "input", dir: "auto", placeholder: label, ariaLabel: label, autocomplete: "off", value: typed.get(id) ?? "" });
  input.oninput = () => typed.set(id, input.value);
  return input;
}

/**
 * @param {OwnerRequest} request
 * @param {{label: string, symbol: string}} verdict
 * @returns {HTMLElement}
 */
function outcome(request, { label, symbol }) {
  const { answer, answered_by: by, answered_via: via, settled_at: at } = request;
  const picked = request.choice ? request.choices?.[request.choice - 1] : undefined;
  const warning = overruledWarning(request, lastAttempt(request.request_id));
  return el("div", "outcome",
    el("p", "verdict", icon(symbol), el("strong", "", label, extentOf(request))),
    picked && el("p", "text picked", revealLine(picked)),
    warning && el("p", "overruled", warning),
    answer && el("p", "text", reveal(answer)),
    el("p", "fine-print",
      by && el("span", "", "By ", el("bdi", "", by), via && ` ${CHANNELS[via] ?? `by ${via}`}`, " · "),
      at && el("time", { dateTime: at }, dayAndClock(at))));
}

/** @param {OwnerRequest} request a settled one @returns {string} how far its approval goes, where there was a choice */
function extentOf({ status, choices, choice }) {
  if (status !== "approved" || !choices?.length) return "";
  return choice ? " with a wider choice" : " once";
}
