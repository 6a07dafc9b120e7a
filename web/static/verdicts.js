// Verdicts on whatever carries a data-claim: one at a time or in bulk, with a
// preview of what a rejection takes along, and undo.
import { api, element, on, refresh, shortcut, toast } from "./page.js";

/**
 * @typedef {{subject?: string, predicate: string, object?: string, view?: string, pattern?: string}} Claim
 * @typedef {Claim & {true: boolean, instead?: string, audit?: boolean}} Judgement
 */

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("reject"));
const whoField = /** @type {HTMLInputElement} */ (document.getElementById("who"));
/** @type {{ids: number[], restore: () => unknown}[]} */
const history = [];

if (whoField) whoField.value = localStorage.getItem("who") ?? "";
on("input", "#who", () => localStorage.setItem("who", whoField.value));

/**
 * @param {HTMLElement} holder
 * @returns {Claim}
 */
export const claimOf = (holder) => JSON.parse(holder.dataset.claim);

/**
 * @param {HTMLElement} holder
 * @returns {string} its claim as the page words it, without tags and notes
 */
function wording(holder) {
  const parts = [...(holder.querySelector(".sentence, .grow")?.childNodes ?? [])];
  return parts.filter((/** @type {any} */ part) => !part.matches?.(".tag, small")).map((part) => part.textContent).join("").trim();
}

/**
 * Records verdicts, and offers to undo them.
 * @param {Judgement[]} judgements
 * @param {() => unknown} restore puts the page back after an undo
 */
export async function judge(judgements, restore) {
  const { verdicts } = await api("POST", "/verdicts", { who: whoField.value, judgements });
  history.push({ ids: verdicts.map((/** @type {{id: number}} */ v) => v.id), restore });
  const [first] = judgements;
  const what = judgements.length > 1 ? `${judgements.length} verdicts` : (first.pattern ?? first.subject);
  const undo = element("button", { className: "plain", id: "undo" }, "Undo", element("kbd", {}, "U"));
  toast(`${what}: ${first.instead ? "corrected" : first.true ? "right" : "wrong"}.`, undo);
}

on("click", "#undo", async (button) => {
  const last = history.pop();
  if (!last) return;
  await api("POST", "/verdicts/undo", { who: whoField.value, ids: last.ids });
  await last.restore();
  toast("Undone.", ...(history.length ? [button] : []));
});
shortcut("u", () => document.getElementById("undo"));

/**
 * Shows what else would fall, and asks whether to go on.
 * @param {HTMLElement[]} holders the elements that carry the claims
 * @param {boolean} correcting whether to start in the field for the right answer
 * @returns {Promise<Judgement[]|null>} null if the trainer backs out
 */
export async function confirmRejection(holders, correcting) {
  const claims = holders.map(claimOf);
  const judgements = claims.map((claim) => ({ ...claim, true: false }));
  const fallout = await api("POST", "/fallout", { judgements });
  const form = dialog.querySelector("form");
  const instead = form.elements.instead;
  form.reset();
  dialog.querySelector("h2").textContent = claims.length > 1 ? `Reject these ${claims.length}?` : `Reject “${wording(holders[0])}”?`;
  dialog.querySelector("p").textContent = fallout.total
    ? `${fallout.total} more will fall when NELL next learns:`
    : "Nothing else rests on this alone.";
  dialog.querySelector("ul").replaceChildren(...fallout.beliefs.map((/** @type {any} */ b) =>
    element("li", {}, element("span", { className: "grow" }, b.sentence, element("small", {}, b.because)))));
  const categories = claims.every((claim) => claim.predicate === "is_a");
  instead.closest("label").hidden = claims.some((claim) => claim.pattern) || (!categories && claims.length > 1);
  instead.previousElementSibling.textContent = categories ? "No, it is a …" : "No, the right object is …";
  instead.setAttribute("list", categories ? "categories" : "");
  if (categories) {
    const ontology = await api("GET", "/predicates");
    dialog.querySelector("datalist").replaceChildren(...ontology.predicates
      .filter((/** @type {any} */ p) => p.kind === "category").map((/** @type {any} */ p) => new Option(p.name)));
  }
  dialog.returnValue = "";
  dialog.showModal();
  (correcting ? instead : form.querySelector("[value=reject]")).focus();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "reject" ? judgements.map((j) => ({ ...j, instead: instead.value })) : null;
}

on("click", "[data-verdict]", async (button) => {
  const holder = button.closest("[data-claim]");
  const ticked = () => [...button.closest(".panel").querySelectorAll("[data-claim]:has(:checked)")];
  const holders = holder ? [holder] : ticked();
  if (!holders.length) return toast("Tick some first.");
  const judgements = button.dataset.verdict === "right"
    ? holders.map((each) => ({ ...claimOf(each), true: true }))
    : await confirmRejection(holders, button.dataset.verdict === "instead");
  if (!judgements) return;
  const buttons = () => [...document.querySelectorAll("main [data-verdict]")];
  const place = buttons().indexOf(button);
  await judge(judgements, refresh);
  await refresh();
  /** @type {HTMLElement} */ (buttons()[place])?.focus({ preventScroll: true });
});

on("change", "[data-tick-all]", (all) => {
  for (const box of all.closest(".panel").querySelectorAll("[data-claim] [type=checkbox]")) box.checked = all.checked;
});

on("click", "[data-undo]", async (button) => {
  await api("POST", "/verdicts/undo", { who: whoField.value, ids: [Number(button.dataset.undo)] });
  await refresh();
  toast("Undone.");
});
