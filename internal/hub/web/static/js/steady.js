// Keeps a press meant for one request from landing on another.
//
// Cards in view keep their places (places.js). Controls that appear, or that
// move because the owner went elsewhere, refuse presses for a moment. Those
// that end up under a resting pointer refuse until it moves, or until one
// press has been turned down in plain sight.

import { forgetPlaces, notePlaces, restorePlaces } from "./places.js";

const SETTLE_MS = 700;
// A hand on a mouse trembles, and that is not taking aim.
const TREMBLE_PX = 12;

/** @typedef {{x: number, y: number}} Point */

/** @type {Point | null} */
let pointer = null;
/** @type {Map<Element, {timer: number, restingAt: Point | null}>} */
const holds = new Map();
let changing = false;

addEventListener("pointermove", (event) => {
  pointer = event.pointerType === "touch" ? null : { x: event.clientX, y: event.clientY };
  for (const [controls, { restingAt }] of holds) {
    if (restingAt && Math.hypot(event.clientX - restingAt.x, event.clientY - restingAt.y) > TREMBLE_PX) hold(controls, null);
  }
});
document.documentElement.addEventListener("pointerleave", () => (pointer = null));
// Controls that were covered are as new to the eye as those that moved.
document.addEventListener("close", holdAll, { capture: true });
document.addEventListener("visibilitychange", holdAll);

/** @returns {Element[]} */
function allControls() {
  return [...document.querySelectorAll(".request-controls")];
}

/** @param {Element} element @returns {boolean} */
function underPointer(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return pointer !== null && pointer.x >= left && pointer.x <= right && pointer.y >= top && pointer.y <= bottom;
}

/** @param {Element} controls @param {Point | null} restingAt */
function hold(controls, restingAt) {
  clearTimeout(holds.get(controls)?.timer);
  controls.classList.add("moved");
  const release = () => {
    holds.delete(controls);
    controls.classList.remove("moved");
  };
  holds.set(controls, { restingAt, timer: restingAt ? 0 : setTimeout(release, SETTLE_MS) });
}

/**
 * Runs a change to the page, keeps the cards in view in place, and holds the controls that are new or did move.
 * @param {() => void} change
 */
export function steadily(change) {
  if (changing) {
    change();
    return;
  }
  const places = new Map(allControls().map((controls) => [controls, controls.getBoundingClientRect()]));
  changing = true;
  notePlaces();
  try {
    change();
    restorePlaces();
  } finally {
    forgetPlaces();
    changing = false;
  }
  for (const controls of allControls()) {
    const before = places.get(controls);
    const { x, y } = controls.getBoundingClientRect();
    if (!before || Math.hypot(x - before.x, y - before.y) > 1) holdMoved(controls);
  }
}

/** Holds all controls, when something that covered them goes away. */
export function holdAll() {
  allControls().forEach(holdMoved);
}

/** @param {Element} controls */
function holdMoved(controls) {
  hold(controls, underPointer(controls) ? pointer : null);
}

/**
 * Reports whether a press must be turned down. A key press never is, since
 * focus stays with its button wherever that goes.
 * @param {Element} controls
 * @param {MouseEvent} press
 * @returns {boolean}
 */
export function refuses(controls, press) {
  if (press.detail === 0 || !holds.has(controls)) return false;
  hold(controls, null);
  return true;
}
