// A chat's scrolling messages. It follows the end while the reader is there,
// and otherwise keeps their place. It never moves a pending request that is in
// view, and never brings a new one to where the reader saw another.

import { button, el, icon, keyedList } from "../dom.js";
import { historyAt, loadedHistory, loadPage, markRead, trim } from "../history.js";
import { pinnedRow, releasePlaces, restorePlaces } from "../places.js";
import { steadily } from "../steady.js";
import { changed } from "../store.js";
import { timelineRows } from "./timeline-rows.js";

/** @import { History } from "../history.js" */
/** @import { Chat } from "../types.js" */
/** @import { Actions } from "./message.js" */

const NEAR_END_PX = 40;
const LOAD_AHEAD_PX = 200;
const ABOVE_UNREAD_PX = 80;
const GLIMPSE_PX = 16;
const RELOAD_RETRY_MS = 3000;

/**
 * @param {string} chatId
 * @param {string} messageId to open at, or "" for the first unread message or else the end
 * @param {Omit<Actions, "show">} writing
 * @returns {{element: HTMLElement, draw: (chat: Chat) => void, show: Actions["show"]}}
 */
export function timeline(chatId, messageId, writing) {
  const scroller = el("div", { className: "timeline keeps-places", role: "log", ariaLabel: "Messages", tabIndex: 0 });
  const jumpLabel = el("span", "");
  const jump = button("small jump", () => show(""), icon("down"), jumpLabel);
  const showRows = keyedList(scroller);
  const actions = { ...writing, show };
  let opened = false;
  let following = false;
  /** @type {string | undefined} as it was on opening */
  let firstUnread;
  /** @type {{id: string, found: boolean} | null} where to go once it has loaded; the id "" is the end */
  let target = null;
  /** Whether a pending request has been in view since the reader last asked to go somewhere. */
  let sawRequest = false;
  /** Whether only a pending request keeps it from following. */
  let heldBack = false;
  /** Whether the rows on show outlast their history, which is being read again. */
  let stale = false;
  let reloadTimer = 0;

  const toEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  const size = () => `${scroller.clientWidth} ${scroller.clientHeight}`;
  let knownSize = "";
  let knownWidth = 0;

  /** @returns {boolean} */
  function atEnd() {
    if (loadedHistory(chatId)?.more.after) return false;
    // A new size moves the end, and that is not the reader leaving it.
    if (following && size() !== knownSize) return true;
    const lastTop = scroller.lastElementChild?.getBoundingClientRect().top ?? 0;
    return toEnd() < NEAR_END_PX && lastTop + GLIMPSE_PX < scroller.getBoundingClientRect().bottom;
  }

  function goToEnd() {
    releasePlaces(scroller);
    scroller.scrollTop = scroller.scrollHeight;
  }

  /** @param {string} selector @param {"top" | "bottom"} edge of the view @returns {boolean} whether such an element ends below it */
  function reachesBelow(selector, edge) {
    const line = scroller.getBoundingClientRect()[edge];
    return [...scroller.querySelectorAll(selector)].some((element) => element.getBoundingClientRect().bottom > line);
  }

  /** @param {string} id of a message, or "" for the end */
  function show(id) {
    target = { id, found: true };
    sawRequest = false;
    stale = false;
    historyAt(chatId, id);
    changed();
  }

  /** @returns {{id: string, bottom: number} | undefined} the first message in sight */
  function place() {
    const top = scroller.getBoundingClientRect().top;
    const row = [...scroller.children].find((row) => row.id && row.getBoundingClientRect().bottom > top);
    // Its lower edge, since a row loses its author's name when an earlier page comes.
    return row && { id: row.id, bottom: row.getBoundingClientRect().bottom };
  }

  /** @param {{id: string, found: boolean}} target */
  function arrive({ id, found }) {
    const row = document.getElementById(id);
    scroller.querySelector(".found")?.classList.remove("found");
    if (!row) {
      goToEnd();
      return;
    }
    releasePlaces(scroller);
    const above = found ? Math.max((scroller.clientHeight - row.offsetHeight) / 2, 0) : ABOVE_UNREAD_PX;
    scroller.scrollTop = row.offsetTop - above;
    if (!found) return;
    row.classList.add("found");
    row.focus({ preventScroll: true });
  }

  scroller.onscroll = () => {
    heldBack = false;
    if (following !== atEnd()) changed();
    following = atEnd();
    const history = loadedHistory(chatId);
    if (!history || history.error) return;
    if (history.more.before && scroller.scrollTop < LOAD_AHEAD_PX) void loadPage(history, "before");
    else if (history.more.after && toEnd() < LOAD_AHEAD_PX) void loadPage(history, "after");
  };
  new ResizeObserver(() => {
    // Turning a phone lays everything out anew, so no card has a place to keep.
    const relaid = scroller.clientWidth !== knownWidth;
    if (relaid) releasePlaces(scroller);
    knownWidth = scroller.clientWidth;
    knownSize = size();
    // A growing composer or a phone's keyboard must not cover the last message.
    if (following && (relaid || mayFollow())) steadily(goToEnd);
    else if (following !== atEnd()) changed();
    following = following && atEnd();
  }).observe(scroller);

  /** @returns {boolean} whether going to the end would neither move a pending card nor put one where another was */
  function mayFollow() {
    if (!sawRequest && !pinnedRow(scroller)) return true;
    return !reachesBelow(".request.pending", "top");
  }

  /**
   * Returns the history to draw. If events were missed it is read again, about the reader's place.
   * @param {Chat} chat
   * @param {string | undefined} firstInSight
   * @returns {History}
   */
  function historyFor(chat, firstInSight) {
    if (!opened) {
      opened = true;
      firstUnread = chat.first_unread;
      target = { id: messageId || firstUnread || "", found: Boolean(messageId) };
      return historyAt(chatId, target.id);
    }
    const known = loadedHistory(chatId);
    if (known) return known;
    if (!target && sawRequest) {
      stale = true;
      return historyAt(chatId, pinnedRow(scroller) || (following ? "" : firstInSight ?? ""));
    }
    target ??= { id: following ? "" : firstInSight ?? "", found: false };
    return historyAt(chatId, target.id);
  }

  /** There is no room for a Try again among the rows on show. @param {History} history */
  function retryUnasked(history) {
    clearTimeout(reloadTimer);
    reloadTimer = setTimeout(() => {
      if (scroller.isConnected && !history.loaded) void loadPage(history, "before");
    }, RELOAD_RETRY_MS);
  }

  /** @param {Chat} chat */
  function draw(chat) {
    const anchor = place();
    const pinned = Boolean(pinnedRow(scroller));
    if (pinned && !target) sawRequest = true;
    const history = historyFor(chat, anchor?.id);
    // Loading would take the cards away, and with them the focus in a note.
    if (stale && !history.loaded) {
      if (history.error) retryUnasked(history);
      return;
    }
    stale = false;

    // Out of sight it stays put, so that the reader comes back to the first new message.
    const wasAtEnd = !target && following && atEnd() && !document.hidden;
    if (wasAtEnd && !pinned) trim(history);
    showRows(timelineRows(chat, history, firstUnread, actions));
    const keptCard = restorePlaces();
    // Once the request is settled it follows again, unless that would skip what has gathered meanwhile.
    const catchingUp = heldBack && !document.hidden && toEnd() < scroller.clientHeight / 2;
    heldBack = (heldBack || wasAtEnd) && !mayFollow();
    if (!history.loaded) {
      // Unsent messages stand below the word about loading.
      goToEnd();
    } else if (target) {
      arrive(target);
      target = null;
    } else if ((wasAtEnd || catchingUp) && mayFollow()) {
      goToEnd();
    } else if (!keptCard && anchor) {
      const shift = (document.getElementById(anchor.id)?.getBoundingClientRect().bottom ?? anchor.bottom) - anchor.bottom;
      if (shift) scroller.scrollTop += shift;
    }
    knownSize = size();
    following = history.loaded && atEnd();
    jump.hidden = following || !history.loaded;
    jumpLabel.textContent = jumpText(chat);

    const last = [...history.messages.keys()].at(-1);
    if (last && chat.unread > 0 && following && !document.hidden) void markRead(chatId, last);
  }

  /** @param {Chat} chat @returns {string} */
  function jumpText(chat) {
    if (!chat.unread) return "Latest messages";
    return reachesBelow(".request-controls", "bottom") ? "New request" : "New messages";
  }

  return { element: el("div", "timeline-frame", scroller, jump), draw, show };
}
