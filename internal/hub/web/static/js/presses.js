// Keeps a press from being lost. An element that is built again between the press and its release gets no click.

// A menu, a scroll bar or another window may take the release for itself.
const ENDINGS = ["pointerup", "pointercancel", "contextmenu", "scroll", "blur"];

/**
 * @param {() => void} draw
 * @returns {() => void} draws at once or, during a press, when that has ended
 */
export function notWhilePressed(draw) {
  let pressed = false;
  let due = false;

  function release() {
    pressed = false;
    if (due) drawUnlessPressed();
  }

  function drawUnlessPressed() {
    due = pressed;
    if (!pressed) draw();
  }

  /** @param {Event} event */
  function end(event) {
    // Every press takes the focus from some element. Only the window's loss of it counts.
    if (event.type === "blur" && event.target !== window) return;
    // The click comes just after the press has ended.
    if (pressed) setTimeout(release);
  }

  addEventListener("pointerdown", () => (pressed = true), { capture: true });
  for (const ending of ENDINGS) addEventListener(ending, end, { capture: true });
  addEventListener("pointermove", (event) => {
    if (!event.buttons) end(event);
  });
  return drawUnlessPressed;
}
