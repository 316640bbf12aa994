// The hub's events, over one connection for all of a browser's tabs.
//
// A browser allows six HTTP/1.1 connections to a host, so the tab that was
// used last holds the stream and passes it on. Web Locks could pick that tab,
// but is missing on plain HTTP, and a phone may put its holder to sleep.
//
// A tab takes the lead by announcing a bid, which is a number above every bid
// that it has seen. A leader that hears of a higher bid gives way.

import { connect, SILENCE_MS } from "./event-source.js";
import { session, storeForSession } from "./session.js";

/** @import { Frame } from "./event-source.js" */
/** @import { HubEvent, LiveEvent } from "./types.js" */

const LEFT_KEY = "wigwag.stream.left";
const HEARTBEAT_MS = 2000;

/**
 * Follows the stream for as long as the page lives.
 * @param {object} on
 * @param {(gap: boolean) => void} on.ready every change from here on will be reported; with a gap, some before it were not
 * @param {(event: HubEvent) => void} on.event
 * @param {(event: LiveEvent) => void} on.live
 * @param {() => void} on.lost
 */
export function follow(on) {
  // A tab of an earlier sign-in is on another channel.
  const tabs = new BroadcastChannel(`wigwag.stream.${session}`);
  let cursor = "";
  /** The highest bid for the stream that this tab knows of. */
  let highestBid = 0;
  let watchdog = 0;
  let heartbeat = 0;
  /** @type {(() => void) | undefined} set while this tab holds the stream */
  let disconnect;

  /** @param {Frame} frame */
  function deliver(frame) {
    if (frame.kind === "lost") {
      on.lost();
      return;
    }
    // Without a gap, the frame goes on from this tab's cursor, or is one that it has had already.
    const continues = frame.after === cursor || frame.cursor === cursor;
    const gap = !cursor || !continues;
    cursor = frame.cursor;
    if (gap || frame.kind === "ready") on.ready(gap);
    if (frame.event) on.event(frame.event);
    if (frame.live) on.live(frame.live);
  }

  function lead() {
    if (disconnect) return;
    clearTimeout(watchdog);
    // The random part settles two bids of one millisecond.
    const bid = Math.max(Date.now(), highestBid + 1) + Math.random();
    highestBid = bid;
    tabs.postMessage({ bid });
    heartbeat = setInterval(() => tabs.postMessage({ bid }), HEARTBEAT_MS);
    disconnect = connect(cursor, (frame) => {
      tabs.postMessage({ bid, frame });
      deliver(frame);
    });
  }

  function stopLeading() {
    disconnect?.();
    disconnect = undefined;
    clearInterval(heartbeat);
    clearTimeout(watchdog);
  }

  tabs.onmessage = (/** @type {MessageEvent<{bid: number, frame?: Frame}>} */ { data }) => {
    if (data.bid < highestBid) return;
    highestBid = data.bid;
    stopLeading();
    // A tab that is killed does not say that it is leaving. Hidden tabs wait
    // longer, or they would keep taking over from each other's slowed timers.
    watchdog = setTimeout(lead, document.hidden ? SILENCE_MS : 3 * HEARTBEAT_MS);
    if (data.frame) deliver(data.frame);
  };
  // Leaving is told through storage, whose write is done before the page is gone.
  addEventListener("storage", ({ key, newValue }) => {
    const leaderLeft = key === LEFT_KEY && Number(newValue) >= highestBid;
    if (leaderLeft) lead();
  });
  addEventListener("pagehide", () => {
    if (disconnect) storeForSession(LEFT_KEY, String(highestBid));
    stopLeading();
  });
  addEventListener("focus", lead);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) lead();
  });
  lead();
}
