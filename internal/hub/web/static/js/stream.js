// The hub's events, over one connection for all of a browser's tabs.
//
// A browser allows six HTTP/1.1 connections to a host, so the tab that was
// used last holds the stream and passes it on. Web Locks could pick that tab,
// but is missing on plain HTTP, and a phone may put its holder to sleep.

import { connect, SILENCE_MS } from "./event-source.js";
import { keep, session } from "./session.js";

/** @import { Frame } from "./event-source.js" */
/** @import { HubEvent } from "./types.js" */

const LEFT_KEY = "wigwag.stream.left";
const HEARTBEAT_MS = 2000;

/**
 * Follows the stream for good.
 * @param {object} on
 * @param {(gap: boolean) => void} on.ready every change from here on will be reported; with a gap, some before it were not
 * @param {(event: HubEvent) => void} on.event
 * @param {() => void} on.lost
 */
export function follow(on) {
  // A tab of an earlier sign-in is on another channel.
  const tabs = new BroadcastChannel(`wigwag.stream.${session}`);
  let cursor = "";
  /** The highest bid for the stream that this tab knows of. */
  let highest = 0;
  let watchdog = 0;
  let heartbeat = 0;
  /** @type {(() => void) | undefined} set while this tab holds the stream */
  let disconnect;

  /** @param {Frame} frame */
  function take(frame) {
    if (frame.kind === "lost") {
      on.lost();
      return;
    }
    const gap = !cursor || (frame.after !== cursor && frame.cursor !== cursor);
    cursor = frame.cursor;
    if (gap || frame.kind === "ready") on.ready(gap);
    if (frame.event) on.event(frame.event);
  }

  function lead() {
    if (disconnect) return;
    clearTimeout(watchdog);
    // The random part settles two bids of one millisecond.
    const bid = (highest = Math.max(Date.now(), highest + 1) + Math.random());
    tabs.postMessage({ bid });
    heartbeat = setInterval(() => tabs.postMessage({ bid }), HEARTBEAT_MS);
    disconnect = connect(cursor, (frame) => {
      tabs.postMessage({ bid, frame });
      take(frame);
    });
  }

  function letGo() {
    disconnect?.();
    disconnect = undefined;
    clearInterval(heartbeat);
    clearTimeout(watchdog);
  }

  tabs.onmessage = (/** @type {MessageEvent<{bid: number, frame?: Frame}>} */ { data }) => {
    if (data.bid < highest) return;
    highest = data.bid;
    letGo();
    // A tab that is killed does not say that it is leaving. Hidden tabs wait
    // longer, or they would keep taking over from each other's slowed timers.
    watchdog = setTimeout(lead, document.hidden ? SILENCE_MS : 3 * HEARTBEAT_MS);
    if (data.frame) take(data.frame);
  };
  // Leaving is told through storage, whose write is done before the page is gone.
  addEventListener("storage", ({ key, newValue }) => key === LEFT_KEY && Number(newValue) >= highest && lead());
  addEventListener("pagehide", () => {
    if (disconnect) keep(LEFT_KEY, String(highest));
    letGo();
  });
  addEventListener("focus", lead);
  document.addEventListener("visibilitychange", () => document.hidden || lead());
  lead();
}
