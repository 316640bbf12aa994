// Starts the app, and shows the view that the address names.

import { withCommands } from "./commands-in-text.js";
import { byId } from "./dom.js";
import { chatsWithDrafts, saveDraft } from "./drafts.js";
import { refreshReceipts, reloadFailed } from "./history.js";
import { flush, unsent } from "./outbox.js";
import { notWhilePressed } from "./presses.js";
import { refreshProfile } from "./profile.js";
import { applyProgress, pauseProgress, refreshProgress } from "./progress.js";
import { clearNotifications, startPush } from "./push.js";
import { router } from "./router.js";
import { withCardsInPlace } from "./steady.js";
import { applyEvent, applyStatus, changed, forgetStatuses, refreshLists, reportGap, state, subscribe } from "./store.js";
import { follow } from "./stream.js";
import { applyTheme } from "./theme.js";
import { dropUnusedFiles, resumeUploads } from "./uploads.js";
import { chatList } from "./views/chat-list.js";
import { drawFrame } from "./views/frame.js";
import { drawGuide } from "./views/guide.js";
import { openAddAgent, openNewGroup } from "./views/on-first-use.js";

/**
 * What fills the pane. It is drawn after every change, and opened and closed once.
 * @typedef {{element: HTMLElement, draw: () => void, opened?: () => void, closed?: () => void}} View
 */

const MINUTE_MS = 60_000;

const drawPane = router();
const drawChatList = chatList(byId("chat-list"));
let everConnected = false;
let tidied = false;
let shownBanner = "";

/** @returns {string} what is wrong with the connection, or "" */
function bannerText() {
  const problem = state.connectionLost ? "No live connection to the hub. Reconnecting…" : state.error;
  if (!problem || state.loaded) return problem;
  // Until the chats have loaded, there is no list to show unsent messages in.
  const count = unsent().length;
  return count ? `${problem} Unsent messages kept here: ${count}.` : problem;
}

/** Erases the files that nobody can send: those of another owner, and of drafts whose chat was deleted or closed. */
function tidyFiles() {
  tidied = true;
  const open = new Set(state.chats.filter((chat) => !chat.closed).map((chat) => chat.chat_id));
  for (const chatId of chatsWithDrafts()) {
    if (!open.has(chatId)) saveDraft(chatId, { files: [] });
  }
  dropUnusedFiles();
}

function drawBanner() {
  const text = bannerText();
  // A screen reader would take the same text for news.
  if (text === shownBanner) return;
  shownBanner = text;
  const banner = byId("connection");
  banner.replaceChildren(...withCommands(text));
  banner.hidden = !text;
}

function draw() {
  drawBanner();
  if (!state.loaded) return;
  if (!tidied) tidyFiles();

  drawChatList();
  drawFrame();
  drawGuide();
  drawPane();
}

applyTheme();
byId("app").hidden = false;
void startPush();
void flush();
byId("add-agent").onclick = openAddAgent;
byId("new-group").onclick = openNewGroup;
byId("skip").onclick = () => byId("pane").focus();
addEventListener("hashchange", changed);
// Another tab may have attached, uploaded or sent a draft's files.
addEventListener("storage", changed);
document.addEventListener("visibilitychange", () => {
  changed();
  if (!everConnected) return;
  void refreshLists();
  void refreshProfile();
});
// No event says that the date has changed, or that an agent was seen.
setInterval(() => {
  if (document.hidden) return;
  changed();
  if (location.hash.startsWith("#/agents")) void refreshLists();
}, MINUTE_MS);
subscribe(notWhilePressed(() => withCardsInPlace(draw)));

// Reading starts once the stream is open, so that nothing falls between the two.
follow({
  ready(gap) {
    if (gap) reportGap();
    forgetStatuses();
    reloadFailed();
    if (state.connectionLost) refreshReceipts();
    resumeUploads();
    void flush();
    everConnected = true;
    state.connectionLost = false;
    void refreshProfile();
    void refreshLists();
    void refreshProgress();
    void clearNotifications();
  },
  event(event) {
    if (["chat", "read", "request"].includes(event.type)) void clearNotifications();
    if (event.type === "profile") void refreshProfile();
    applyEvent(event);
  },
  live({ progress, status, last_seen_at: lastSeenAt }) {
    if (progress) applyProgress(progress);
    if (status) applyStatus(status, lastSeenAt);
  },
  lost() {
    state.connectionLost = true;
    forgetStatuses();
    pauseProgress();
    changed();
    if (!state.loaded) void refreshLists();
  },
});
