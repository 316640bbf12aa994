// Modal dialogs, and the forms and fields in them.

import { button, byId, el, icon } from "../dom.js";
import { whileBusy } from "./action.js";

/** @import { Child } from "../dom.js" */

/**
 * Opens a modal dialog, which leaves the page when it closes.
 * @param {string} title
 * @param {HTMLElement} body
 * @returns {HTMLDialogElement}
 */
export function openDialog(title, body) {
  const close = el("button", { className: "icon-button", ariaLabel: "Close", onclick: () => dialog.close() }, icon("close"));
  const dialog = el("dialog", { ariaLabel: title }, el("header", "dialog-head", el("h2", "grow clip", title), close), body);
  showModal(dialog);
  return dialog;
}

/** Puts a dialog on the page until it closes. @param {HTMLDialogElement} dialog */
export function showModal(dialog) {
  const opener = document.activeElement?.id ?? "";
  dialog.onclose = () => {
    dialog.remove();
    // The button that opened it may have been drawn again, or be gone.
    if (document.activeElement === document.body) (document.getElementById(opener) ?? byId("pane")).focus();
  };
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Opens a form that stays open, with the reason, if its action fails.
 * @param {{title: string, submitLabel: string, danger?: boolean, action: () => Promise<unknown>}} form
 * @param {...Child} fields
 */
export function openForm({ title, submitLabel, danger, action }, ...fields) {
  const problem = el("p", { className: "error", role: "alert" });
  const submit = el("button", `button primary ${danger ? "danger" : ""}`, submitLabel);
  const cancel = button("quiet", () => dialog.close(), "Cancel");
  cancel.autofocus = Boolean(danger);
  const form = el("form", "dialog-body", ...fields, problem, el("div", "dialog-actions", cancel, submit));
  const dialog = openDialog(title, form);
  submitWith(form, { submit, problem }, async () => {
    await action();
    dialog.close();
  });
}

/**
 * Makes a form run an action, and show why if that fails.
 * @param {HTMLFormElement} form
 * @param {{submit: HTMLElement, problem: HTMLElement}} parts
 * @param {() => Promise<unknown>} action
 */
export function submitWith(form, { submit, problem }, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    void whileBusy(submit, action, (reason) => (problem.textContent = reason));
  };
}

/**
 * Asks before something that cannot be undone.
 * @param {{title: string, submitLabel: string, action: () => Promise<unknown>}} form
 * @param {...Child} consequence
 */
export function openConfirm(form, ...consequence) {
  openForm({ ...form, danger: true }, el("p", "muted", ...consequence));
}

/**
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 * @returns {{field: HTMLElement, input: HTMLInputElement}}
 */
export function textField(label, properties) {
  const input = el("input", { className: "input", dir: "auto", autocomplete: "off", ...properties });
  return { field: el("label", "field", el("span", "label", label), input), input };
}

/**
 * @param {string} placeholder
 * @param {string} [value]
 * @returns {{field: HTMLElement, input: HTMLInputElement}}
 */
export function nameField(placeholder, value = "") {
  return textField("Name", { name: "name", placeholder, value, required: true, autofocus: true });
}
